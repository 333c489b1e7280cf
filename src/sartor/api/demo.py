"""The drawn closet that comes with Sartor."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from sartor.api.cataloging import index
from sartor.catalog.store import Catalog
from sartor.errors import SartorError
from sartor.graders.loading import ModelSource, load_model
from sartor.progress import Progress, silent

DEMO_PHOTOS = Path(__file__).parents[1] / "demo"
DEMO_OUTFIT = ("camel-trench-coat", "black-dress", "white-trainers", "black-bag")
"""An outfit with one item out of place."""


@contextmanager
def demo_catalog(*, model: ModelSource = None, progress: Progress = silent) -> Iterator[Catalog]:
    """The drawn closet, indexed into a catalogue that lasts as long as the block."""
    with TemporaryDirectory() as folder, Catalog(folder, create=True) as catalog:
        index(DEMO_PHOTOS / "items.csv", catalog, model=load_model(model), progress=progress)
        yield catalog


def copy_demo_photos(folder: Path) -> None:
    """Copy the drawn pictures to a new or empty folder, to try the other commands on."""
    if folder.exists() and (folder.is_file() or any(folder.iterdir())):
        raise SartorError(f"{folder} is in use. Name a new or empty folder for the pictures.")
    folder.mkdir(parents=True, exist_ok=True)
    for picture in DEMO_PHOTOS.glob("*.webp"):
        shutil.copyfile(picture, folder / picture.name)
