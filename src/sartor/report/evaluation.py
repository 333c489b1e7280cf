"""Evaluations as one page that needs no other file."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from io import BytesIO
from typing import Any

from PIL import Image

from sartor.catalog.racks import load_copy
from sartor.catalog.store import Catalog
from sartor.evaluation.evaluating import Evaluation
from sartor.features import Recipe
from sartor.outfit import Item
from sartor.report import evaluation_tables, figures
from sartor.report.page import data_uri, render, thumbnail
from sartor.report.sheets import SheetRow, contact_sheet
from sartor.vision.photo import Photo
from sartor.vision.sight import find_item, item_picture
from sartor.vision.views import view_of

# A report holds about a hundred pictures.
_PICTURE_SIDE = 200


def evaluation_page(evaluations: Mapping[str, Evaluation], catalog: Catalog) -> str:
    """Every table and figure of each named evaluation; of several, a comparison first."""
    return render(
        "evaluation.html",
        evaluations=evaluations,
        tables=evaluation_tables,
        figures=figures,
        pictures=_Pictures(catalog),
    )


@dataclass(frozen=True, slots=True)
class _Pictures:
    """A catalogue's items as data URIs."""

    catalog: Catalog

    def cutout(self, item: Item) -> str:
        photo, region = self._photo(item)
        return _small(item_picture(photo, **region))

    def view(self, item: Item, recipe: Recipe) -> str:
        """What the backbone is shown."""
        row = self._row(item)
        return _small(Image.fromarray(view_of(row.photo.pixels, row.mask, recipe)))

    def sheet(self, items: Sequence[Item], recipe: Recipe) -> str:
        buffer = BytesIO()
        contact_sheet([self._row(item) for item in items], recipe).save(buffer, "WEBP", quality=90)
        return data_uri(buffer.getvalue())

    def _row(self, item: Item) -> SheetRow:
        photo, region = self._photo(item)
        return SheetRow(item, photo, find_item(photo, **region).mask)

    def _photo(self, item: Item) -> tuple[Photo, dict[str, Any]]:
        """With the options that say which region of it is the item."""
        look = self.catalog.look(item.id)
        return load_copy(self.catalog.folder, item.id, look), look.region


def _small(picture: Image.Image) -> str:
    picture.thumbnail((_PICTURE_SIDE, _PICTURE_SIDE))
    return data_uri(thumbnail(picture))
