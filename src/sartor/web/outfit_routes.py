"""The HTTP API's verbs. Ids become items here, so that no string is ever read as a path."""

from collections.abc import Callable, Iterable
from typing import Annotated, Any

from fastapi import APIRouter, File, Form, Response, UploadFile
from pydantic_core import to_json

from sartor.api import explaining, styling
from sartor.errors import PhotoError, SartorError
from sartor.outfit import MAX_ITEMS, MIN_ITEMS, Explanation
from sartor.styling.fixing import Fix
from sartor.web import schemas
from sartor.web.closet_routes import read_upload
from sartor.web.failures import Refusal
from sartor.web.schemas import json_response
from sartor.web.workroom import Room, Workroom

router = APIRouter(prefix="/api", tags=["Outfits"])


@router.post("/explain", response_model=schemas.Explanation)
async def explain(body: schemas.OutfitRequest, room: Room) -> Response:
    """Score an outfit of catalogue items, and say why."""
    return await room.quick.run(lambda: json_response(next(room.explain([body.items])).to_dict()))


@router.post("/explain/photos", response_model=schemas.Explanation)
async def explain_photos(
    photos: Annotated[list[UploadFile], File(min_length=MIN_ITEMS, max_length=MAX_ITEMS)],
    room: Room,
    parts: Annotated[
        list[schemas.StatedPart] | None,
        Form(description="One for each photo; otherwise they are recognised."),
    ] = None,
) -> Response:
    """Score an outfit from photos, which are not kept."""
    if parts and len(parts) != len(photos):
        raise SartorError(f"{len(photos)} photos came with {len(parts)} parts. Give one for each.")

    def work() -> Response:
        loaded = [read_upload(photo) for photo in photos]
        items = list(zip(parts, loaded, strict=True)) if parts else loaded
        try:
            return json_response(explaining.explain(items, model=room.grader).to_dict())
        except PhotoError as error:
            # The photos have loaded, so only what they show can be at fault.
            raise Refusal(422, "no_garment", str(error)) from None

    return await room.photos.run(work)


@router.post("/grade", response_model=list[schemas.Explanation])
async def grade(body: schemas.GradeRequest, room: Room) -> Response:
    """Explain many outfits, in order."""
    return await _search(room, lambda: room.explain(body.outfits))


@router.post("/fix", response_model=list[schemas.Fix])
async def fix(body: schemas.FixRequest, room: Room) -> Response:
    """The changes that help an outfit most."""
    return await _search(room, lambda: styling.fix(**_options(body, room)))


@router.post("/complete", response_model=list[schemas.Explanation])
async def complete(body: schemas.CompleteRequest, room: Room) -> Response:
    """The best items to add. Each outfit lists the given items first."""
    return await _search(room, lambda: styling.complete(**_options(body, room)))


@router.post("/suggest", response_model=list[schemas.Explanation])
async def suggest(body: schemas.SuggestRequest, room: Room) -> Response:
    """Whole outfits, best first."""
    return await _search(room, lambda: styling.suggest(**_options(body, room)))


def _options(body: schemas.SearchRequest, room: Workroom) -> dict[str, Any]:
    """A request's fields as the Python API's options, which have the same names."""
    options = dict(body)
    naming_items = options.keys() & {"items", "pin", "include", "exclude"}
    items = {name: room.catalog.get(options[name]) for name in naming_items}
    return options | items | {"catalog": room.catalog, "model": room.grader}


async def _search(room: Workroom, find: Callable[[], Iterable[Explanation | Fix]]) -> Response:
    def work() -> Response:
        # One at a time: as dictionaries, a large batch takes ten times the memory of its text.
        body = b"[%b]" % b",".join(to_json(one.to_dict()) for one in find())
        return Response(body, media_type="application/json")

    return await room.searches.run(work)
