"""From items as a caller names them to items with features."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeVar, cast

import numpy as np
from PIL.Image import Image

from sartor.catalog.racks import load_copy
from sartor.catalog.store import Catalog
from sartor.errors import PhotoError, SartorError, UnknownItemError
from sartor.features import Features, Rack, Recipe
from sartor.outfit import Item, Part
from sartor.vision.photo import Photo, PhotoSource, load_photo

T = TypeVar("T")
CatalogSource = Catalog | str | os.PathLike[str]
ItemSource = PhotoSource | Item | tuple[Part | str, PhotoSource | Item]


@dataclass(frozen=True, slots=True)
class Mention:
    """One item as a caller named it: a photo, or else an id in the catalogue."""

    id: str
    photo: PhotoSource | None
    part: Part | None


def listed(values: Sequence[T]) -> list[T]:
    """A lone id, path or photo's bytes is a list of one, not of its characters."""
    lone = isinstance(values, str | bytes | os.PathLike | Item)
    return [cast(T, values)] if lone else list(values)


def read_mentions(items: Sequence[ItemSource], catalog: Catalog | None) -> list[Mention]:
    """Tell ids from photos, and split off stated parts. An id wins over a file of that name."""
    return [_mention(item, catalog, number) for number, item in enumerate(items, start=1)]


def resolve(items: Sequence[ItemSource], *, catalog: CatalogSource | None, recipe: Recipe) -> Rack:
    """The items with their features, in the order given."""
    store = None if catalog is None else Catalog.of(catalog)
    mentions = read_mentions(items, store)
    stored = [row for row, mention in enumerate(mentions) if mention.photo is None]
    loose = [row for row, mention in enumerate(mentions) if mention.photo is not None]
    racks = []
    if store is not None and stored:
        racks.append(_from_catalog([mentions[row] for row in stored], store, recipe))
    if loose:
        racks.append(_from_photos([mentions[row] for row in loose], recipe))
    if len(racks) == 1:
        return racks[0]
    return Rack.concatenate(racks).take(np.argsort(stored + loose))


def pictures(items: Sequence[ItemSource], *, catalog: CatalogSource | None) -> list[Image]:
    """Each item's cut-out, in the order given."""
    from sartor.vision.sight import item_picture

    store = None if catalog is None else Catalog.of(catalog)

    def picture(mention: Mention) -> Image:
        if mention.photo is not None:
            return item_picture(load_photo(mention.photo))
        assert store is not None
        look = store.look(mention.id)
        return item_picture(load_copy(store.folder, mention.id, look), **look.region)

    return [picture(mention) for mention in read_mentions(items, store)]


def _mention(item: ItemSource, catalog: Catalog | None, number: int) -> Mention:
    if isinstance(item, tuple):
        part, source = item
        return replace(_mention(source, catalog, number), part=Part.parse(part))
    if isinstance(item, Item):
        if catalog is None:
            raise SartorError(f"The item {item.id!r} needs the catalogue that it came from.")
        return Mention(item.id, None, None)
    if isinstance(item, str):
        return _typed(item, catalog)
    name = item.name if isinstance(item, Photo) else item
    stem = Path(name).stem if isinstance(name, str | os.PathLike) else f"photo-{number}"
    return Mention(stem, item, None)


def _typed(text: str, catalog: Catalog | None) -> Mention:
    """Read an id, a path, or either after `part=`."""
    if catalog is not None and text in catalog:
        return Mention(text, None, None)
    prefix, equals, rest = text.partition("=")
    # A shell leaves the ~ of upper=~/shirt.jpg as it is. Unlike Path's, these calls never raise.
    path = os.path.expanduser(text)  # noqa: PTH111
    if not os.path.exists(path):  # noqa: PTH110
        if not text:
            raise SartorError("An item names no photo. Write it as shirt.jpg or upper=shirt.jpg.")
        if equals and prefix.strip().isalpha():
            return replace(_typed(rest, catalog), part=Part.parse(prefix))
        if catalog is not None:
            raise UnknownItemError(f"{text!r} is neither an id in the catalogue nor a photo.")
    return Mention(Path(path).stem, path, None)


def _from_catalog(mentions: Sequence[Mention], catalog: Catalog, recipe: Recipe) -> Rack:
    rack = catalog.rack([mention.id for mention in mentions], recipe)
    items = tuple(
        item
        if mention.part in (None, item.part)
        else replace(item, part=mention.part or item.part, category=None, confidence=None)
        for item, mention in zip(rack.items, mentions, strict=True)
    )
    parts = np.array([item.part.code for item in items], dtype=np.int64)
    return Rack(items, replace(rack.features, parts=parts))


def _from_photos(mentions: Sequence[Mention], recipe: Recipe) -> Rack:
    from sartor.vision.sight import make_item, see_many

    photos = [mention.photo for mention in mentions if mention.photo is not None]
    recognize = any(mention.part is None for mention in mentions)
    items, sights = [], []
    for mention, sight in zip(mentions, see_many(photos, recipe, recognize=recognize), strict=True):
        if isinstance(sight, PhotoError):
            raise sight
        items.append(make_item(sight, id=mention.id, part=mention.part))
        sights.append(sight)
    features = Features(
        np.array([item.part.code for item in items], dtype=np.int64),
        np.stack([sight.palette for sight in sights]),
        np.stack([sight.shape for sight in sights]),
    )
    return Rack(tuple(items), features)
