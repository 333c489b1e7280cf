"""Sartor's search for the best outfits.

One beam is grown for each make-up, a part at a time, so that only like make-ups compete. Each step
ranks every candidate for every outfit in the beam, which for an additive grader is one matrix
product. The most promising beams are then improved by swaps until none helps. Where the beams are
wide enough to hold every partial outfit, the result is exact.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count, cycle

import numpy as np

from sartor.features import Floats, Ints
from sartor.graders.grader import is_additive
from sartor.outfit import MIN_ITEMS, PARTS, Part
from sartor.styling.closet import Closet, Outfits
from sartor.styling.ranking import highest
from sartor.styling.rules import MOST

OPTIONAL = (Part.LOWER, Part.UPPER, Part.OUTER, *[Part.ACCESSORY] * MOST[Part.ACCESSORY])
"""What may join a dressed body: trousers under a dress, a layer, a coat, and accessories."""

_WIDEST, _NARROWEST = 512, 8
_PRODUCTS_A_STEP, _GRADINGS_A_STEP = 2_000_000, 30_000
_IMPROVED_SHARE = 4
"""One outfit in this many of a beam is tried with every swap."""


def usual_width(closet: Closet, share: int = 1) -> int:
    """As wide a beam as keeps one step to some tens of milliseconds, or a share of that."""
    budget = _PRODUCTS_A_STEP if is_additive(closet.grader) else _GRADINGS_A_STEP
    largest = max(1, *(len(closet.rows(part)) for part in PARTS))
    return max(min(budget // largest, _WIDEST) // share, _NARROWEST)


@dataclass(frozen=True)
class Search:
    """Maximises an outfit's logit less its charges and the tolls of its items."""

    closet: Closet
    width: int
    tolls: Floats
    """(N,) one for each item on the closet's rail."""
    improved: int = 4
    """How many make-ups are improved by swaps."""

    def run(self, ways: Sequence[Sequence[Part]], optional: Sequence[Part] = OPTIONAL) -> Outfits:
        """Good outfits that add the parts of one of `ways` and any optional ones, best first."""
        beams = self._grow(ways, optional)
        beams.sort(key=lambda beam: self.closet.charges(beam.rows[:1])[0] - beam.values[0])
        beams[: self.improved] = map(self._improve, beams[: self.improved])
        found = Outfits.concatenate(beams)
        charged = Outfits(found.rows, found.values - self.closet.charges(found.rows))
        return self.closet.distinct(charged)

    def _grow(self, ways: Sequence[Sequence[Part]], optional: Sequence[Part]) -> list[Outfits]:
        """A beam for each make-up that the closet can fill."""
        beams: dict[tuple[Part, ...], Outfits] = {}
        for way in ways:
            beam = self._start()
            for part in way:
                beam = self._add(beam.rows, part)
            beams[tuple(way)] = beam
        for part in optional:
            for added, beam in list(beams.items()):
                if beam and (*added, part) not in beams:
                    beams[*added, part] = self._add(beam.rows, part)
        return [beam for beam in beams.values() if beam and beam.rows.shape[1] >= MIN_ITEMS]

    def _start(self) -> Outfits:
        closet = self.closet
        if closet.included < MIN_ITEMS:
            return Outfits(closet.start, np.zeros(1, np.float32))
        return Outfits(closet.start, closet.grader.logits(closet.rail.encoded, closet.start))

    def _add(self, outfits: Ints, part: Part) -> Outfits:
        """The best outfits that add one item of a part, last, to one of these."""
        closet, rows = self.closet, self.closet.rows(part)
        if outfits.shape[1]:
            values = closet.logits_with(outfits, part)
        else:
            # One item has no score. Those with long vectors have the largest pair terms in store.
            values = np.linalg.norm(closet.rail.encoded.vectors[rows], axis=1)[None]
        values -= self.tolls[rows]
        values -= self.tolls[outfits].sum(axis=1, keepdims=True)
        # An outfit with several items of this part is reached once by way of each.
        repeats = 1 + np.count_nonzero(closet.rail.encoded.parts[outfits[:1]] == part.code)
        places = highest(values.ravel(), self.width * int(repeats))
        parents, columns = np.divmod(places, max(len(rows), 1))
        grown = Outfits(np.column_stack([outfits[parents], rows[columns]]), values.ravel()[places])
        grown = grown.take(closet.is_new_product(outfits[parents], rows[columns]))
        return closet.distinct(grown).take(slice(self.width))

    def _improve(self, beam: Outfits) -> Outfits:
        """Swap each item of the leading outfits in turn, until no swap is left untried."""
        closet, leading = self.closet, slice(self.width // _IMPROVED_SHARE)
        columns = range(closet.included, beam.rows.shape[1])
        tried: set[int] = set()
        settled = 0
        for column in cycle(columns):
            rests = np.delete(beam.rows[leading], column, axis=1)
            named = zip(closet.names(rests).tolist(), count())
            fresh = {name: place for name, place in named if name not in tried}
            settled = 0 if fresh else settled + 1
            if settled == len(columns):
                break
            if fresh:
                tried.update(fresh)
                part = PARTS[closet.rail.encoded.parts[beam.rows[0, column]]]
                swapped = self._add(rests[list(fresh.values())], part)
                rows = np.insert(swapped.rows[:, :-1], column, swapped.rows[:, -1], axis=1)
                merged = Outfits.concatenate([beam, Outfits(rows, swapped.values)])
                beam = closet.distinct(merged).take(slice(self.width))
        return beam
