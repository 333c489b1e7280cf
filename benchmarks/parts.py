"""How well photos are recognised: parts, categories, people, and pictures of no garment.

    python -m benchmarks.parts MANGO_CATALOG CLOSET_CATALOG

The catalogues hold `mango/items.csv` and `closet/items.csv`, indexed. This reads the test splits.
"""

from pathlib import Path

import numpy as np
import typer

from benchmarks import strangers
from sartor.errors import PhotoError
from sartor.vision.recognition import Recognition, Recognizer
from sartor.vision.sight import see_many
from scripts.photos import Labelled, cached_shapes, closet_photos, mango_photos
from scripts.recognizer.categories import allowed_categories


def accuracy_row(name: str, photos: list[Labelled], seen: list[Recognition]) -> str:
    """A photo that is refused counts as wrong."""
    kept = np.array([one.is_garment for one in seen])
    parts = kept & [one.part == photo.part for one, photo in zip(seen, photos, strict=True)]
    named = [Recognizer.shipped().categories.index(one.category) for one in seen]
    categories = kept & allowed_categories(photos)[np.arange(len(photos)), named]
    confidence = np.mean([one.confidence for one in seen])
    figures = f"{parts.mean():.1%} | {confidence:.1%} | {categories.mean():.1%}"
    return f"| {name} | {len(photos):,} | {figures} |"


def subject_row(name: str, seen: list[Recognition]) -> str:
    refused, people = sum(not one.is_garment for one in seen), sum(one.is_person for one in seen)
    return f"| {name} | {len(seen):,} | {refused} | {people} |"


def recognize(paths: list[Path]) -> list[Recognition]:
    seen = []
    for sight in see_many(paths):
        if isinstance(sight, PhotoError):
            raise sight
        seen.append(sight.recognition)
    return seen


def main(mango: Path, closet: Path) -> None:
    tests = {
        "Closet test": (closet, closet_photos("test")),
        "MANGO test": (mango, mango_photos("test")),
    }
    seen = {}
    print("| | Photos | Part right | Mean confidence | Category right |\n|---|---|---|---|---|")
    for name, (catalog, photos) in tests.items():
        seen[name] = list(map(Recognizer.shipped().recognize, cached_shapes(catalog, photos)))
        print(accuracy_row(name, photos, seen[name]))

    seen["Other shops' items"] = recognize(strangers.other_shops_garments())
    seen["People"] = recognize(strangers.people())
    seen["No garment"] = recognize(strangers.other_things())
    print("\n| | Photos | Refused | Flagged as a person |\n|---|---|---|---|")
    for name, recognitions in seen.items():
        print(subject_row(name, recognitions))


if __name__ == "__main__":
    typer.run(main)
