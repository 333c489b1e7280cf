"""Google Merchant feeds, as separated text or as RSS."""

import re
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import iterparse

from sartor.catalog.sources.entry import Entry, PassedOver, Source
from sartor.catalog.sources.labels import read_gender, read_truth
from sartor.catalog.sources.products import Product, Variant, colorway
from sartor.catalog.sources.spool import grouped
from sartor.catalog.sources.table import Row, Table, column_name
from sartor.catalog.sources.tally import Tally
from sartor.errors import SartorError

_MORE_IMAGES = "additional_image_link"
_NOT_KEPT = {
    *("id", "item_group_id", "title", "description", "availability", "size", "gtin", "mpn"),
    *("image_link", _MORE_IMAGES),
}
_COLORS = ("color", "colour", "pattern")
_CATEGORIES = ("google_product_category", "product_type")
_NEXT_URL = re.compile(r"\s*,\s*(?=https?://)")


def is_google_header(columns: Collection[str]) -> bool:
    return "id" in columns and "image_link" in columns


def read_google_text(table: Table) -> Source:
    tally, rows = Tally(), table.skim("id", "item_group_id", *_COLORS, *_CATEGORIES)
    for id, group, color, colour, pattern, standard, own in rows:
        tally.add(group or id, group and (color or colour or pattern), standard, own)
    tally.check()
    entries = _entries(table.rows(whole=True))
    return Source(table.path, entries, is_feed=True, may_be_cut=table.lacks_line_ending())


def read_google_xml(path: Path) -> Source:
    return Source(path, _entries(_tallied(_xml_rows(path))), is_feed=True)


def _tallied(rows: Iterable[Row]) -> Iterator[Row]:
    """XML cannot be skimmed, so it is counted as it is parsed."""
    tally = Tally()
    for row in rows:
        standard, own = (row.get(name) or "" for name in _CATEGORIES)
        tally.add(_product_name(row), _color(row) or "", standard, own)
        yield row
    tally.check()


def _entries(rows: Iterable[Row]) -> Iterator[Entry | PassedOver]:
    keyed = ((f"{_product_name(row)}\t{colorway(_color(row))}", row) for row in rows)
    for sizes in grouped(keyed):
        # A size's row may leave out what another's gives.
        cells = {name: cell for row in reversed(sizes) for name, cell in row.cells.items()}
        first = Row(sizes[0].place, cells)
        product = Product(_product_name(first), first.get("title"), *map(first.get, _CATEGORIES))
        images = [row.get("image_link") for row in sizes]
        images += _NEXT_URL.split(first.get(_MORE_IMAGES) or "")
        yield product.entry(_color(first), [_variant(row, first) for row in sizes], images)


def _product_name(row: Row) -> str:
    if (name := row.id("item_group_id", "id")) is None:
        raise row.error("`id` is blank. Give every product an id.")
    return name


def _color(row: Row) -> str | None:
    """What tells a variant from its group's others, apart from size."""
    return row.get(*_COLORS) if row.get("item_group_id") else None


def _variant(row: Row, product: Row) -> Variant:
    kept = {
        name: cell for name, cell in (product.cells | row.cells).items() if name not in _NOT_KEPT
    }
    attributes = {**kept, "gender": read_gender(kept.get("gender")) or kept.get("gender")}
    available = read_truth(row, "availability", default=True)
    return Variant(row.place, row.id("id"), row.get("size"), available, attributes)


def _xml_rows(path: Path) -> Iterator[Row]:
    """A row for each `item` of RSS or `entry` of Atom. Each is dropped from the tree once read."""
    parents: list[Element] = []
    count = 0
    try:
        with path.open("rb") as file:
            for event, element in iterparse(file, events=("start", "end")):
                if event == "start":
                    parents.append(element)
                    continue
                parents.pop()
                if parents and _tag(element) in ("item", "entry"):
                    count += 1
                    yield Row(f"{path}, item {count}", _cells(element))
                    parents[-1].remove(element)
    except ParseError as error:
        raise SartorError(f"{path} is not sound XML, or is cut short: {error}.") from None
    except DefusedXmlException:
        raise SartorError(f"{path} declares XML entities, which are unsafe. Remove them.") from None


def _cells(item: Element) -> dict[str, str]:
    cells: dict[str, str] = {}
    for child in item:
        name, text = _tag(child), (child.text or child.get("href") or "").strip()
        if name == _MORE_IMAGES and name in cells:
            cells[name] += f",{text}"
        elif text and (name not in cells or name == "id"):  # Atom's own id precedes Google's.
            cells[name] = text
    return cells


def _tag(element: Element) -> str:
    return column_name(element.tag.rpartition("}")[2])
