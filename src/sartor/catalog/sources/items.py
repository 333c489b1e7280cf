"""Sartor's own items CSV."""

import os
from collections.abc import Iterator
from pathlib import Path, PurePosixPath, PureWindowsPath
from urllib.parse import unquote

from sartor.catalog.database import MAX_CATALOG_ITEMS, check_capacity
from sartor.catalog.record import Listing
from sartor.catalog.sources.entry import Entry, Origin, Source, is_url
from sartor.catalog.sources.labels import read_gender, read_label, read_title, read_truth
from sartor.catalog.sources.table import Row, Table, plain_id
from sartor.outfit import Part

_OWN_COLUMNS = {"id", "image", "part", "category", "title", "available", "group"}


def read_items(table: Table) -> Source:
    if table.path.stat().st_size > 2 * MAX_CATALOG_ITEMS:
        check_capacity(table.count_rows())
    return Source(table.path, _entries(table))


def _entries(table: Table) -> Iterator[Entry]:
    folder = table.path.absolute().parent.resolve()
    for row in table.rows():
        id, image = row.id("id"), row.get("image") or ""
        photos = (_origin(image, folder),) if image else ()
        name = unquote(image.partition("?")[0]) if is_url(image) else image.replace("\\", "/")
        ids = (id or plain_id(PurePosixPath(name).stem) or "item",)
        yield Entry(id or image or row.place, ids, photos, _listing(row), row.place)


def _origin(image: str, folder: Path) -> Origin:
    return image if is_url(image) else Path(os.path.normpath(folder / image.replace("\\", "/")))


def _listing(row: Row) -> Listing:
    category, title = row.get("category"), row.get("title")
    part = _stated_part(row) or read_label(category)[0]
    if category is None and (garment := read_title(title)[1]) and part in (None, garment.part):
        part, category = garment.part, garment.name
    attributes = {name: cell for name, cell in row.cells.items() if name not in _OWN_COLUMNS}
    # Items are shown to a server's clients, who have no business with its folders.
    if (image := row.get("image")) and not PureWindowsPath(image).anchor:
        attributes["image"] = image
    if gender := read_gender(row.get("gender")):
        attributes["gender"] = gender
    available = read_truth(row, "available", default=True)
    return Listing(part, category, title, available, row.id("group"), attributes)


def _stated_part(row: Row) -> Part | None:
    text = row.get("part")
    part, _ = read_label(text)
    if text and part is None:
        raise row.error(f"unknown part {text!r}. Use one of: {', '.join(Part)}; or leave it blank.")
    return part
