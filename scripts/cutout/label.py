"""Step 1: label the training photos. Usage: python -m scripts.cutout.label WORK

Writes WORK/labels/<kind>/<id>.png: the photo, with its label in the alpha channel. Only the
closet's train split and the items of MANGO's train outfits are read.
"""

import sys
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from scripts.cutout.studio import contrast_mask, item_window, with_straps_and_gaps
from scripts.cutout.teacher import (
    Patches,
    centre_prior,
    fit_probe,
    item_chances,
    outline,
    patch_features,
)
from scripts.photos import closet_photos, mango_photos

MANGO_ITEMS_PER_PART = 450
CLOSET_SIDE = 288


@dataclass
class Lesson:
    """A photo that the teacher labels, inside a window of it."""

    name: str
    pixels: NDArray[np.uint8]
    window: tuple[slice, slice]
    patches: Patches


def main(work: Path) -> None:
    closet = [_closet_lesson(item.path, work) for item in closet_photos("train")]
    chances = [centre_prior(lesson.patches) for lesson in closet]
    for _ in range(2):
        probe = fit_probe([lesson.patches for lesson in closet], chances)
        chances = [item_chances(probe, lesson.patches) for lesson in closet]
    # Outlines that sit on real edges teach the probe where an item ends, better than it knew.
    taught = [(a, outline(a.pixels, b)) for a, b in zip(closet[::2], chances[::2], strict=True)]

    studio = []
    for index, path in enumerate(_mango_sample()):
        pixels = np.asarray(Image.open(path).convert("RGB"))
        mask = contrast_mask(pixels)
        if mask is None:
            studio.append(_lesson(path.stem, pixels, item_window(pixels), 320, work))
            continue
        label = mask.astype(np.uint8) * 255
        _save(work / "labels" / "exact", path.stem, pixels, label)
        if index % 10 < 2:  # A fifth of them is enough to show the probe what a studio looks like.
            lesson = _lesson(path.stem, pixels, item_window(pixels), 320, work)
            taught.append((lesson, label[lesson.window]))

    probe = fit_probe(
        [lesson.patches for lesson, _ in taught],
        [_per_patch(label, lesson.patches) for lesson, label in taught],
    )
    for kind, lessons in (("closet", closet), ("studio", studio)):
        for lesson in lessons:
            label = np.zeros(lesson.pixels.shape[:2], np.uint8)
            seen = np.ascontiguousarray(lesson.pixels[lesson.window])
            label[lesson.window] = outline(seen, item_chances(probe, lesson.patches))
            if kind == "studio":
                label = with_straps_and_gaps(lesson.pixels, label)
            _save(work / "labels" / kind, lesson.name, lesson.pixels, label)


def _mango_sample() -> list[Path]:
    """As many items of each part, so that shoes and jewellery are not swamped by tops."""
    items = mango_photos("train")
    seen: Counter[str] = Counter()
    paths = []
    for index in np.random.RandomState(0).permutation(len(items)):
        seen[items[index].part] += 1
        if seen[items[index].part] <= MANGO_ITEMS_PER_PART:
            paths.append(items[index].path)
    return paths


def _closet_lesson(path: Path, work: Path) -> Lesson:
    image = Image.open(path).convert("RGB")
    lesson = _lesson(path.stem, np.asarray(image), (slice(None), slice(None)), 720, work)
    image.thumbnail((CLOSET_SIDE, CLOSET_SIDE))
    lesson.pixels = np.asarray(image)
    return lesson


def _lesson(
    name: str, pixels: NDArray[np.uint8], window: tuple[slice, slice], patches: int, work: Path
) -> Lesson:
    cached = work / "features" / f"{name}.npy"
    if not cached.exists():
        cached.parent.mkdir(parents=True, exist_ok=True)
        np.save(cached, patch_features(pixels[window], patches))
    return Lesson(name, pixels, window, np.load(cached))


def _per_patch(label: NDArray[np.uint8], patches: Patches) -> NDArray[np.float32]:
    share = cv2.resize(label, patches.shape[1::-1], interpolation=cv2.INTER_AREA)
    return share.astype(np.float32) / 255


def _save(folder: Path, name: str, pixels: NDArray[np.uint8], label: NDArray[np.uint8]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    Image.fromarray(np.dstack([pixels, label])).save(folder / f"{name}.png", compress_level=1)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
