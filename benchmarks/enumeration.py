"""Every wearable outfit of a small closet, by brute force.

The rules are written out again here, from their description, so that a search can be checked
against something that shares no code with it.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations, product

import numpy as np

from sartor.features import Ints, pad_outfits
from sartor.garments import find_garment
from sartor.outfit import Item, Part


def _kind(item: Item) -> str:
    garment = find_garment(item.category)
    if garment is None or garment.part is not item.part:
        return item.part
    if item.part is Part.ACCESSORY:
        return garment.worn_singly or garment.name
    return "layer" if garment.layer else item.part


def worn_together(first: Item, second: Item) -> bool:
    kinds = {_kind(first), _kind(second)}
    genders = {item.attributes.get("gender", "unisex") for item in (first, second)} - {"unisex"}
    return (
        len(kinds) == 2
        and kinds not in ({"full", "lower"}, {"full", "upper"})
        and len(genders) <= 1
        and (first.group is None or first.group != second.group)
    )


def is_wearable(items: Sequence[Item], *, shod: bool = True) -> bool:
    counts = Counter(item.part for item in items)
    return (
        bool(counts[Part.FULL] or (counts[Part.UPPER] and counts[Part.LOWER]))
        and counts[Part.FEET] == shod
        and counts[Part.ACCESSORY] <= 3
        and all(worn_together(*pair) for pair in combinations(items, 2))
    )


def wearable_outfits(items: Sequence[Item]) -> tuple[Ints, Ints]:
    """The (B, L) outfits, as rows of `items`, and the (B,) number of optional items in each."""

    def choose(part: Part, *counts: int) -> list[tuple[int, ...]]:
        rows = [row for row, item in enumerate(items) if item.part is part and item.available]
        return [choice for count in counts for choice in combinations(rows, count)]

    feet = choose(Part.FEET, 1) or [()]
    outers = choose(Part.OUTER, 0, 1)
    forms = (
        (2, product(choose(Part.UPPER, 1, 2), choose(Part.LOWER, 1), feet, outers)),
        (1, product(choose(Part.FULL, 1), choose(Part.UPPER, 0, 1), feet, outers)),
    )
    mains = [(sum(choice, ()), body + len(feet[0])) for body, form in forms for choice in form]
    main_rows = pad_outfits([rows for rows, _ in mains])
    extra_rows = pad_outfits(choose(Part.ACCESSORY, 0, 1, 2, 3))

    # The spare last row and column are those of the padding, which goes with anything.
    together = np.ones((len(items) + 1,) * 2, bool)
    for i, j in combinations(range(len(items)), 2):
        together[i, j] = together[j, i] = worn_together(items[i], items[j])

    def agree(outfits: Ints) -> Ints:
        return np.flatnonzero(together[outfits[:, :, None], outfits[:, None]].all(axis=(1, 2)))

    main, extra = (grid.ravel() for grid in np.meshgrid(agree(main_rows), agree(extra_rows)))
    outfits = -np.sort(-np.hstack([main_rows[main], extra_rows[extra]]))
    sizes = (outfits >= 0).sum(axis=1)
    optional = sizes - np.array([needed for _, needed in mains], np.int64)[main]
    kept = np.intersect1d(agree(outfits), np.flatnonzero(sizes >= 2))
    return outfits[kept], optional[kept]
