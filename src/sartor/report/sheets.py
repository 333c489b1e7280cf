"""Contact sheets: each photo beside what Sartor sees of it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PIL import Image, ImageDraw, ImageFont, ImageOps

from sartor.features import Recipe
from sartor.outfit import Item, Swatch
from sartor.report.inspection import seen_words
from sartor.vision.framing import frame
from sartor.vision.photo import Photo
from sartor.vision.recipes import DEFAULT_RECIPE, edges_recipe
from sartor.vision.views import Mask, Pixels, view_of

_TILE, _GAP, _LINE, _WORDS = 160, 10, 19, 300
_HEADINGS = ("photo", "cut-out", "shape, as graded", "edge image", "seen")
_INK, _QUIET, _RULE = "#1d1d1f", "#6e6e73", "#d9d9de"
_BEHIND_CUTOUT = (205, 216, 228)  # Neither white nor black clothes vanish against it.


@dataclass(frozen=True, slots=True, eq=False)
class SheetRow:
    """One item with its photo and its mask (H, W)."""

    item: Item
    photo: Photo
    mask: Mask

    @property
    def edges(self) -> Pixels:
        return view_of(self.photo.pixels, self.mask, edges_recipe())


def contact_sheet(rows: Sequence[SheetRow], recipe: Recipe = DEFAULT_RECIPE) -> Image.Image:
    """A row for each item: photo, cut-out, the recipe's view, edge image, words and palette."""
    step, head = _TILE + _GAP, _LINE + _GAP
    words_left = _GAP + (len(_HEADINGS) - 1) * step
    sheet = Image.new("RGB", (words_left + _WORDS + _GAP, head + len(rows) * step), "white")
    pen = ImageDraw.Draw(sheet)
    pen.font = ImageFont.load_default(14)
    for column, heading in enumerate(_HEADINGS):
        pen.text((_GAP + column * step, _GAP // 2), heading, fill=_QUIET)
    for number, row in enumerate(rows):
        top = head + number * step
        pen.line((_GAP, top - _GAP // 2, sheet.width - _GAP, top - _GAP // 2), fill=_RULE)
        for column, pixels in enumerate(_pictures(row, recipe)):
            tile = ImageOps.pad(Image.fromarray(pixels), (_TILE, _TILE), color="white")
            sheet.paste(tile, (_GAP + column * step, top))
        _write(pen, row.item, words_left, top)
    return sheet


def _pictures(row: SheetRow, recipe: Recipe) -> list[Pixels]:
    cutout, kept = frame(row.photo.pixels, row.mask, _TILE)
    cutout = np.where(kept[..., None], cutout, _BEHIND_CUTOUT).astype(np.uint8)
    return [row.photo.pixels, cutout, view_of(row.photo.pixels, row.mask, recipe), row.edges]


def _write(pen: ImageDraw.ImageDraw, item: Item, left: int, top: int) -> None:
    for number, line in enumerate((item.id, *seen_words(item))):
        pen.text((left, top), _fitted(pen, line), fill=_QUIET if number else _INK)
        top += _LINE
    for swatch in item.colors:
        top += _LINE + 2
        _swatch(pen, swatch, left, top - _LINE + 2)


def _swatch(pen: ImageDraw.ImageDraw, swatch: Swatch, left: int, top: int) -> None:
    pen.rectangle((left, top, left + 36, top + _LINE - 2), fill=swatch.hex, outline=_RULE)
    pen.text((left + 44, top), f"{swatch.name} {swatch.share:.0%}", fill=_INK)


def _fitted(pen: ImageDraw.ImageDraw, text: str) -> str:
    text = " ".join(text.split())[:_WORDS]
    while pen.textlength(text) > _WORDS:
        text = f"{text[:-4]}..."
    return text
