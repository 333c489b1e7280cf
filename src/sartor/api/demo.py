"""The drawn closet that comes with Sartor."""

import shutil
import zlib
from pathlib import Path

from platformdirs import user_cache_path

from sartor.api.cataloging import index
from sartor.catalog.store import Catalog
from sartor.errors import SartorError
from sartor.graders.loading import ModelSource, load_model
from sartor.progress import Progress, silent

DEMO_PHOTOS = Path(__file__).parents[1] / "demo"
DEMO_OUTFIT = ("navy-blazer", "white-shirt", "burgundy-skirt", "orange-sandals")
"""An outfit with one item out of place."""


def demo_catalog(*, model: ModelSource = None, progress: Progress = silent) -> Catalog:
    """The drawn closet, indexed on first use into the user's cache folder."""
    # Another install's pictures would count as a second source, so each gets its own catalogue.
    folder = user_cache_path("sartor") / f"demo-{zlib.crc32(bytes(DEMO_PHOTOS)):08x}"
    catalog = Catalog(folder, create=True)
    index(
        DEMO_PHOTOS / "items.csv", catalog, model=load_model(model), restore=True, progress=progress
    )
    return catalog


def copy_demo_photos(folder: Path) -> None:
    """Copy the drawn pictures to a new or empty folder, to try the other commands on."""
    if folder.exists() and (folder.is_file() or any(folder.iterdir())):
        raise SartorError(f"{folder} is in use. Name a new or empty folder for the pictures.")
    folder.mkdir(parents=True, exist_ok=True)
    for picture in DEMO_PHOTOS.glob("*.webp"):
        shutil.copyfile(picture, folder / picture.name)
