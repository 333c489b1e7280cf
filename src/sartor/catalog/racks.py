"""Items with their features, which are computed from the catalogue's copies when first needed."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from sartor.catalog.database import Database
from sartor.catalog.ledger import Ledger, copy_path, in_batches
from sartor.catalog.record import Look, unpack_item
from sartor.errors import PhotoError, SetupError
from sartor.features import Features, Rack, Recipe
from sartor.progress import Progress
from sartor.vision.threads import map_in_order

if TYPE_CHECKING:
    from sartor.vision.photo import Photo
    from sartor.vision.sight import Sight

RACK_ROWS = """
    SELECT number, id, items.look, item, part, coalesce(items.palette, features.palette), shape
    FROM items LEFT JOIN features ON features.look = items.look AND recipe = ?"""


class RackBuilder:
    """Turns blocks of `RACK_ROWS` into racks of one recipe."""

    def __init__(self, database: Database, recipe: Recipe, device: str, progress: Progress) -> None:
        self._database, self._recipe = database, recipe
        self._device, self._progress = device, progress
        self._computed = 0

    def build(self, rows: list[Any]) -> Rack:
        if missing := {look: id for _, id, look, *_, shape in rows if shape is None}:
            found = self._compute(missing)
            rows = [
                (*row, palette or found[row[2]][0], shape or found[row[2]][1])
                for *row, palette, shape in rows
            ]
        *_, items, parts, palettes, shapes = zip(*rows, strict=True) if rows else ((),) * 4
        features = Features(
            np.array(parts, np.int64),
            np.frombuffer(bytearray().join(palettes), "<f4").reshape(-1, 3, 4),
            np.frombuffer(bytearray().join(shapes), "<f4").reshape(len(rows), -1 if rows else 0),
        )
        return Rack(tuple(map(unpack_item, items)), features)

    def _compute(self, missing: dict[str, str]) -> dict[str, tuple[bytes, bytes]]:
        """See and cache these looks, each given with an item's id. Gives palettes and shapes."""
        from sartor.vision.runtime import thread_count

        folder, found = self._database.folder, {}

        def see(look: Look) -> tuple[Look, "Sight"]:
            return look, see_copy(
                folder, missing[look.key], look, self._recipe, device=self._device
            )

        sights = map_in_order(see, map(Look.parse, missing), threads=thread_count())
        for batch in in_batches(sights):
            with self._database.transaction() as connection:
                ledger = Ledger(connection, folder)
                for look, sight in batch:
                    found[look.key] = ledger.cache(look, self._recipe, sight)
            done = self._computed + len(found)
            self._progress("Reading photos", done, self._computed + len(missing))
        self._computed += len(found)
        return found


def see_copy(folder: Path, id: str, look: Look, recipe: Recipe, *, device: str = "cpu") -> "Sight":
    """Run vision on the catalogue's copy of an item's photo."""
    return look.see(load_copy(folder, id, look), recipe, recognize=False, device=device)


def load_copy(folder: Path, id: str, look: Look) -> "Photo":
    """The catalogue's copy of an item's photo."""
    from sartor.vision.photo import load_photo

    try:
        return load_photo(copy_path(folder, look.photo))
    except PhotoError as error:
        raise SetupError(
            f"The catalogue's copy of the photo of {id!r} is lost or damaged. Index its source "
            "again, with the same --model, or remove the item."
        ) from error
