"""The ground that every search for whole outfits covers, and what an outfit is worth there."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from sartor.features import ABSENT, Floats, Ints
from sartor.graders.grader import Grader
from sartor.graders.slots import outfit_parts
from sartor.outfit import PARTS, Part
from sartor.styling.rail import Rail
from sartor.styling.ranking import logits_with
from sartor.styling.rules import Mask, Rules, count_optional, ways_to_dress


@dataclass(frozen=True, slots=True, eq=False)
class Outfits:
    """B outfits, and a number for each by which to rank them."""

    rows: Ints
    """(B, L) rows of a closet's rail."""
    values: Floats
    """(B,)"""

    def __len__(self) -> int:
        return len(self.rows)

    def take(self, places: Ints | Mask | slice) -> Self:
        return type(self)(self.rows[places], self.values[places])

    @classmethod
    def concatenate(cls, blocks: Sequence[Self]) -> Self:
        """Short outfits are filled out with `ABSENT`."""
        longest = max((block.rows.shape[1] for block in blocks), default=0)
        rows, start = np.full((sum(map(len, blocks)), longest), ABSENT), 0
        for block in blocks:
            rows[start : start + len(block), : block.rows.shape[1]] = block.rows
            start += len(block)
        return cls(rows, np.concatenate([np.empty(0, np.float32), *(b.values for b in blocks)]))


class Closet:
    """The items that every outfit includes, then the candidates of each part, on one rail."""

    def __init__(
        self,
        grader: Grader,
        rules: Rules,
        included: Rail | None,
        pools: Iterable[Rail],
        cost: float,
    ) -> None:
        """Each of `pools` holds one part. `cost` is charged, in logits, for each optional item."""
        self.grader, self.rules, self.cost = grader, rules, cost
        self.included = len(included) if included else 0
        rails = [rail for rail in pools if rail]
        self.rail = Rail.concatenate([included, *rails] if included else rails)
        self._pools: dict[Part, tuple[Ints, Rail]] = {}
        start = self.included
        for rail in rails:
            stop = start + len(rail)
            pool = np.arange(start, stop), self.rail.take(slice(start, stop))
            self._pools[PARTS[rail.encoded.parts[0]]], start = pool, stop

    @property
    def start(self) -> Ints:
        """(1, L): the outfit of the included items alone."""
        return np.arange(self.included)[None]

    def rows(self, part: Part) -> Ints:
        """The candidates of a part."""
        return self._pools[part][0] if part in self._pools else np.empty(0, np.int64)

    def ways_to_dress(self) -> list[tuple[Part, ...]]:
        """The parts to add to the included items. Footwear is among them if there is any."""
        return [
            tuple(part for part in way if part is not Part.FEET or part in self._pools)
            for way in ways_to_dress(self.rail.encoded.parts[: self.included])
        ]

    def fits(self, outfits: Ints, part: Part) -> Mask:
        """(B, N): whether the rules let each of a part's `rows` join each of (B, L) outfits."""
        if part not in self._pools:
            return np.empty((len(outfits), 0), bool)
        open_roles = self.rules.open_roles(self.rail.roles[outfits])
        return self._pools[part][1].fits(open_roles, self.rail.genders[outfits])

    def logits_with(self, outfits: Ints, part: Part) -> Floats:
        """(B, N): the logits of outfits with each of a part's `rows`; -inf where it cannot fit."""
        fits = self.fits(outfits, part)
        if not fits.any():
            return np.full(fits.shape, -np.inf, np.float32)
        logits = logits_with(self.grader, self.rail.encoded, outfits, self._pools[part][1].encoded)
        np.putmask(logits, ~fits, -np.inf)
        return logits

    def is_new_product(self, outfits: Ints, added: Ints) -> Mask:
        """(B,): whether (B, L) outfits hold no colorway yet of the (B,) items added to them."""
        products = self.rail.products
        is_new: Mask = np.all(products[outfits] != products[added, None], axis=1)
        return is_new

    def names(self, outfits: Ints) -> Ints:
        """(B,): a number for each outfit, the same for any order of its items."""
        names: Ints = np.sum(self.rail.keys[outfits], axis=1, where=outfits != ABSENT)
        return names

    def distinct(self, outfits: Outfits) -> Outfits:
        """Each outfit once, best first."""
        places = np.unique(self.names(outfits.rows), return_index=True)[1]
        places.sort()
        return outfits.take(places[np.argsort(-outfits.values[places], kind="stable")])

    def charges(self, outfits: Ints) -> Floats:
        """(B,): what wearable outfits pay for their optional items."""
        optional = count_optional(outfit_parts(self.rail.encoded.parts, outfits))
        return (self.cost * optional).astype(np.float32)

    def no_tolls(self) -> Floats:
        return np.zeros(len(self.rail), np.float32)

    def name_items(self, outfit: Iterable[int]) -> list[int | str]:
        """An outfit as `Wardrobe.explain` takes it: included items by row, the rest by id."""
        return [
            int(row) if row < self.included else self.rail.ids[row]
            for row in outfit
            if row != ABSENT
        ]
