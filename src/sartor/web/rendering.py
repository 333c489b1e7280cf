"""The web pages' templates, which build on those of the report."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any
from urllib.parse import urlencode

from fastapi.responses import HTMLResponse
from jinja2 import Environment, pass_context
from jinja2.runtime import Context

from sartor.catalog.store import Catalog
from sartor.garments import GARMENTS
from sartor.outfit import MAX_ITEMS, Item, Part
from sartor.report.page import new_environment
from sartor.vision.color_names import NAMED_COLORS
from sartor.web.pictures import View

_PART_LABELS = {
    Part.OUTER: "Outerwear",
    Part.UPPER: "Tops",
    Part.LOWER: "Bottoms",
    Part.FULL: "Dresses",
    Part.FEET: "Shoes",
    Part.ACCESSORY: "Accessories",
}


def render(template: str, catalog: Catalog, **values: Any) -> HTMLResponse:
    html = _environment().get_template(template).render(values, catalog=catalog)
    return HTMLResponse(html, headers={"Cache-Control": "no-store"})


def board_query(ids: Iterable[str]) -> str:
    """The part of an address that puts these items on the board."""
    return urlencode([("item", id) for id in ids])


@cache
def _environment() -> Environment:
    templates = new_environment("sartor.web", "sartor.report")
    templates.globals.update(
        PART_LABELS=_PART_LABELS, COLORS=list(NAMED_COLORS), GARMENTS=GARMENTS, MAX_ITEMS=MAX_ITEMS
    )
    templates.filters.update(picture=_picture, board_query=board_query, columns=_columns)
    return templates


@pass_context
def _picture(context: Context, item: Item, view: View = "cutout") -> str:
    """An address that changes when the picture does, so that browsers can keep it."""
    version = context["catalog"].look(item.id).key
    return f"/api/picture?{urlencode({'id': item.id, 'view': view, 'version': version})}"


def _columns(items: Sequence[Item]) -> dict[str, list[Item]]:
    """An outfit as the columns of a collage, each from head to foot."""

    def of(*parts: Part) -> list[Item]:
        return [item for part in parts for item in items if item.part is part]

    outer, small = of(Part.OUTER), of(Part.ACCESSORY, Part.FEET)
    body = of(Part.UPPER, Part.FULL, Part.LOWER)
    if outer and len(small) <= 2:
        return {"outer": outer + small, "body": body}
    return {"outer": outer, "body": body, "small": small}
