"""The HTTP API's nouns: the catalogue's items, their pictures, and saved outfits."""

from io import StringIO
from pathlib import PureWindowsPath
from typing import Annotated, Any

from fastapi import APIRouter, Form, Query, Response, UploadFile

from sartor.errors import PhotoError
from sartor.report.export import write_outfits
from sartor.vision.photo import Photo, load_photo
from sartor.web import schemas
from sartor.web.failures import Refusal
from sartor.web.pictures import View, draw
from sartor.web.schemas import json_response
from sartor.web.workroom import Room

router = APIRouter(prefix="/api", tags=["Closet"])

_LONGEST_NAME = 200


def read_upload(upload: UploadFile) -> Photo:
    """The client's file name is only a label: it names the photo in ids and messages."""
    name = PureWindowsPath(upload.filename or "").name[-_LONGEST_NAME:].lstrip(". ")
    return load_photo(upload.file.read(), name=name or "photo")


def _blank_field(description: str) -> Any:
    """Without the empty example, the docs' form would fill the field with "string"."""
    return Form(description=description, examples=[""])


@router.get("/items", response_model=list[schemas.Item])
async def list_items(wanted: Annotated[schemas.ItemQuery, Query()], room: Room) -> Response:
    """A page of items, in the order in which they were added. `X-Total-Count` counts all pages."""

    def work() -> Response:
        total, items = room.catalog.browse(**dict(wanted))
        response = json_response([item.to_dict() for item in items])
        response.headers["X-Total-Count"] = str(total)
        return response

    return await room.searches.run(work)


@router.post("/items", status_code=201, response_model=schemas.Item)
async def add_item(
    photo: UploadFile,
    room: Room,
    id: Annotated[schemas.Words | None, _blank_field("Otherwise the file's name.")] = None,
    part: Annotated[schemas.StatedPart | None, _blank_field("Otherwise recognised.")] = None,
    category: Annotated[schemas.Words | None, _blank_field("Otherwise recognised.")] = None,
    title: Annotated[schemas.Words | None, _blank_field("What to call it.")] = None,
) -> Response:
    """Add a photo of one item. It is on disk when the answer comes, and can be sent again."""

    def work() -> Response:
        loaded, recipe = read_upload(photo), room.grader.config.recipe
        stated: dict[str, Any] = {"id": id, "part": part, "category": category, "title": title}
        try:
            item = room.catalog.add(loaded, name=loaded.name, recipe=recipe, **stated)
        except PhotoError:
            # The photo has loaded, so only what it shows can be at fault.
            message = f"No garment was recognised in {loaded.name}. State its part to add it."
            raise Refusal(422, "no_garment", message) from None
        return json_response(item.to_dict(), 201)

    return await room.photos.run(work)


@router.get("/items/{id:path}", response_model=schemas.Item)
async def get_item(id: schemas.Id, room: Room) -> Response:
    """One item."""
    [item] = await room.quick.run(lambda: room.catalog.get([id]))
    return json_response(item.to_dict())


@router.patch("/items/{id:path}", response_model=schemas.Item)
async def correct_item(id: schemas.Id, body: schemas.Correction, room: Room) -> Response:
    """Correct an item, or take it out of stock. The change outlasts a new index."""
    item = await room.photos.run(lambda: room.catalog.correct(id, **dict(body)))
    return json_response(item.to_dict())


@router.delete("/items/{id:path}", status_code=204)
async def remove_item(id: schemas.Id, room: Room) -> None:
    """Remove an item and the catalogue's copy of its photo."""
    await room.photos.run(lambda: room.catalog.remove([id]))


@router.get("/picture", response_class=Response, responses={200: {"content": {"image/webp": {}}}})
async def get_picture(
    id: schemas.Id,
    room: Room,
    view: View = "cutout",
    version: Annotated[str, Query(include_in_schema=False)] = "",
) -> Response:
    """An item's cut-out, photo or edge image."""
    look = await room.quick.run(lambda: room.catalog.look(id))
    picture = await room.photos.run(lambda: draw(room.catalog.folder, id, look, view))
    lasting = {"Cache-Control": "private, max-age=604800, immutable"}
    return Response(picture, 200, lasting if version == look.key else None, "image/webp")


@router.get("/outfits", response_model=list[schemas.SavedOutfit])
async def list_outfits(room: Room) -> Response:
    """The saved outfits, oldest first."""
    saved = await room.searches.run(room.catalog.saved_outfits)
    return json_response([{"name": name, "items": ids} for name, ids in saved.items()])


@router.get("/outfits.csv", response_class=Response, responses={200: {"content": {"text/csv": {}}}})
async def export_outfits(room: Room) -> Response:
    """The saved outfits as an outfits CSV, for `sartor train`."""
    text = StringIO()
    write_outfits(await room.searches.run(room.catalog.saved_outfits), text)
    headers = {"Content-Disposition": 'attachment; filename="outfits.csv"'}
    return Response(text.getvalue(), media_type="text/csv", headers=headers)


@router.post("/outfits", status_code=201, response_model=schemas.SavedOutfit)
async def save_outfit(body: schemas.OutfitRequest, room: Room) -> Response:
    """Save an outfit. Saving the same items again gives the same name."""
    name = await room.photos.run(lambda: room.catalog.save_outfit(body.items))
    return json_response({"name": name, "items": list(dict.fromkeys(body.items))}, 201)


@router.delete("/outfits/{name}", status_code=204)
async def remove_outfit(name: schemas.Words, room: Room) -> None:
    """Forget a saved outfit."""
    await room.photos.run(lambda: room.catalog.delete_outfit(name))
