"""Endless training pictures: labelled photos, varied, and their items staged on other backdrops."""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from PIL import Image

from sartor.vision.cutout import SIDE
from scripts import backdrops, staging
from scripts.backdrops import to_bytes
from scripts.cutout.teacher import UNKNOWN

Picture = NDArray[np.uint8]
Sample = tuple[Picture, Picture]
"""Pixels (H, W, 3) and their label (H, W): 255 for item, 0 for backdrop, or UNKNOWN."""

HELD_OUT_EVERY = 16
FRAMES = ((224, 168), (224, 168), (192, 192), (192, 192), (168, 224))


@dataclass
class Shelf:
    """Labelled photos by kind, as `label` wrote them."""

    closet: list[Sample]
    studio: list[Sample]
    exact: list[Sample]

    @classmethod
    def read(cls, folder: Path, *, held_out: bool) -> "Shelf":
        def read_kind(kind: str) -> list[Sample]:
            paths = enumerate(sorted((folder / kind).glob("*.png")))
            chosen = [path for n, path in paths if (n % HELD_OUT_EVERY == 0) == held_out]
            pictures = [np.asarray(Image.open(path)) for path in chosen]
            samples = [(picture[..., :3].copy(), picture[..., 3].copy()) for picture in pictures]
            return [sample for sample in samples if _is_sound(sample[1])]

        return cls(read_kind("closet"), read_kind("studio"), read_kind("exact"))


class Sampler:
    def __init__(self, shelf: Shelf) -> None:
        self.shelf = shelf
        self.items = [
            [sample for sample in kind if _unknown_share(sample[1]) < 0.02]
            for kind in (shelf.closet, shelf.studio, shelf.exact)
        ]
        patches = (backdrops.bare_patch(pixels, label > 0) for pixels, label in shelf.closet)
        self.surfaces = [patch for patch in patches if len(patch) >= 36]

    def draw(self, rng: Generator) -> Sample:
        """One picture and its label, both SIDE pixels square."""
        kind = rng.choice(6, p=[0.22, 0.12, 0.03, 0.05, 0.42, 0.16])
        frame = FRAMES[rng.integers(len(FRAMES))]
        if kind == 0:
            pixels, label = _reframed(_pick(self.shelf.closet, rng), rng)
            return staging.relight(_hue_shifted(pixels, rng), rng), label
        if kind in (1, 2):
            return _reframed(_pick(self.shelf.studio if kind == 1 else self.shelf.exact, rng), rng)
        if kind == 3:
            return _reframed(_whitened_in_place(_pick(self.shelf.exact, rng), rng), rng)
        if kind == 4:
            return self._pasted(self._home(frame, rng), 0.12, rng)
        return self._pasted(backdrops.studio_backdrop(frame, rng), 0.4, rng)

    def _home(self, frame: tuple[int, int], rng: Generator) -> Picture:
        """One surface or, as in a room with furniture, pieces of several."""
        scene = self._surface(frame, rng)
        for _ in range(rng.choice(3, p=[0.5, 0.25, 0.25])):
            pieces = np.zeros(frame, np.uint8)
            for _ in range(rng.integers(1, 6)):
                box = (
                    rng.random(2) * frame[::-1],
                    rng.uniform(4, 170, 2),
                    rng.normal(0, rng.choice([3, 60])),
                )
                cv2.fillConvexPoly(pieces, cv2.boxPoints(box).astype(np.int32), 1)
            cv2.copyTo(self._surface(frame, rng), pieces, scene)
        return scene

    def _surface(self, frame: tuple[int, int], rng: Generator) -> Picture:
        chance = rng.random()
        if chance < 0.5:
            return backdrops.home_backdrop(frame, rng)
        if chance < 0.85:
            patch = self.surfaces[rng.integers(len(self.surfaces))]
        else:
            # The inside of a garment stands in for a bedspread, so that cloth alone is no item.
            pixels, label = _pick(self.shelf.closet, rng)
            patch = backdrops.bare_patch(pixels, label < 255)
        return backdrops.tiled_backdrop(_hue_shifted(patch, rng), frame, rng)

    def _pasted(self, backdrop: Picture, white_share: float, rng: Generator) -> Sample:
        pixels, label = _pick(self.items[rng.choice(3, p=[0.45, 0.35, 0.2])], rng)
        window = _around(label, 0.02)
        pixels, mask = pixels[window], label[window] == 255
        if rng.random() < white_share:
            pixels = _dyed(pixels, mask, _white(rng), rng)
        elif rng.random() < 0.2:
            pixels = _dyed(pixels, mask, backdrops.home_backdrop(mask.shape, rng), rng)
        if rng.random() < 0.2:
            pixels = _printed(pixels, rng)
        if rng.random() < 0.4:
            pixels = _trimmed(pixels, mask, rng)
        if rng.random() < 0.12:
            pixels, mask = _paired(pixels, mask, rng)
        pixels, mask = staging.paste(_hue_shifted(pixels, rng), mask, backdrop, rng)
        if rng.random() < 0.6:
            lit = staging.relight(pixels, rng) if rng.random() < 0.5 else pixels
            pixels = staging.through_camera(lit, rng)
        return _turned(_squared((pixels, mask * np.uint8(255))), rng)


