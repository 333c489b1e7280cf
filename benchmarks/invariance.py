"""Does a grader keep colors and shape apart, and see past the backdrop?

python -m benchmarks.invariance CATALOG MODEL [--split valid]
"""

from collections import defaultdict
from pathlib import Path

import cv2
import numpy as np
import typer
from scipy.stats import spearmanr

from benchmarks.cross_validation import mango_lookbook
from sartor import Catalog, load_model
from sartor.features import ABSENT, Features, Ints, Rack
from sartor.graders.grader import Grader
from sartor.training.corpus import renumber
from sartor.vision.color_space import to_lab
from scripts.backdrops import home_backdrop
from scripts.retouching import by_phone, retouched
from scripts.staging import paste

COLORFUL = 10
"""The least CIELAB chroma at which an item has a hue to turn."""


def turn_hue(pixels: np.ndarray, mask: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """The item with its HSV hue turned by 60 to 300 degrees, as an image editor does it."""
    hsv = cv2.cvtColor(pixels, cv2.COLOR_RGB2HSV_FULL)
    hsv[..., 0] += np.uint8(rng.integers(43, 214))
    return np.where(mask[..., None], cv2.cvtColor(hsv, cv2.COLOR_HSV2RGB_FULL), pixels)


def on_backdrop(pixels: np.ndarray, mask: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    return paste(pixels, mask, home_backdrop((400, 300), rng), rng)[0]


def share_on_colors(
    grader: Grader, features: Features, outfits: Ints, rows: Ints, changed: Features
) -> float:
    """Of the change in influence when `rows` become `changed`, one at a time: the colors' share."""
    stand_in = np.full(len(features), ABSENT)
    stand_in[rows] = len(features) + np.arange(len(rows))
    outfit, position = np.nonzero((outfits != ABSENT) & (stand_in[outfits] != ABSENT))
    before, after, places = outfits[outfit], outfits[outfit], (np.arange(len(outfit)), position)
    after[places] = stand_in[before[places]]
    encoded = grader.encode(Features.concatenate([features, changed]))
    old, new = (grader.grade(encoded, version).influences[places] for version in (before, after))
    colors, shape = np.nansum(np.abs(new - old), axis=0)
    return float(colors / (colors + shape))


def other_colorways(catalog: Catalog, rack: Rack) -> dict[int, str]:
    """For each row whose product comes in another color, the id of one such item."""
    products = defaultdict(list)
    for item in catalog.items():
        products[item.group].append(item.id)
    others = ([id for id in products[item.group] if id != item.id] for item in rack.items)
    return {row: ids[0] for row, ids in enumerate(others) if ids}


def main(catalog: Path, model: Path, split: str = "test") -> None:
    store, grader = Catalog(catalog), load_model(model)
    recipe = grader.config.recipe
    lookbook = mango_lookbook(store)
    rack = store.rack(lookbook.ids(getattr(lookbook, split)), recipe)
    outfits, features = renumber(getattr(lookbook, split)), rack.features

    lab = to_lab(features.palettes[:, 0, :3])
    rows = np.flatnonzero(np.hypot(lab[:, 1], lab[:, 2]) >= COLORFUL)
    turned = retouched(store, rack.take(rows), recipe, turn_hue)
    share = share_on_colors(grader, features, outfits, rows, turned)
    print(f"Hue turned ({len(rows)} items): {share:.1%} of the change falls on colours")

    colorways = other_colorways(store, rack)
    others = store.rack(colorways.values(), recipe).features
    share = share_on_colors(grader, features, outfits, np.array(list(colorways)), others)
    print(f"Another colourway ({len(colorways)} items): {share:.1%}")

    studio = grader.logits(grader.encode(features), outfits)
    for name, retouch in (("Phone-like backdrops", on_backdrop), ("With dim light too", by_phone)):
        logits = grader.logits(grader.encode(retouched(store, rack, recipe, retouch)), outfits)
        print(f"{name} ({len(outfits)} outfits): Spearman {spearmanr(studio, logits)[0]:.3f}")


if __name__ == "__main__":
    typer.run(main)
