"""Made-up outfits with a known rule, and small models that have learned it."""

from dataclasses import replace
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from sartor.features import Features, Rack, pad_outfits
from sartor.graders.baseline import BaselineLayout
from sartor.graders.loading import load_model
from sartor.graders.paper import PaperLayout
from sartor.outfit import PARTS, Item, Part
from sartor.training.corpus import Corpus
from sartor.training.fitting import Schedule
from sartor.training.pairwise import fit_pairwise
from sartor.training.paper import fit_slotted
from sartor.vision.recipes import edges_recipe

EMBEDDING = 6
LAYOUT = PaperLayout(EMBEDDING, colors=4, shape=4, width=16, hidden=32, embedding_dropout=0)
LAYOUTS = {
    "paper": LAYOUT,
    "colors": replace(LAYOUT, shape=0),
    "baseline": BaselineLayout(EMBEDDING, hidden=64, dropout=0),
}
SCHEDULE = Schedule(rate=1e-2, weight_decay=0, batch=256, epochs=5, patience=5)

_WORN = [Part.UPPER, Part.LOWER, Part.FEET, Part.ACCESSORY, Part.ACCESSORY]


@cache
def corpus():
    """An outfit's items share one of three hues and one of two cuts. None is `outer` or `full`."""
    rng = np.random.default_rng(0)
    items, palettes, shapes, outfits = [], [], [], []
    for _ in range(400):
        hue, cut, worn = rng.integers(3), rng.integers(2), _WORN[: rng.integers(3, 6)]
        outfits.append(range(len(items), len(items) + len(worn)))
        for part in worn:
            name = str(len(items))
            items.append(Item(name, part, (), photo=name))
            colors = 0.6 * np.eye(3)[hue] + 0.4 * rng.random((3, 3))
            palettes.append(np.column_stack([colors, [0.6, 0.3, 0.1]]))
            shapes.append(np.eye(EMBEDDING)[cut] + 0.3 * rng.random(EMBEDDING))
    parts = np.array([PARTS.index(item.part) for item in items])
    features = Features(parts, np.float32(palettes), np.float32(shapes))
    outfits = pad_outfits(outfits)
    return Corpus(Rack(tuple(items), features), edges_recipe(), outfits[:300], outfits[300:])


@cache
def model(name="paper"):
    """A trained grader and its validation."""
    with TemporaryDirectory() as folder:
        if name == "pairwise":
            validation = fit_pairwise(corpus(), Path(folder))
        else:
            validation = fit_slotted(corpus(), Path(folder), LAYOUTS[name], schedule=SCHEDULE)
        return load_model(folder), validation
