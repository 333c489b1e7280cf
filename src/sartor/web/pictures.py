"""Pictures of catalogue items, drawn from the catalogue's copies of their photos."""

from functools import lru_cache
from pathlib import Path
from typing import Literal

from PIL import Image

from sartor.catalog.racks import load_copy
from sartor.catalog.record import Look
from sartor.report.page import thumbnail
from sartor.vision.recipes import edges_recipe
from sartor.vision.sight import find_item, item_picture
from sartor.vision.views import view_of

View = Literal["cutout", "photo", "edges"]


@lru_cache(maxsize=512)
def draw(folder: Path, id: str, look: Look, view: View) -> bytes:
    """One view of an item in the catalogue at `folder`, as a WebP of about 20 kB."""
    photo = load_copy(folder, id, look)
    match view:
        case "cutout":
            return thumbnail(item_picture(photo, **look.region))
        case "photo":
            return thumbnail(Image.fromarray(photo.pixels))
        case "edges":
            mask = find_item(photo, **look.region).mask
            return thumbnail(Image.fromarray(view_of(photo.pixels, mask, edges_recipe())))