def _pick(samples: list[Sample], rng: Generator) -> Sample:
    return samples[rng.integers(len(samples))]


def _unknown_share(label: Picture) -> float:
    item = np.count_nonzero(label == 255)
    return np.count_nonzero(label == UNKNOWN) / item if item > 150 else 1.0


def _is_sound(label: Picture) -> bool:
    """False where the teacher was unsure, or took a pale pattern for many small holes."""
    outlines, _ = cv2.findContours(label, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    return _unknown_share(label) < 0.12 and len(outlines) <= 14


def _around(label: Picture, margin: float) -> tuple[slice, slice]:
    left, top, width, height = cv2.boundingRect(label)
    pad = round(margin * max(width, height))
    return slice(max(0, top - pad), top + height + pad), slice(
        max(0, left - pad), left + width + pad
    )


def _reframed(sample: Sample, rng: Generator) -> Sample:
    """The photo tilted, and half the time closer to its item, as the network's second look is."""
    pixels, label = sample
    if rng.random() < 0.5:
        tilt = cv2.getRotationMatrix2D(
            np.array(label.shape[::-1]) / 2, rng.normal(0, 8), rng.uniform(0.9, 1.2)
        )
        pixels = cv2.warpAffine(pixels, tilt, label.shape[::-1], borderMode=cv2.BORDER_REPLICATE)
        label = cv2.warpAffine(
            label, tilt, label.shape[::-1], flags=cv2.INTER_NEAREST, borderMode=cv2.BORDER_REPLICATE
        )
    if rng.random() < 0.5 and label.any():
        window = _around(label, rng.uniform(0.0, 0.3))
        pixels, label = pixels[window], label[window]
    return _turned(_squared((pixels, label)), rng)


def _squared(sample: Sample) -> Sample:
    pixels, label = sample
    return (
        cv2.resize(pixels, (SIDE, SIDE), interpolation=cv2.INTER_AREA),
        cv2.resize(label, (SIDE, SIDE), interpolation=cv2.INTER_NEAREST_EXACT),
    )


def _turned(sample: Sample, rng: Generator) -> Sample:
    step, turns = rng.choice([1, -1]), rng.choice(4, p=[0.88, 0.05, 0.02, 0.05])
    pixels, label = (np.ascontiguousarray(np.rot90(a[:, ::step], turns)) for a in sample)
    return pixels, label


def _hue_shifted(pixels: Picture, rng: Generator) -> Picture:
    if rng.random() < 0.5:
        return pixels
    mix = np.eye(3)[rng.permutation(3)] + (1 / 3 - np.eye(3)) * rng.uniform(0, 0.5) * rng.integers(
        2
    )
    return np.asarray(cv2.transform(pixels, mix * rng.uniform(0.75, 1.25)))


def _white(rng: Generator) -> NDArray[np.float64]:
    return rng.uniform(222, 252) - np.array([0, 0.4, 1]) * rng.uniform(-4, 16) * rng.integers(2)


def _dyed(
    pixels: Picture, mask: NDArray[np.bool_], dye: NDArray[np.generic], rng: Generator
) -> Picture:
    """The item in another color or pattern, with its own folds and seams."""
    grey = cv2.cvtColor(staging.without_halo(pixels, mask), cv2.COLOR_RGB2GRAY).astype(np.float32)
    folds = grey - np.median(grey[mask])
    folds *= min(1.2, rng.uniform(2, 12) / (grey[mask].std() + 1))
    return to_bytes(dye + folds.clip(-60, 12)[..., None])


def _printed(pixels: Picture, rng: Generator) -> Picture:
    """The item with a print or a panel in other colors, which must not be taken for a hole."""
    height, width = (np.array(pixels.shape[:2]) * rng.uniform(0.15, 0.5, 2)).astype(int) + 2
    top, left = ((np.array(pixels.shape[:2]) - (height, width)) * rng.uniform(0.3, 0.7, 2)).astype(
        int
    )
    inked = backdrops.smooth_noise((height, width), rng.integers(3, 12), rng) > rng.uniform(
        -1.5, 0.5
    )
    printed = pixels.copy()
    printed[top : top + height, left : left + width][inked] = backdrops.home_backdrop(
        (height, width), rng
    )[inked]
    return printed


def _trimmed(pixels: Picture, mask: NDArray[np.bool_], rng: Generator) -> Picture:
    """The item in two tones, as with a white sole, a collar or the frame of sunglasses."""
    depth = cv2.distanceTransform(np.pad(mask, 1).astype(np.uint8), cv2.DIST_L2, 3)[1:-1, 1:-1]
    rim = depth < depth.max() * rng.uniform(0.1, 0.4)
    height = np.linspace(0, 1, len(mask))[:, None] + backdrops.smooth_noise(mask.shape, 3, rng) / 20
    end = (
        height > rng.uniform(0.55, 0.85) if rng.random() < 0.7 else height < rng.uniform(0.15, 0.4)
    )
    trim = (rim, end, rim & end)[rng.integers(3)]
    if rng.random() < 0.4:
        pixels = _dyed(pixels, mask, rng.permutation(rng.uniform((0, 0, 150), (80, 255, 255))), rng)
    dye = _white(rng) if rng.random() < 0.6 else rng.uniform(0, 255, 3)
    tones = pixels, _dyed(pixels, mask, dye, rng)
    body, edging = tones if rng.random() < 0.8 else tones[::-1]
    return np.where(trim[..., None], edging, body)


def _paired(pixels: Picture, mask: NDArray[np.bool_], rng: Generator) -> staging.Staged:
    """The item beside its mirror image, as shoes, gloves and earrings are shown."""
    gap = (0, 0), (0, round(mask.shape[1] * rng.uniform(0, 0.1)))
    pixels, mask = np.pad(pixels, (*gap, (0, 0)), mode="edge"), np.pad(mask, gap)
    return np.hstack([pixels, pixels[:, ::-1]]), np.hstack([mask, mask[:, ::-1]])


def _whitened_in_place(sample: Sample, rng: Generator) -> Sample:
    """A dark studio item made white, keeping the real backdrop and the real shadow around it."""
    pixels, label = sample
    mask = label == 255
    paper = staging.without_halo(pixels, ~mask)
    paper = to_bytes(paper + (np.median(pixels[:, 0], axis=0) - paper) * rng.uniform(0, 0.6))
    alpha = cv2.GaussianBlur(mask.astype(np.float32), (3, 3), 0.6)
    scene = cv2.blendLinear(_dyed(pixels, mask, _white(rng), rng), paper, alpha, 1 - alpha)
    return scene, label
