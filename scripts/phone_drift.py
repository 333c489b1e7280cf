"""Measures how features move when a studio's photo is staged as a phone's, for training.

python -m scripts.phone_drift CATALOG    a catalogue of mango/items.csv
"""

from pathlib import Path

import numpy as np
import typer
from safetensors.numpy import save

from sartor import Catalog
from sartor.features import Floats
from sartor.graders.color_basis import nearness, spread_anchors
from sartor.training.pairwise import ANCHORS, DRIFT
from sartor.vision.recipes import DEFAULT_RECIPE
from scripts.photos import mango_photos
from scripts.retouching import by_phone, retouched

PHOTOS = 1500
DIRECTIONS = 96


def factor(changes: Floats) -> Floats:
    """(DIRECTIONS, D) rows whose outer products sum to about the second moment of the changes."""
    _, sizes, axes = np.linalg.svd(changes / len(changes) ** 0.5, full_matrices=False)
    return (sizes[:, None] * axes)[:DIRECTIONS]


def main(catalog: Path) -> None:
    store, ids = Catalog(catalog), [photo.id for photo in mango_photos("train")]
    rack = store.rack(np.random.default_rng(0).permutation(ids)[:PHOTOS].tolist(), DEFAULT_RECIPE)
    studio, phone = rack.features, retouched(store, rack, DEFAULT_RECIPE, by_phone, seed=1)
    anchors = spread_anchors(ANCHORS)
    colors = nearness(phone.palettes, anchors) - nearness(studio.palettes, anchors)
    DRIFT.write_bytes(
        save({"colors": factor(colors), "shape": factor(phone.shapes - studio.shapes)})
    )


if __name__ == "__main__":
    typer.run(main)
