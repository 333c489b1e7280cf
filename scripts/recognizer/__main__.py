"""Fit the recogniser on the train splits, and print its cross-validated accuracy.

    python -m scripts.recognizer MANGO_CATALOG CLOSET_CATALOG

The catalogues hold `mango/items.csv` and `closet/items.csv`, indexed.
"""

import json
from dataclasses import asdict
from pathlib import Path

import numpy as np
import typer
from safetensors.numpy import save
from sklearn.model_selection import StratifiedGroupKFold

from sartor.features import Floats
from sartor.vision.recognition import RECOGNIZER, Recognizer
from scripts.photos import Labelled, cached_shapes, closet_photos, mango_photos
from scripts.recognizer.fitting import fitted, unfitted

FOLDS = 4


def cross_validate(start: Recognizer, shapes: Floats, photos: list[Labelled]) -> None:
    """Print the share of parts that are right when their contributor or product is held out."""
    parts = np.array([photo.part.code for photo in photos])
    by_phone = np.array([photo.by_phone for photo in photos])
    right = np.zeros(len(photos), bool)
    sources = [photo.source for photo in photos]
    for fit, held in StratifiedGroupKFold(FOLDS).split(shapes, by_phone, sources):
        recognizer = fitted(start, shapes[fit], [photos[row] for row in fit])
        right[held] = recognizer.chances(shapes[held]).sum(axis=2).argmax(axis=1) == parts[held]
    print(f"Parts: closet {right[by_phone].mean():.1%}, MANGO {right[~by_phone].mean():.1%}")


def main(mango: Path, closet: Path) -> None:
    studio, phone = mango_photos("train"), closet_photos("train")
    shapes = np.vstack([cached_shapes(mango, studio), cached_shapes(closet, phone)])
    start = unfitted()
    cross_validate(start, shapes, studio + phone)
    arrays = asdict(fitted(start, shapes, studio + phone))
    names = {key: json.dumps(arrays.pop(key)) for key in ("categories", "traits")}
    RECOGNIZER.write_bytes(save(arrays, names))


if __name__ == "__main__":
    typer.run(main)
