"""Hanging the drawn closet in a user's empty one, and taking it out again."""

import csv
from functools import cache

from sartor.api.demo import DEMO_OUTFIT, DEMO_PHOTOS
from sartor.catalog.store import Catalog
from sartor.errors import SartorError
from sartor.features import Recipe

# No uploaded file's name holds a slash, so these ids cannot meet the user's own.
_PREFIX = "demo/"


def add_demo(catalog: Catalog, recipe: Recipe) -> list[str]:
    """Add the drawn items, and give the ids of an outfit with a flaw to fix."""
    if len(catalog) > len(demo_ids(catalog)):
        raise SartorError("The demo can only be added to an empty closet.")
    # The closet shows the newest first.
    for id, row in reversed(_rows().items()):
        photo = DEMO_PHOTOS / row["image"]
        catalog.add(photo, id=id, category=row["category"], title=row["title"], recipe=recipe)
    return [_PREFIX + id for id in DEMO_OUTFIT]


def demo_ids(catalog: Catalog) -> list[str]:
    """The drawn items that are in a catalogue."""
    return [id for id in _rows() if id in catalog]


@cache
def _rows() -> dict[str, dict[str, str]]:
    with (DEMO_PHOTOS / "items.csv").open(encoding="utf-8", newline="") as file:
        return {_PREFIX + row["id"]: row for row in csv.DictReader(file)}
