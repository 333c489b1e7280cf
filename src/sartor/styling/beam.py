"""Partial beam search, from Tangseng, Yamaguchi and Okatani (2018), arXiv 1804.09979."""

import math
from collections.abc import Sequence

import numpy as np

from sartor.features import Floats, Ints
from sartor.outfit import MIN_ITEMS, Part
from sartor.styling.closet import Closet, Outfits
from sartor.styling.rules import MOST

KEPT = 10
BEAM = 3

_OUTFITS_A_BLOCK = 2048


def count_combinations(closet: Closet) -> int:
    """How many combinations of main parts the search would grade, at most."""
    return sum(math.prod(len(closet.rows(part)) for part in form) for form in _forms(closet))


def partial_beam_search(closet: Closet) -> Outfits:
    """Good outfits, best first by logit less charges.

    It grades every combination of the main parts, keeps the best `KEPT` for each form and item,
    and adds accessories to each of those with a beam of `BEAM`.
    """
    found = []
    for form in _forms(closet):
        rows = _combinations(closet, form)
        if not len(rows) or rows.shape[1] < MIN_ITEMS:
            continue
        bases = _best_for_each_item(Outfits(rows, closet.grader.logits(closet.rail.encoded, rows)))
        found.append(bases)
        for start in range(0, len(bases), _OUTFITS_A_BLOCK):
            found += _accessorize(closet, bases.rows[start : start + _OUTFITS_A_BLOCK])
    outfits = Outfits.concatenate(found)
    return closet.distinct(Outfits(outfits.rows, outfits.values - closet.charges(outfits.rows)))


def _forms(closet: Closet) -> list[tuple[Part, ...]]:
    """Separates or a one-piece, with or without an outer, and footwear."""
    return [(*outer, *way) for way in closet.ways_to_dress() for outer in ((), (Part.OUTER,))]


def _combinations(closet: Closet, form: Sequence[Part]) -> Ints:
    outfits = closet.start
    for part in form:
        parents, columns = np.nonzero(closet.fits(outfits, part))
        outfits, added = outfits[parents], closet.rows(part)[columns]
        outfits = np.column_stack([outfits, added])[closet.is_new_product(outfits, added)]
    return outfits


def _best_for_each_item(outfits: Outfits) -> Outfits:
    kept = [_best_of_each(column, outfits.values, KEPT) for column in outfits.rows.T]
    return outfits.take(np.unique(np.concatenate(kept)))


def _accessorize(closet: Closet, outfits: Ints) -> list[Outfits]:
    """The beams of these base outfits after one, two and three accessories."""
    beams, bases = [], np.arange(len(outfits))
    for _ in range(MOST[Part.ACCESSORY]):
        logits = closet.logits_with(outfits, Part.ACCESSORY)
        parents, columns = np.nonzero(np.isfinite(logits))
        added = closet.rows(Part.ACCESSORY)[columns]
        grown = Outfits(np.column_stack([outfits[parents], added]), logits[parents, columns])
        places = np.unique(closet.names(grown.rows), return_index=True)[1]
        places = places[closet.is_new_product(outfits[parents[places]], added[places])]
        places = places[_best_of_each(bases[parents[places]], grown.values[places], BEAM)]
        beams.append(grown.take(places))
        outfits, bases = beams[-1].rows, bases[parents[places]]
    return beams


def _best_of_each(groups: Ints, values: Floats, count: int) -> Ints:
    """The places of the `count` highest values in each group."""
    order = np.lexsort((-values, groups))
    ranks = np.arange(len(order)) - np.searchsorted(groups[order], groups[order])
    return order[ranks < count]
