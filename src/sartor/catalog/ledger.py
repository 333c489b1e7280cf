"""Changes to a catalogue's rows and photo copies, made within one transaction."""

import os
import sqlite3
import time
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, count
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from sartor.catalog.database import as_array, check_capacity
from sartor.catalog.record import Look, Record, pack_item
from sartor.catalog.sources.entry import Entry
from sartor.features import Floats, Recipe
from sartor.outfit import Item

if TYPE_CHECKING:
    from sartor.vision.sight import Sight

Result = TypeVar("Result")


def copy_path(folder: Path, photo: str) -> Path:
    """Where a catalogue keeps its copy of the photo with this hash."""
    return folder / f"photos/{photo[:2]}/{photo}"


def in_batches(results: Iterable[Result], *, seconds: float = 0.25) -> Iterator[list[Result]]:
    """Gather results for a moment each: a commit serves many, and a kill loses few."""
    batch: list[Result] = []
    due = time.monotonic() + seconds
    for result in results:
        batch.append(result)
        if len(batch) >= 256 or time.monotonic() >= due:
            yield batch
            batch, due = [], time.monotonic() + seconds
    if batch:
        yield batch


def _trace(id: str, photo: str) -> str:
    """An exclusion's key for a removed item itself, which holds wherever its file is moved."""
    return f"{photo}/{id}"


def _pack(array: Floats) -> bytes:
    return array.astype("<f4").tobytes()


class Ledger:
    """An open transaction. Copies are written and deleted under its lock too, so that one process
    never deletes a copy that another is about to refer to."""

    def __init__(self, connection: sqlite3.Connection, folder: Path) -> None:
        self.execute = connection.execute
        self._folder = folder

    def find(self, id: str) -> Record | None:
        return self._find_where("id = ?", id)

    def find_entry(self, source: int, key: str) -> Record | None:
        return self._find_where("source = ? AND key = ?", source, key)

    def find_photo(self, photo: str) -> Record | None:
        return self._find_where("photo = ?", photo)

    def find_moved(self, source: int, entry: Entry, photo: str) -> Record | None:
        """The item with this photo and this entry's name, if it had another source or place."""
        return self._find_where(
            # The plus keeps SQLite off the index of photos: thousands may share a placeholder.
            """+photo = ? AND (source IS NOT ? OR NOT listed) AND number IN (
                SELECT number FROM items WHERE id IN (SELECT value FROM json_each(?)) UNION
                SELECT number FROM items
                WHERE source IN (SELECT number FROM sources) AND key = ?)""",
            *(photo, source, as_array(entry.ids), entry.key),
        )

    def was_removed(self, source: int, entry: Entry, photo: str) -> bool:
        """Whether the user removed this entry, or this photo under the entry's name."""
        keys = as_array([entry.key, *(_trace(id, photo) for id in entry.ids)])
        query = """SELECT 1 FROM exclusions
            WHERE source = ? AND stamp IS NULL AND key IN (SELECT value FROM json_each(?))"""
        return bool(self.execute(query, (source, keys)).fetchone())

    def once_had(self, source: int, id: str, photo: str) -> bool:
        """Whether this photo had this id when it was removed."""
        query = "SELECT 1 FROM exclusions WHERE source = ? AND key = ?"
        return bool(self.execute(query, (source, _trace(id, photo))).fetchone())

    def restore(self, source: int) -> None:
        """Lift a source's exclusions, with a stamp that no entry has. They stay for `once_had`."""
        self.execute("UPDATE exclusions SET stamp = '' WHERE source = ?", (source,))

    def is_in_outfit(self, id: str) -> bool:
        """Whether a saved outfit names this id, even if its item has been removed."""
        query = "SELECT 1 FROM outfits, json_each(outfits.items) WHERE value = ?"
        return bool(self.execute(query, (id,)).fetchone())

    def free_id(self, preferred: tuple[str, ...], is_reserved: Callable[[str], bool]) -> str:
        """The first of these ids that no item has or, failing that, the first with a number."""
        find = "SELECT 1 FROM items WHERE id = ?"
        # Counting up from 2 each time would be quadratic where thousands share one name.
        [newest] = self.execute("SELECT coalesce(max(number), 0) FROM items").fetchone()
        numbers = chain(range(2, 10), count(newest + 1))
        ids = chain(preferred, (f"{preferred[0]}-{number}" for number in numbers))
        return next(
            id for id in ids if not (self.execute(find, (id,)).fetchone() or is_reserved(id))
        )

    def put(self, record: Record) -> Item:
        """Insert a record, or replace the one with its id."""
        item, palette = record.to_item(), record.corrected_palette()
        words = (item.id, item.title, item.category, item.colors[0].name, *item.traits)
        row = {
            "id": record.id,
            "source": record.source,
            "key": record.key,
            "photo": item.photo,
            "look": record.seen.look,
            "part": item.part.code,
            "listed": record.listed,
            "color": item.colors[0].name,
            "words": " ".join(filter(None, words)).casefold(),
            "palette": None if palette is None else _pack(palette),
            "item": pack_item(item),
            "record": record.to_json(),
        }
        columns, values = ", ".join(row), ", ".join(f":{column}" for column in row)
        self.execute(
            f"INSERT INTO items ({columns}) VALUES ({values}) "
            f"ON CONFLICT (id) DO UPDATE SET ({columns}) = ({values})",
            row,
        )
        check_capacity(self.execute("SELECT items FROM totals").fetchone()[0])
        return item

    def delete(self, record: Record) -> None:
        """Delete a record, and keep its source from bringing it back."""
        self.execute("DELETE FROM items WHERE id = ?", (record.id,))
        if record.source is not None and record.key is not None:
            self.exclude(record.source, record.key)
            self.exclude(record.source, _trace(record.id, record.look.photo))

    def exclude(self, source: int, key: str, stamp: str | None = None) -> None:
        """Keep an entry out for good or, given its stamp, until its photos change."""
        self.execute(
            """INSERT INTO exclusions VALUES (?, ?, ?)
            ON CONFLICT DO UPDATE SET stamp = excluded.stamp WHERE stamp IS NOT NULL""",
            (source, key, stamp),
        )

    def cache(self, look: Look, recipe: Recipe, sight: "Sight") -> tuple[bytes, bytes]:
        """Keep a look's features, and give its palette and shape as stored."""
        arrays = _pack(sight.palette), _pack(sight.shape)
        self.execute(
            "INSERT OR IGNORE INTO features VALUES (?, ?, ?, ?)", (look.key, recipe.key, *arrays)
        )
        return arrays

    def keep_copy(self, photo: str, copy: bytes, *, flush: bool = False) -> None:
        """Write a photo's copy, whole or not at all. `flush` makes it outlast a power cut too."""
        path = copy_path(self._folder, photo)
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_suffix(".draft")
        with draft.open("wb") as file:
            file.write(copy)
            if flush:
                file.flush()
                os.fsync(file.fileno())
        draft.replace(path)

    def discard_unused(self, photos: Iterable[str]) -> None:
        """Delete the copy and features of each of these photos that no item shows any more.

        A deleted file cannot be rolled back, so this takes a transaction of its own.
        """
        for photo in photos:
            if not self.execute("SELECT 1 FROM items WHERE photo = ?", (photo,)).fetchone():
                self.execute("DELETE FROM features WHERE look GLOB ?", (f"{photo}:*",))
                copy_path(self._folder, photo).unlink(missing_ok=True)

    def _find_where(self, condition: str, *values: Any) -> Record | None:
        row = self.execute(f"SELECT record FROM items WHERE {condition}", values).fetchone()
        return Record.from_json(row[0]) if row else None
