"""Catalogues of any size, whose features are blends of the drawn closet's."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import islice

import numpy as np

from sartor.catalog.record import Look, pack_item
from sartor.catalog.store import Catalog
from sartor.features import Floats, Recipe
from sartor.garments import GARMENTS
from sartor.outfit import Item, Part, Swatch

MIX = {
    Part.OUTER: 0.10,
    Part.UPPER: 0.30,
    Part.LOWER: 0.18,
    Part.FULL: 0.10,
    Part.FEET: 0.12,
    Part.ACCESSORY: 0.20,
}
"""The share of each part in a closet."""

_BLOCK = 20_000
"""Items share this many shape vectors, to spare the disk. Every palette is an item's own."""


def random_items(count: int, mix: Mapping[Part, float] = MIX, *, seed: int = 0) -> Iterator[Item]:
    """Items of random categories, with a shop's columns, in two colorways of each product."""
    rng = np.random.default_rng(seed)
    for part, share in mix.items():
        names = [garment.name for garment in GARMENTS if garment.part is part]
        size = round(count * share)
        for number, choice in enumerate(
            rng.integers(len(names), size=size // 2 + 1).repeat(2)[:size]
        ):
            id = f"{part}-{seed}-{number}"
            columns = {
                "gender": "female",
                "brand": f"brand-{number % 50}",
                "price": f"{10 + number % 90}.00 EUR",
                "link": f"https://shop.example/{id}",
            }
            yield Item(
                id,
                part,
                (Swatch("#808080", "grey", 1.0),),
                category=names[choice],
                group=f"{part}-{seed}-{number // 2}",
                attributes=columns,
            )


def stock(
    catalog: Catalog, items: Iterable[Item], shapes: Floats, recipe: Recipe, *, seed: int = 0
) -> None:
    """Add items with random palettes and blends of these (N, D) shapes.

    Rows go straight into the database, since the catalogue's own way in needs a photo for each.
    """
    rng, looks, items = np.random.default_rng(seed), [], iter(items)
    while block := list(islice(items, _BLOCK)):
        palettes = np.dstack(
            [rng.random((len(block), 3, 3)), np.sort(rng.dirichlet([1] * 3, len(block)))[:, ::-1]]
        ).astype("<f4")
        with catalog.writing() as ledger:
            if not looks:
                looks = [Look(rng.bytes(16).hex()).key for _ in block]
                blends = (rng.dirichlet([0.1] * len(shapes), len(block)) @ shapes).astype("<f4")
                for look, palette, shape in zip(looks, palettes, blends, strict=True):
                    row = look, recipe.key, palette.tobytes(), shape.tobytes()
                    ledger.execute("INSERT INTO features VALUES (?, ?, ?, ?)", row)
            for item, look, palette in zip(block, looks, palettes, strict=False):
                ledger.execute(
                    "INSERT INTO items (id, look, part, palette, item, photo, listed, color, words,"
                    " record) VALUES (?, ?, ?, ?, ?, '', 1, '', '', '')",
                    (item.id, look, item.part.code, palette.tobytes(), pack_item(item)),
                )
