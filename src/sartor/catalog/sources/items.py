"""Sartor's own items CSV."""

import os
import re
from collections.abc import Iterator
from urllib.parse import unquote

from sartor.catalog.database import MAX_CATALOG_ITEMS, check_capacity
from sartor.catalog.record import Listing
from sartor.catalog.sources.entry import Entry, Source, is_url
from sartor.catalog.sources.labels import read_gender, read_label, read_title, read_truth
from sartor.catalog.sources.table import Row, Table, plain_id
from sartor.outfit import Part

_ABSOLUTE = re.compile(r"[/\\]|[A-Za-z]:[/\\]")
_OWN_COLUMNS = {"id", "image", "part", "category", "title", "available", "group"}


def read_items(table: Table) -> Source:
    if table.path.stat().st_size > 2 * MAX_CATALOG_ITEMS:
        check_capacity(table.count_rows())
    return Source(table.path, _entries(table))


def _entries(table: Table) -> Iterator[Entry]:
    folder = f"{table.path.absolute().parent.resolve()}{os.sep}"
    for row in table.rows():
        id, image = row.id("id"), row.get("image") or ""
        photos = (_origin(image, folder),) if image else ()
        yield Entry(
            id or image or row.place, (id or _stem(image),), photos, _listing(row), row.place
        )


def _origin(image: str, folder: str) -> str:
    if is_url(image):
        return image
    path = image.replace("\\", "/")
    return path if _ABSOLUTE.match(path) else folder + path


def _stem(image: str) -> str:
    path = unquote(image.partition("?")[0]) if is_url(image) else image.replace("\\", "/")
    name = path.rpartition("/")[2]
    return plain_id(name.rpartition(".")[0] or name) or "item"


def _listing(row: Row) -> Listing:
    category, title = row.get("category"), row.get("title")
    part = _stated_part(row) or read_label(category)[0]
    if category is None and (garment := read_title(title)[1]) and part in (None, garment.part):
        part, category = garment.part, garment.name
    attributes = {name: cell for name, cell in row.cells.items() if name not in _OWN_COLUMNS}
    # Items are shown to a server's clients, who have no business with its folders.
    if (image := row.get("image")) and not _ABSOLUTE.match(image):
        attributes["image"] = image
    if "gender" in attributes and (gender := read_gender(attributes["gender"])):
        attributes["gender"] = gender
    available = read_truth(row, "available", default=True)
    return Listing(part, category, title, available, row.id("group"), attributes)


def _stated_part(row: Row) -> Part | None:
    text = row.get("part")
    part, _ = read_label(text)
    if text and part is None:
        raise row.error(f"unknown part {text!r}. Use one of: {', '.join(Part)}; or leave it blank.")
    return part
