"""The features of a catalogue's items after a change to their photos."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from sartor import Catalog
from sartor.features import Features, Rack, Recipe
from sartor.vision.cutout import cut_out
from sartor.vision.photo import load_photo
from sartor.vision.sight import see_many
from scripts.staging import phone_photo

Retouch = Callable[[np.ndarray, np.ndarray, np.random.Generator], np.ndarray]
"""From pixels and their mask to a new photo."""


def by_phone(pixels: np.ndarray, mask: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    return phone_photo(pixels, mask, rng)[0]


def retouched(
    catalog: Catalog, rack: Rack, recipe: Recipe, retouch: Retouch, *, seed: int = 0
) -> Features:
    """Each changed photo is cut out and seen afresh. Parts stay as they were."""
    rng = np.random.default_rng(seed)
    photos = (load_photo(catalog.photo_path(item)) for item in rack.items)
    changed = (retouch(photo.pixels, cut_out(photo).mask, rng) for photo in photos)
    sights = list(see_many(changed, recipe))
    return replace(
        rack.features,
        palettes=np.stack([sight.palette for sight in sights]),
        shapes=np.stack([sight.shape for sight in sights]),
    )
