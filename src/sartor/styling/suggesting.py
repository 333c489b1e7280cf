"""Whole outfits from a wardrobe."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from sartor.errors import SartorError
from sartor.features import ABSENT, Floats, Ints, Rack
from sartor.graders.grader import is_additive
from sartor.graders.reasons import describe
from sartor.outfit import Explanation, Part
from sartor.styling.beam import count_combinations, partial_beam_search
from sartor.styling.closet import Closet, Outfits
from sartor.styling.rail import Rail, fingerprints
from sartor.styling.rules import MOST, Rules
from sartor.styling.search import Search, usual_width
from sartor.styling.wardrobe import Wardrobe

_MOST_COMBINATIONS = 100_000
"""Partial beam search grades every combination of main parts. Past this many, it takes too long."""
_VARYING_SHARE = 16
"""The searches that vary a list have a beam this many times narrower than the first."""


def suggest_outfits(
    wardrobe: Wardrobe,
    rules: Rules,
    *,
    include: Rack | None,
    exclude: Sequence[str],
    count: int,
    variety: float,
    cost: float,
) -> list[Explanation]:
    """The best wearable outfits, best first by logit less `cost` for each optional item."""
    closet = open_closet(wardrobe, rules, include=include, exclude=exclude, cost=cost)
    found = find_outfits(closet, count)
    if not found:
        raise _no_outfit([part for part in Part if part.code in closet.rail.encoded.parts])
    chosen = _varied(closet, found, count, variety) if variety else found.take(slice(count))
    parts = closet.rail.encoded.parts
    head_to_toe = [sorted(row[row != ABSENT], key=parts.__getitem__) for row in chosen.rows]
    return wardrobe.explain(include, [closet.name_items(outfit) for outfit in head_to_toe])


def open_closet(
    wardrobe: Wardrobe, rules: Rules, *, include: Rack | None, exclude: Sequence[str], cost: float
) -> Closet:
    """The included items, with every item of the wardrobe that may join them."""
    included = Rail.of(include, wardrobe.grader) if include else None
    if include and included:
        _check_wearable(include, included, rules)
    rails, shod = [], {0}
    # Footwear comes first: a gender that has none would only fill the beams with dead ends.
    for rail, allowed in wardrobe.offers(sorted(Part, key=lambda part: part is not Part.FEET)):
        allowed &= ~np.isin(rail.keys, fingerprints(exclude))
        if included:
            allowed &= rail.fits(rules.open_roles(included.roles[None]), included.genders[None])[0]
        if rail.encoded.parts[0] == Part.FEET.code and allowed.any():
            shod = set(rail.genders[allowed].tolist())
        if 0 not in shod:
            allowed &= np.isin(rail.genders, [0, *shod])
        rails.append(rail if allowed.all() else rail.take(np.flatnonzero(allowed)))
    if not included and not any(rails):
        raise _no_outfit([])
    return Closet(wardrobe.grader, rules, included, rails, cost)


def find_outfits(closet: Closet, count: int) -> Outfits:
    """Good outfits, best first, by the search that suits the closet's grader."""
    if not is_additive(closet.grader) and count_combinations(closet) <= _MOST_COMBINATIONS:
        return partial_beam_search(closet)
    return Search(closet, max(usual_width(closet), count), closet.no_tolls()).run(
        closet.ways_to_dress()
    )


def _varied(closet: Closet, found: Outfits, count: int, variety: float) -> Outfits:
    """Choose outfits in turn. Items pay a toll for their likeness to those of each earlier one."""
    tolls, width = closet.no_tolls(), usual_width(closet, _VARYING_SHARE)
    chosen, left = found.take(slice(0)), found
    while left and len(chosen) < count:
        best = left.take(np.argmax(left.values - _paid(tolls, left.rows), keepdims=True))
        chosen, left = Outfits.concatenate([chosen, best]), _unlike(left, best)
        worn = best.rows[best.rows >= closet.included]
        # Logits grow with the closet, so tolls are a share: a copy pays `variety` of its worth.
        worth = max(float(best.values[0]), 1)
        tolls += variety * worth / max(len(worn), 1) * _likeness(closet.rail, worn)
        if is_additive(closet.grader) and len(chosen) < count:
            # The first search's outfits crowd around its best, so look again under the tolls.
            more = Search(closet, width, tolls, improved=1).run(closet.ways_to_dress())
            more = Outfits(more.rows, more.values + _paid(tolls, more.rows)).take(slice(width))
            left = Outfits.concatenate([left, _unlike(more, chosen)])
    # Near-copies fill out a list for which the closet has nothing else.
    spare = found.take(~np.isin(closet.names(found.rows), closet.names(chosen.rows)))
    return closet.distinct(Outfits.concatenate([chosen, spare.take(slice(count - len(chosen)))]))


def _unlike(outfits: Outfits, others: Outfits) -> Outfits:
    """The outfits that no one addition, drop or swap turns into one of the others."""
    ours, theirs = outfits.rows[:, None], others.rows[None]
    shared = ((ours[..., None] == theirs[:, :, None]).any(axis=3) & (ours != ABSENT)).sum(axis=2)
    longer = np.maximum((ours != ABSENT).sum(axis=2), (theirs != ABSENT).sum(axis=2))
    return outfits.take(np.all(longer - shared > 1, axis=1))


def _likeness(rail: Rail, worn: Ints) -> Floats:
    """(N,) from 0 to 1: how much the grader takes each item for one of these, of the same part."""
    vectors, parts = rail.encoded.vectors, rail.encoded.parts
    lengths = np.sqrt(np.einsum("nd,nd->n", vectors, vectors)) + 1e-9
    cosines = vectors[worn] @ vectors.T / lengths / lengths[worn, None]
    cosines *= parts == parts[worn, None]
    cosines[rail.products == rail.products[worn, None]] = 1
    likeness: Floats = cosines.max(axis=0, initial=0)
    return likeness


def _paid(tolls: Floats, outfits: Ints) -> Floats:
    paid: Floats = np.sum(tolls[outfits], axis=1, where=outfits != ABSENT)
    return paid


def _check_wearable(rack: Rack, rail: Rail, rules: Rules) -> None:
    for item in rack.items:
        if not item.available:
            raise SartorError(
                f"{item.id!r} is not available, so no outfit can include it. "
                "`sartor complete` finds items that go with it."
            )
    if sum(item.part is Part.ACCESSORY for item in rack.items) > MOST[Part.ACCESSORY]:
        raise SartorError(
            f"An outfit has at most {MOST[Part.ACCESSORY]} accessories. Include fewer."
        )
    for i, j in combinations(range(len(rack)), 2):
        if (
            rules.clashes[rail.roles[i], rail.roles[j]]
            or rail.products[i] == rail.products[j]
            or not rail.suits(rail.genders[None, [i]])[0, j]
        ):
            first, second = (f"{describe(rack.items[k])} ({rack.items[k].id})" for k in (i, j))
            raise SartorError(
                f"The {first} and the {second} are not worn together. Include one of them."
            )


def _no_outfit(parts: Sequence[Part]) -> SartorError:
    return SartorError(
        "These items make no wearable outfit. One needs an upper and a lower, or a full and one "
        "more item, and footwear if there is any, all for one gender. Parts on offer: "
        f"{', '.join(parts) or 'none'}. Add items, or loosen --where and --exclude."
    )
