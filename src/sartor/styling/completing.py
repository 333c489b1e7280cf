"""The best items to add to an outfit."""

from collections.abc import Iterable, Sequence

import numpy as np

from sartor.errors import SartorError
from sartor.features import ABSENT, Rack
from sartor.outfit import PARTS, Explanation, Part
from sartor.styling.closet import Closet
from sartor.styling.rail import Rail
from sartor.styling.ranking import best_additions, highest, logits_with
from sartor.styling.rules import ROLES, Mask, Rules, ways_to_dress
from sartor.styling.search import Search, usual_width
from sartor.styling.wardrobe import Wardrobe

SHORTLIST = 1000
"""When several parts are lacking, the candidates of each that are tried in combination."""

Offers = dict[Part, tuple[Rail, Mask]]
Additions = list[list[int | str]]


def complete_outfit(
    wardrobe: Wardrobe, rules: Rules, given: Rack, *, part: Part | None, count: int
) -> list[Explanation]:
    """The outfit with one item of `part`, or with all that it lacks, or with an optional item."""
    worn = Rail.of(given, wardrobe.grader)
    open_roles = rules.open_roles(worn.roles[None])
    open_parts = {ROLES[role][0] for role in np.flatnonzero(open_roles)}
    if part is not None and part not in open_parts:
        raise SartorError(
            f"This outfit has no room for an item of part '{part}'. Leave out the item that is in "
            "its place, or let `sartor fix` swap it."
        )
    offers: Offers = {}
    for rail, allowed in wardrobe.offers(
        [part] if part else filter(open_parts.__contains__, PARTS)
    ):
        allowed &= rail.fits(open_roles, worn.genders[None])[0]
        if allowed.any():
            offers[PARTS[rail.encoded.parts[0]]] = rail, allowed
    ways = _lacking(worn, offers)
    if any(len(way) > 1 for way in ways):
        outfits = _add_several(wardrobe, rules, worn, offers, ways, count)
    else:
        wanted = [way[0] for way in ways] or offers
        outfits = _add_one(wardrobe, worn, (offers[part] for part in wanted), count)
    return wardrobe.explain(given, outfits)


def _lacking(worn: Rail, offers: Offers) -> list[tuple[Part, ...]]:
    """The ways to finish the outfit or, if there is none, to come as near as the offers allow."""
    ways = ways_to_dress(worn.encoded.parts)
    if np.isin(worn.encoded.parts, (Part.UPPER.code, Part.LOWER.code)).any():
        ways = ways[:1]
    covering = [way for way in ways if set(way) <= {*offers, Part.FEET}] or ways[:1]
    offered = (tuple(part for part in way if part in offers) for way in covering)
    return [way for way in offered if way]


def _add_one(
    wardrobe: Wardrobe, worn: Rail, offers: Iterable[tuple[Rail, Mask]], count: int
) -> Additions:
    ranked: list[tuple[float, str]] = []
    for rail, allowed in offers:
        rows, logits = best_additions(wardrobe.grader, worn, rail, allowed, count)
        ranked += zip(logits.tolist(), rail.ids[rows], strict=True)
    ranked.sort(key=lambda addition: -addition[0])
    return [[*range(len(worn)), id] for _, id in ranked[:count]]


def _add_several(
    wardrobe: Wardrobe,
    rules: Rules,
    worn: Rail,
    offers: Offers,
    ways: Sequence[tuple[Part, ...]],
    count: int,
) -> Additions:
    pools = []
    for part in dict.fromkeys(part for way in ways for part in way):
        rail, allowed = offers[part]
        logits = logits_with(
            wardrobe.grader, worn.encoded, np.arange(len(worn))[None], rail.encoded
        )
        pools.append(rail.take(highest(np.where(allowed, logits[0], -np.inf), SHORTLIST)))
    closet = Closet(wardrobe.grader, rules, worn, pools, cost=0)
    found = Search(closet, max(usual_width(closet), count), closet.no_tolls()).run(
        ways, optional=()
    )
    products = np.sum(closet.rail.products[found.rows], axis=1, where=found.rows != ABSENT)
    best_colorways = np.sort(np.unique(products, return_index=True)[1])
    return [closet.name_items(outfit) for outfit in found.rows[best_colorways[:count]]]
