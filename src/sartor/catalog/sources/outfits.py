"""Outfits by item id: an outfits CSV, JSON Lines, or a Polyvore data set."""

from collections.abc import Iterator
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from sartor.catalog.sources.polyvore import SPLITS, find_polyvore
from sartor.catalog.sources.table import find_table, plain_id, read_json_lines, read_lines
from sartor.errors import SartorError

__all__ = ["SPLITS", "OutfitRow", "read_ids", "read_outfits"]

_SPLIT_NAMES = {name: name for name in SPLITS} | {
    "training": "train",
    "val": "valid",
    "validation": "valid",
    "dev": "valid",
    "testing": "test",
}


@dataclass(frozen=True, slots=True)
class OutfitRow:
    """An outfit as a file lists it."""

    name: str
    items: tuple[str, ...]
    split: str | None = None


def read_outfits(path: str | PathLike[str]) -> list[OutfitRow]:
    """The outfits in a file or a Polyvore folder, in order of first appearance."""
    path = Path(path)
    if path.is_dir():
        if (polyvore := find_polyvore(path)) is None:
            raise SartorError(
                f"{path} is a folder, but not a Polyvore data set. Name an outfits CSV."
            )
        outfits = [OutfitRow(*outfit) for outfit in polyvore.outfits()]
    elif next(filter(None, map(str.strip, read_lines(path))), "").startswith(("{", "[")):
        outfits = list(_from_json_lines(path))
    else:
        outfits = _from_table(path)
    if not outfits:
        raise SartorError(f"{path} lists no outfits.")
    return outfits


def _read_split(text: str | None, place: str) -> str | None:
    if not text:
        return None
    if (split := _SPLIT_NAMES.get(text.lower())) is None:
        raise SartorError(f"{place}: unknown split {text!r}. Use one of: {', '.join(SPLITS)}.")
    return split


def read_ids(fields: dict[str, Any], name: str, place: str) -> tuple[str, ...]:
    """A JSON object's list of ids, which may be numbers."""
    ids = fields.get(name)
    if not isinstance(ids, list) or not all(type(id) in (str, int) for id in ids):
        raise SartorError(f'{place}: "{name}" must be a list of ids, such as ["a", "b"].')
    return tuple(plain_id(str(id)) for id in ids)


def _from_json_lines(path: Path) -> Iterator[OutfitRow]:
    for number, (place, fields) in enumerate(read_json_lines(path), 1):
        split = _read_split(str(fields.get("split") or ""), place)
        yield OutfitRow(str(fields.get("outfit", number)), read_ids(fields, "items", place), split)


def _from_table(path: Path) -> list[OutfitRow]:
    table = find_table(path, {"outfit", "item"}.issubset, needs="the columns `outfit` and `item`")
    items: dict[str, dict[str, None]] = {}
    splits: dict[str, str] = {}
    for row in table.rows():
        name, item = row.id("outfit"), row.id("item")
        if name is None or item is None:
            blank = "outfit" if name is None else "item"
            raise row.error(f"`{blank}` is blank. Give every row an outfit and an item.")
        items.setdefault(name, {})[item] = None
        split = _read_split(row.get("split"), row.place)
        if split is not None and splits.setdefault(name, split) != split:
            raise row.error(
                f"outfit {name!r} is in {split} here, but in {splits[name]} above. Choose one."
            )
    return [OutfitRow(name, tuple(ids), splits.get(name)) for name, ids in items.items()]
