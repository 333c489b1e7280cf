"""A catalogue: a folder of items, copies of their photos, and cached features."""

import json
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from sartor.catalog.database import Database, as_array
from sartor.catalog.ledger import Ledger, copy_path
from sartor.catalog.racks import RACK_ROWS, RackBuilder, see_copy
from sartor.catalog.record import Listing, Look, Record, Seen, unpack_item
from sartor.catalog.sources.table import plain_id
from sartor.errors import SartorError, UnknownItemError
from sartor.features import Rack, Recipe
from sartor.garments import find_garment
from sartor.outfit import MIN_ITEMS, Item, Part, check_outfit_size
from sartor.progress import Progress, silent
from sartor.vision.recipes import DEFAULT_RECIPE

if TYPE_CHECKING:
    from sartor.vision.photo import PhotoSource
    from sartor.vision.sight import Sight

BLOCK = 4096


class Catalog:
    """A folder of items. Any number of threads and processes can use one at a time."""

    def __init__(self, folder: str | PathLike[str], *, create: bool = False) -> None:
        self.database = Database(Path(folder), create=create)
        self.folder = self.database.folder

    @classmethod
    def of(cls, catalog: "Catalog | str | PathLike[str]") -> "Catalog":
        """The catalogue itself, or the one in that folder."""
        return catalog if isinstance(catalog, Catalog) else cls(catalog)

    def close(self) -> None:
        self.database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"Catalog({str(self.folder)!r})"

    def __len__(self) -> int:
        return int(self.database.read("SELECT items FROM totals")[0][0])

    def __contains__(self, id: object) -> bool:
        query = "SELECT 1 FROM items WHERE id IN (SELECT value FROM json_each(?))"
        return isinstance(id, str) and bool(self.database.read(query, as_array([id])))

    @property
    def revision(self) -> int:
        """Rises whenever any process adds, changes or removes an item."""
        return int(self.database.read("SELECT revision FROM totals")[0][0])

    def changed_since(self, revision: int) -> list[str]:
        """The ids of the items added, changed or removed after that revision."""
        query = "SELECT id FROM changes WHERE revision > ? ORDER BY revision"
        return [id for (id,) in self.database.read(query, revision)]

    def has_source(self, path: Path) -> bool:
        """Whether this file or folder has been indexed."""
        query = "SELECT 1 FROM sources WHERE path = ?"
        return bool(self.database.read(query, os.fsencode(path.resolve())))

    def get(self, ids: Iterable[str]) -> list[Item]:
        return [
            unpack_item(row[2]) for row in self._rows("SELECT number, id, item FROM items", ids)
        ]

    def items(self, part: Part | str | None = None) -> Iterator[Item]:
        """The items, or those of one part, in the order in which they were added."""
        for rows in self._blocks("SELECT number, item FROM items", part=part):
            yield from (unpack_item(item) for _, item in rows)

    def browse(
        self,
        *,
        part: Part | str | None = None,
        color: str | None = None,
        search: str | None = None,
        offset: int = 0,
        limit: int = 100,
        newest_first: bool = False,
    ) -> tuple[int, list[Item]]:
        """How many items match, and one page of them.

        `color` names the main color. Every word of `search` must be in an item's description.
        """
        from sartor.vision.color_names import color_name, parse_color

        color = color_name(parse_color(color)) if color else None
        matching = """FROM items WHERE part = coalesce(?, part) AND color = coalesce(?, color)
            AND NOT EXISTS (SELECT 1 FROM json_each(?) WHERE NOT instr(words, value))"""
        wanted = (_code(part), color, as_array((search or "").casefold().split()))
        order = "DESC" if newest_first else "ASC"
        page = f"SELECT item {matching} ORDER BY number {order} LIMIT ? OFFSET ?"
        rows = self.database.scan(page, *wanted, limit, offset)
        [(count,)] = self.database.scan(f"SELECT count(*) {matching}", *wanted)
        return count, [unpack_item(item) for (item,) in rows]

    def look(self, id: str) -> Look:
        """Which region of its photo stands for an item."""
        return Look.parse(self._rows("SELECT number, id, look FROM items", [id])[0][2])

    def photo_path(self, item: Item) -> Path:
        """The reduced, upright copy of an item's photo. It has no suffix: read it by content."""
        return copy_path(self.folder, item.photo)

    def rack(
        self,
        ids: Iterable[str] | None,
        recipe: Recipe,
        *,
        device: str = "cpu",
        progress: Progress = silent,
    ) -> Rack:
        """These items, or all of them, with their features. Missing features are computed."""
        builder = RackBuilder(self.database, recipe, device, progress)
        if ids is not None:
            return builder.build(self._rows(RACK_ROWS, ids, recipe.key))
        racks = [builder.build(rows) for rows in self._blocks(RACK_ROWS, recipe.key, part=None)]
        return Rack.concatenate(racks) if racks else builder.build([])

    def racks(
        self,
        recipe: Recipe,
        *,
        part: Part | str | None = None,
        device: str = "cpu",
        progress: Progress = silent,
    ) -> Iterator[Rack]:
        """The whole catalogue, or one part of it, in blocks of at most `BLOCK` items."""
        builder = RackBuilder(self.database, recipe, device, progress)
        return map(builder.build, self._blocks(RACK_ROWS, recipe.key, part=part))

    def add(
        self,
        photo: "PhotoSource",
        *,
        id: str | None = None,
        name: str | None = None,
        part: Part | str | None = None,
        category: str | None = None,
        title: str | None = None,
        recipe: Recipe = DEFAULT_RECIPE,
    ) -> Item:
        """Add one photo; it is on disk on return. Adding it again gives the same item.

        Without an `id`, a free one is made from the file's `name`. An `id` in use is refused.
        """
        from sartor.vision.photo import load_photo, reduced_copy
        from sartor.vision.sight import make_item, see

        loaded = load_photo(photo, name=name)
        part = _stated_part(part, category)
        look, sight = Look(loaded.digest), see(loaded, recipe, recognize=part is None)
        copy = reduced_copy(loaded)
        name = name or (Path(photo).name if isinstance(photo, str | PathLike) else None)
        stated: dict[str, Any] = {"category": category, "title": title}
        with self.writing() as ledger:
            record = _same_item(ledger, id, look.photo)
            if record is None:
                # Under a removed item's id, the photo would take its place in saved outfits.
                id = id or ledger.free_id((_id_from(name) or look.photo[:8],), ledger.is_in_outfit)
                record = Record(id, Listing(), Seen.of(look, sight))
            record = record.moved_to(part) if part else record
            record = record.corrected(**{key: value for key, value in stated.items() if value})
            if not record.is_described:
                make_item(sight, id=record.id)  # Raises, naming the photo.
            ledger.keep_copy(look.photo, copy, flush=True)
            ledger.cache(look, recipe, sight)
            return ledger.put(record)

    def correct(
        self,
        id: str,
        *,
        part: Part | str | None = None,
        color: str | None = None,
        category: str | None = None,
        title: str | None = None,
        available: bool | None = None,
        whole_frame: bool | None = None,
    ) -> Item:
        """Overrule the source and the photo, through every later index. None changes nothing.

        An empty color or category withdraws an earlier correction.
        """
        changes: dict[str, Any] = {
            "title": title,
            "available": available,
            "whole_frame": whole_frame,
        }
        changes = {name: value for name, value in changes.items() if value is not None}
        if color is not None:
            changes["color"] = color or None
        if category is not None:
            changes["category"] = category or None
        part = _stated_part(part, category)
        # Photos are read between transactions, lest every other writer wait for one.
        sights: dict[Look, Sight] = {}
        while True:
            with self.writing() as ledger:
                record = self._record(ledger, id)
                if part is not None:
                    record = record.moved_to(part)
                record = record.corrected(**changes)
                look = record.wanted_look
                if look in sights:
                    ledger.cache(look, DEFAULT_RECIPE, sights[look])
                    record = replace(record, seen=Seen.of(look, sights[look]))
                if look == record.look:
                    return ledger.put(record)
            sights[look] = see_copy(self.folder, id, look, DEFAULT_RECIPE)

    def remove(self, ids: Iterable[str]) -> None:
        """Remove items, all or none, with their photos' copies. A re-index leaves them out."""
        with self.writing() as ledger:
            records = [self._record(ledger, id) for id in ids]
            for record in records:
                ledger.delete(record)
        with self.writing() as ledger:
            ledger.discard_unused(record.look.photo for record in records)

    def save_outfit(self, ids: Sequence[str]) -> str:
        """Keep an outfit, once however often it is saved, and give its name."""
        ids = list(dict.fromkeys(ids))
        check_outfit_size(len(ids))
        members = as_array(sorted(ids))
        with self.writing() as ledger:
            for id in ids:
                self._record(ledger, id)
            find = "SELECT number FROM outfits WHERE members = ?"
            if not ledger.execute(find, (members,)).fetchone():
                ledger.execute("INSERT INTO outfits VALUES (NULL, ?, ?)", (members, as_array(ids)))
            return f"outfit-{ledger.execute(find, (members,)).fetchone()[0]}"

    def saved_outfits(self) -> dict[str, tuple[str, ...]]:
        """Each saved outfit's ids by its name, oldest first. Removed items are left out."""
        rows = self.database.read("SELECT number, items FROM outfits ORDER BY number")
        outfits = {
            f"outfit-{number}": tuple(id for id in json.loads(items) if id in self)
            for number, items in rows
        }
        return {name: ids for name, ids in outfits.items() if len(ids) >= MIN_ITEMS}

    def delete_outfit(self, name: str) -> None:
        with self.writing() as ledger:
            query = "DELETE FROM outfits WHERE 'outfit-' || number = ?"
            if not ledger.execute(query, (name,)).rowcount:
                raise UnknownItemError(f"The catalogue has no saved outfit named {name!r}.")

    @contextmanager
    def writing(self) -> Iterator[Ledger]:
        """One transaction: all of its changes are on disk when the block ends, or none."""
        with self.database.transaction() as connection:
            yield Ledger(connection, self.folder)

    def _record(self, ledger: Ledger, id: str) -> Record:
        if (record := ledger.find(id)) is None:
            raise _unknown([id])
        return record

    def _rows(self, query: str, ids: Iterable[str], *parameters: Any) -> list[Any]:
        """One row for each id, in order, of a query whose second column is the id."""
        ids = list(ids)
        query += " WHERE id IN (SELECT value FROM json_each(?))"
        rows = {row[1]: row for row in self.database.read(query, *parameters, as_array(ids))}
        if unknown := [id for id in dict.fromkeys(ids) if id not in rows]:
            raise _unknown(unknown)
        return [rows[id] for id in ids]

    def _blocks(self, query: str, *parameters: Any, part: Part | str | None) -> Iterator[list[Any]]:
        """A query's rows, whose first column is `number`. No cursor stays open between blocks."""
        query += " WHERE number > ? AND part = coalesce(?, part) ORDER BY number LIMIT ?"
        last, code = 0, _code(part)
        while rows := self.database.read(query, *parameters, last, code, BLOCK):
            yield rows
            last = rows[-1][0]


def _code(part: Part | str | None) -> int | None:
    return None if part is None else Part.parse(part).code


def _stated_part(part: Part | str | None, category: str | None) -> Part | None:
    if part is not None:
        return Part.parse(part)
    return garment.part if (garment := find_garment(category)) else None


def _same_item(ledger: Ledger, id: str | None, photo: str) -> Record | None:
    """The item, if any, that adding this photo under this id would repeat."""
    if id is None:
        return ledger.find_photo(photo)
    if not (id.strip() and id.isprintable()):
        raise SartorError(f"{id!r} cannot be an id. Use visible text, or leave it to be made.")
    record = ledger.find(id)
    if record is not None and record.look.photo != photo:
        raise SartorError(f"The id {id!r} is taken by another photo. Choose another, or remove it.")
    return record


def _id_from(name: str | None) -> str:
    return plain_id("".join(filter(str.isprintable, Path(name or "").stem)))


def _unknown(ids: list[str]) -> UnknownItemError:
    more = f" (nor {len(ids) - 1:,} more of these)" if len(ids) > 1 else ""
    return UnknownItemError(
        f"The catalogue has no item {ids[0]!r}{more}. `sartor items CATALOG` lists its ids."
    )
