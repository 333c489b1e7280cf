"""Shopify's product CSV, with the classic headers or the newer ones."""

import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from urllib.parse import quote

from sartor.catalog.sources.entry import NOT_CLOTHING, Entry, PassedOver, Source
from sartor.catalog.sources.labels import folded, read_gender, read_truth
from sartor.catalog.sources.products import Product, Variant, colorway
from sartor.catalog.sources.spool import grouped
from sartor.catalog.sources.table import Row, Table
from sartor.catalog.sources.tally import Tally

_CLASSIC_NAMES = {
    "url_handle": "handle",
    "published_on_online_store": "published",
    "sku": "variant_sku",
    "price": "variant_price",
    "inventory_tracker": "variant_inventory_tracker",
    "inventory_quantity": "variant_inventory_qty",
    "continue_selling_when_out_of_stock": "variant_inventory_policy",
    "product_image_url": "image_src",
    "variant_image_url": "variant_image",
}
_OPTIONS = ("option1", "option2", "option3")
_STANDARD = ("product_category", "google_shopping_/_google_product_category")
_COLOR = re.compile(r"colou?r|couleur|farbe|farve|färg|kleur|^cor$")
_SIZE = re.compile(r"size|taille|talla|taglia|größe|storlek|maat")
_QUANTITY = re.compile(r"([-\u2212]?)\+?(\d[\d.,'\s]*)")


def is_shopify_header(columns: Collection[str]) -> bool:
    return {"handle", "image_src"} <= {_CLASSIC_NAMES.get(name, name) for name in columns}


def read_shopify(table: Table) -> Source:
    _check_size(replace(table, columns=tuple(_CLASSIC_NAMES.get(c, c) for c in table.columns)))
    return Source(table.path, _entries(table), is_feed=True, may_be_cut=table.lacks_line_ending())


def _check_size(table: Table) -> None:
    options = (f"{option}_{cell}" for cell in ("name", "value") for option in _OPTIONS)
    tally, product, color = Tally(), None, None
    rows = table.skim("handle", "title", "type", *_STANDARD, *options)
    for handle, title, own, standard, google, *cells in rows:
        if title and handle != product:
            named = (n for n in range(3) if cells[n] and _COLOR.search(cells[n].lower()))
            product, color = handle, next(named, None)
        shade = "" if color is None else cells[3 + color]
        # A row without its color only adds an image.
        if handle == product and (title or shade):
            tally.add(handle, shade, standard or google, own)
    tally.check()


def _entries(table: Table) -> Iterator[Entry | PassedOver]:
    for rows in grouped(map(_by_handle, table.rows(whole=True))):
        # Only one of a product's rows has its title, its categories and its options' names.
        head = next((row for row in rows if row.get("title")), rows[0])
        if read_truth(head, "gift_card", default=False):
            yield PassedOver(NOT_CLOTHING)
        else:
            yield from _colorways(head, rows)


def _by_handle(row: Row) -> tuple[str, Row]:
    row = Row(row.place, {_CLASSIC_NAMES.get(name, name): cell for name, cell in row.cells.items()})
    if (handle := row.id("handle")) is None:
        raise row.error("the handle is blank. Give every row its product's handle.")
    return handle, row


def _colorways(head: Row, rows: list[Row]) -> Iterator[Entry | PassedOver]:
    standard = head.get(*_STANDARD)
    product = Product(head.cells["handle"], head.get("title"), standard, head.get("type"))
    color_column = _option(head, _COLOR)
    by_color: dict[str, list[Row]] = {}
    # The other rows only add an image.
    variants = [row for row in rows if row.get("option1_value", "variant_price", "variant_sku")]
    for row in variants or [head]:
        by_color.setdefault(colorway(row.get(color_column)), []).append(row)
    for color, sizes in by_color.items():
        images = [row.get("variant_image") for row in sizes]
        images += _gallery(rows, color, list(by_color), has_own=any(images))
        yield product.entry(color, [_variant(row, head) for row in sizes], images)


def _gallery(rows: list[Row], color: str, colors: list[str], *, has_own: bool) -> list[str]:
    """The product's images that show this color, in the shop's order."""
    gallery = sorted((row for row in rows if row.get("image_src")), key=_position)
    if len(colors) == 1:
        return [row.cells["image_src"] for row in gallery]
    # Another color's photo would give a wrong palette, so an image must name its color.
    named = [row.cells["image_src"] for row in gallery if _color_named(row, colors) == color]
    if named or has_own or color != colors[0] or not gallery:
        return named
    first = gallery[0].cells["image_src"]
    is_anothers = _color_named(gallery[0], colors) or any(
        row.get("variant_image") == first for row in rows
    )
    return [] if is_anothers else [first]


def _color_named(image: Row, colors: list[str]) -> str | None:
    """The longest of these colors that an image's alt text or file name holds."""
    name = image.cells["image_src"].partition("?")[0].rpartition("/")[2].replace("_", " ")
    words = f"-{colorway(image.get('image_alt_text'))}-{colorway(name)}-"
    return max((color for color in colors if f"-{color}-" in words), key=len, default=None)


def _position(image: Row) -> float:
    text = (image.get("image_position") or "").removesuffix(".0")
    return float(text) if text.isdecimal() else float("inf")


def _variant(row: Row, head: Row) -> Variant:
    attributes = {
        # The export does not say at which domain the shop is.
        "link": f"/products/{quote(head.cells['handle'])}",
        "price": row.get("variant_price"),
        "color": row.get(_option(head, _COLOR)),
        "gender": _gender(head),
        **{name: head.get(name) for name in ("vendor", "type", "tags")},
    }
    is_on_sale = (head.get("status") or "active").lower() == "active"
    available = is_on_sale and read_truth(head, "published", default=True) and _in_stock(row)
    size = row.get(_option(head, _SIZE))
    return Variant(row.place, row.get("variant_sku"), size, available, attributes)


def _in_stock(row: Row) -> bool:
    """Shopify sells a variant unless it counts the stock, has none, and denies further orders."""
    quantity = row.get("variant_inventory_qty")
    policy = (row.get("variant_inventory_policy") or "deny").lower()
    if not row.get("variant_inventory_tracker") or quantity is None:
        return True
    if not (number := _QUANTITY.fullmatch(folded(quantity))):
        raise row.error(f"the inventory quantity is {quantity!r}. Write a whole number.")
    has_some = not number[1] and re.search("[1-9]", number[2]) is not None
    return has_some or policy in ("continue", "true", "yes")


def _gender(head: Row) -> str | None:
    stated = (cell for name, cell in head.cells.items() if "gender" in name)
    return next(filter(None, map(read_gender, (*stated, head.get("tags")))), None)


def _option(head: Row, name: re.Pattern[str]) -> str:
    """The column that holds the values of the option so named; "" if there is none."""
    named = (each for each in _OPTIONS if name.search((head.get(f"{each}_name") or "").lower()))
    return next((f"{option}_value" for option in named), "")
