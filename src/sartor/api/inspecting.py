"""Showing what Sartor sees in photos."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import count, islice
from pathlib import Path

from PIL import Image

from sartor.api.resolving import CatalogSource, ItemSource, Mention, listed, read_mentions, resolve
from sartor.catalog.store import Catalog
from sartor.errors import SartorError
from sartor.features import Recipe
from sartor.graders.loading import ModelSource, load_model
from sartor.outfit import Item
from sartor.report.sheets import SheetRow, contact_sheet
from sartor.vision.photo import load_photo
from sartor.vision.recipes import DEFAULT_RECIPE
from sartor.vision.sight import find_item

_ROWS_A_SHEET = 20
_NOT_IN_FILE_NAMES = re.compile(r'[\x00-\x1f/\\:*?"<>|]')
_LONGEST_STEM = 200  # In bytes; file systems allow 255 with the suffix.


def inspect(
    items: Sequence[ItemSource],
    *,
    catalog: CatalogSource | None = None,
    model: ModelSource = None,
    out: str | os.PathLike[str] | None = None,
) -> list[Item]:
    """The part, category, traits and colors of each item, named as for `explain`.

    Under `out` go `<id>.mask.png`, `<id>.edges.png` and `contact-sheet.png`. Photos that share a
    name become `shirt`, `shirt-2` and so on.
    """
    items = listed(items)
    if not items:
        return []
    store = None if catalog is None else Catalog.of(catalog)
    recipe = DEFAULT_RECIPE if model is None else load_model(model).config.recipe
    mentions = read_mentions(items, store)
    seen = resolve(items, catalog=store, recipe=recipe).items
    stems = _distinct_stems(mention.id for mention in mentions)
    named = [
        item if mention.photo is None else replace(item, id=stem)
        for item, mention, stem in zip(seen, mentions, stems, strict=True)
    ]
    if out is not None:
        rows = (_row(item, mention, store) for item, mention in zip(named, mentions, strict=True))
        _save(_pictures(stems, rows, recipe), Path(out).expanduser(), mentions)
    return named


def _distinct_stems(ids: Iterable[str]) -> list[str]:
    """A safe file name for each id, distinct even where letter case is ignored."""
    stems: dict[str, str] = {}
    for id in ids:
        safe = _NOT_IN_FILE_NAMES.sub("_", id).encode(errors="replace")[:_LONGEST_STEM]
        stem = next(
            name for name in _numbered(safe.decode(errors="ignore")) if name.casefold() not in stems
        )
        stems[stem.casefold()] = stem
    return list(stems.values())


def _numbered(name: str) -> Iterator[str]:
    yield name
    yield from (f"{name}-{number}" for number in count(2))


def _row(item: Item, mention: Mention, catalog: Catalog | None) -> SheetRow:
    if mention.photo is not None:
        photo = load_photo(mention.photo)
        return SheetRow(item, photo, find_item(photo).mask)
    assert catalog is not None
    photo, look = load_photo(catalog.photo_path(item)), catalog.look(item.id)
    cutout = find_item(photo, whole_frame=look.whole_frame, crop_to=look.crop_to)
    return SheetRow(item, photo, cutout.mask)


def _pictures(
    stems: list[str], rows: Iterator[SheetRow], recipe: Recipe
) -> Iterator[tuple[str, Image.Image]]:
    """Each file's name and picture, made one sheet at a time."""
    sheet_names = _numbered("contact-sheet")
    named = zip(stems, rows, strict=True)
    while page := dict(islice(named, _ROWS_A_SHEET)):
        for stem, row in page.items():
            yield f"{stem}.mask.png", Image.fromarray(row.mask).convert("L")
            yield f"{stem}.edges.png", Image.fromarray(row.edges)
        yield f"{next(sheet_names)}.png", contact_sheet(list(page.values()), recipe)


def _save(
    pictures: Iterable[tuple[str, Image.Image]], folder: Path, mentions: Sequence[Mention]
) -> None:
    photos = (mention.photo for mention in mentions)
    originals = {Path(photo).resolve() for photo in photos if isinstance(photo, str | os.PathLike)}
    folder.mkdir(parents=True, exist_ok=True)
    for name, picture in pictures:
        if (folder / name).resolve() in originals:
            raise SartorError(f"{folder / name} is one of the photos. Choose another --out folder.")
        picture.save(folder / name)
