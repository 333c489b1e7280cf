"""Evaluations as one page that needs no other file."""

from collections.abc import Mapping
from dataclasses import dataclass

from PIL import Image

from sartor.catalog.store import Catalog
from sartor.evaluation.evaluating import Evaluation
from sartor.features import Recipe
from sartor.outfit import Item
from sartor.report import evaluation_tables, figures
from sartor.report.page import data_uri, render, thumbnail
from sartor.vision.photo import load_photo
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
        look, photo = self.catalog.look(item.id), load_photo(self.catalog.photo_path(item))
        return _uri(item_picture(photo, whole_frame=look.whole_frame, crop_to=look.crop_to))

    def view(self, item: Item, recipe: Recipe) -> str:
        """What the backbone is shown."""
        look, photo = self.catalog.look(item.id), load_photo(self.catalog.photo_path(item))
        mask = find_item(photo, whole_frame=look.whole_frame, crop_to=look.crop_to).mask
        return _uri(Image.fromarray(view_of(photo.pixels, mask, recipe)))

    def photo(self, item: Item) -> str:
        return _uri(Image.fromarray(load_photo(self.catalog.photo_path(item)).pixels))


def _uri(picture: Image.Image) -> str:
    picture.thumbnail((_PICTURE_SIDE, _PICTURE_SIDE))
    return data_uri(thumbnail(picture))
