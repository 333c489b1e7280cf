"""The web pages: the closet, the outfit board and saved outfits. They change things by the API."""

import math
from dataclasses import dataclass
from typing import Annotated, Any

from fastapi import APIRouter, Query, Response
from fastapi.responses import RedirectResponse
from pydantic import Field

from sartor.api import styling
from sartor.catalog.store import Catalog
from sartor.errors import SartorError
from sartor.outfit import MIN_ITEMS, Item
from sartor.styling.options import Action
from sartor.web import schemas
from sartor.web.demo import add_demo, demo_ids
from sartor.web.failures import without_paths
from sartor.web.rendering import board_query, render
from sartor.web.workroom import Room, Workroom

router = APIRouter(include_in_schema=False)

_ITEMS_A_PAGE = 60
_OUTFITS_A_PAGE = 24
_ROW = 4


class Address(schemas.Filters):
    """A page's whole state."""

    page: Annotated[int, Field(ge=1, le=100_000)] = 1
    item: schemas.SomeIds = Field(default_factory=list)


At = Annotated[Address, Query()]


@dataclass(frozen=True, slots=True)
class Shelf:
    """One page of the items that pass the filters."""

    wanted: Address
    items: list[Item]
    page: int
    pages: int


@router.get("/")
async def board(at: At, room: Room) -> Response:
    def work() -> Response:
        if not len(room.catalog):
            return RedirectResponse("/closet", 303)
        worn = _worn(room.catalog, at)
        return render(
            "board.html",
            room.catalog,
            here="/",
            shelf=_shelf(room.catalog, at),
            worn=worn,
            explanation=next(room.explain([[item.id for item in worn]]))
            if len(worn) >= MIN_ITEMS
            else None,
        )

    return await room.pages.run(work)


@router.get("/closet")
async def closet(at: At, room: Room) -> Response:
    def work() -> Response:
        shelf, has_demo = _shelf(room.catalog, at), bool(demo_ids(room.catalog))
        return render("closet.html", room.catalog, here="/closet", shelf=shelf, has_demo=has_demo)

    return await room.pages.run(work)


@router.get("/outfits")
async def outfits(at: At, room: Room) -> Response:
    def work() -> Response:
        saved = room.catalog.saved_outfits()
        pages = _pages(len(saved), _OUTFITS_A_PAGE)
        page = min(at.page, pages)
        names = list(reversed(saved))[(page - 1) * _OUTFITS_A_PAGE :][:_OUTFITS_A_PAGE]
        shown = dict(zip(names, room.explain(saved[name] for name in names), strict=True))
        return render(
            "outfits.html", room.catalog, here="/outfits", saved=shown, page=page, pages=pages
        )

    return await room.pages.run(work)


@router.get("/details")
async def details(id: schemas.Id, room: Room) -> Response:
    return await room.pages.run(
        lambda: render("details.html", room.catalog, item=room.catalog.get([id])[0])
    )


@router.get("/ideas")
async def ideas(at: At, room: Room) -> Response:
    def work() -> Response:
        worn = _worn(room.catalog, at)
        return render("ideas.html", room.catalog, worn=worn, **_ideas(room, worn))

    return await room.searches.run(work)


@router.post("/demo")
async def hang_demo(room: Room) -> Response:
    outfit = await room.photos.run(lambda: add_demo(room.catalog, room.grader.config.recipe))
    return Response(status_code=201, headers={"Location": f"/?{board_query(outfit)}"})


@router.delete("/demo", status_code=204)
async def remove_demo(room: Room) -> None:
    await room.photos.run(lambda: room.catalog.remove(demo_ids(room.catalog)))


def _worn(catalog: Catalog, at: Address) -> list[Item]:
    """A bookmarked board still opens after some of its items are removed."""
    return catalog.get(id for id in dict.fromkeys(at.item) if id in catalog)


def _shelf(catalog: Catalog, at: Address) -> Shelf:
    total, items = catalog.browse(
        part=at.part,
        color=at.color,
        search=at.search,
        offset=(at.page - 1) * _ITEMS_A_PAGE,
        limit=_ITEMS_A_PAGE,
        newest_first=True,
    )
    pages = _pages(total, _ITEMS_A_PAGE)
    if at.page > pages:
        return _shelf(catalog, at.model_copy(update={"page": pages}))
    return Shelf(at, items, at.page, pages)


def _pages(total: int, size: int) -> int:
    return max(1, math.ceil(total / size))


def _ideas(room: Workroom, worn: list[Item]) -> dict[str, Any]:
    """What to offer for a board: whole outfits, or else fixes and completions."""
    closet: dict[str, Any] = {"catalog": room.catalog, "model": room.grader}
    found: dict[str, Any] = {}
    if len(worn) >= MIN_ITEMS:
        found["fixes"] = styling.fix(worn, actions=[Action.SWAP, Action.DROP], n=_ROW, **closet)
        found["recolorings"] = styling.fix(worn, actions=[Action.RECOLOR], n=1, **closet)
    try:
        if worn:
            found["completions"] = styling.complete(worn, n=_ROW, **closet)
        else:
            found["suggestions"] = styling.suggest(n=2 * _ROW, **closet)
    except SartorError as error:
        # A closet without shoes, say, is no failure of the page.
        found["obstacle"] = without_paths(str(error), room.catalog.folder)
    return found
