"""Separates the item from its backdrop with a small network that the project trains and ships."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import cv2
import numpy as np
from numpy.typing import NDArray

from sartor.vision.photo import Photo, opaque
from sartor.vision.runtime import open_session

if TYPE_CHECKING:
    from onnxruntime import InferenceSession

WEIGHTS = Path(__file__).parent / "weights" / "cutout.onnx"
SIDE = 160

# Differences of a few grey levels are stretched about fivefold, and large ones hardly at all.
_STRETCH = np.round(28 * np.tanh((np.arange(256) - 128) / 7)).astype(np.int16)


_CLOSER_BELOW = 0.3
"""An item whose surroundings take less of the frame than this gets a second, closer look."""
_SPECK = 0.08
"""A piece smaller than this share of the largest is not the other shoe, but a mistake."""
_SURE = 2.0
"""The size of logit, a chance of 88%, from which the network is taken to have decided."""
_DOUBTFUL_FROM = 0.25
_LEAST_ITEM = 0.001
_TRIMMED_CORNERS = 0.98


@dataclass(frozen=True, slots=True, eq=False)
class Cutout:
    """Where the item is in its photo."""

    mask: NDArray[np.bool_]
    """(H, W), never empty: the whole frame when no item was found."""
    doubtful: bool


def cut_out(photo: Photo) -> Cutout:
    """The item's mask: the photo's own alpha if that cuts something out, or else the network's."""
    visible = np.ones(photo.pixels.shape[:2], bool) if photo.alpha is None else opaque(photo.alpha)
    # The rounded corners of a screenshot are transparent, but cut nothing out.
    if np.count_nonzero(visible) < _TRIMMED_CORNERS * visible.size:
        return Cutout(visible, doubtful=False)

    logits = _logits(photo.pixels)
    mask = _without_specks(logits > 0)
    window = _surroundings(mask)
    if 0 < mask[window].size < _CLOSER_BELOW * mask.size:
        logits[window] = _logits(photo.pixels[window])
        mask[window] = _without_specks(logits[window] > 0)

    mask &= visible
    area = int(np.count_nonzero(mask))
    if area < _LEAST_ITEM * mask.size:
        return Cutout(visible, doubtful=True)
    return Cutout(mask, doubtful=_undecided(logits) > _DOUBTFUL_FROM * area)


def network_input(pixels: NDArray[np.uint8]) -> NDArray[np.float32]:
    """A photo as the network sees it: (3, SIDE, SIDE), with faint edges made strong.

    The outline of a white shirt on white paper is a step of three or four grey levels, which
    pretrained filters and 8-bit arithmetic would both lose.
    """
    small = cv2.resize(pixels, (SIDE, SIDE), interpolation=cv2.INTER_AREA)
    detail = cv2.addWeighted(small, 1, cv2.blur(small, (13, 13)), -1, 128)
    return np.ascontiguousarray((small + cv2.LUT(detail, _STRETCH)).transpose(2, 0, 1), np.float32)


def _logits(pixels: NDArray[np.uint8]) -> NDArray[np.float32]:
    """The network's opinion (H, W) of each pixel, above zero for the item."""
    (logits,) = _session().run(None, {"pixels": network_input(pixels)[None]})
    return np.asarray(cv2.resize(logits[0, 0], pixels.shape[1::-1]), np.float32)


def _without_specks(mask: NDArray[np.bool_]) -> NDArray[np.bool_]:
    outlines, _ = cv2.findContours(mask.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    areas = [cv2.contourArea(outline) for outline in outlines]
    least = _SPECK * max(areas, default=0)
    specks = [outline for outline, area in zip(outlines, areas, strict=True) if area < least]
    return cv2.drawContours(mask.astype(np.uint8), specks, -1, 0, cv2.FILLED) > 0


def _surroundings(mask: NDArray[np.bool_]) -> tuple[slice, slice]:
    """The rows and columns of the item, with a margin for what the first look missed."""
    left, top, width, height = cv2.boundingRect(mask.view(np.uint8))
    margin = max(width, height) // 6
    return slice(max(0, top - margin), top + height + margin), slice(
        max(0, left - margin), left + width + margin
    )


def _undecided(logits: NDArray[np.float32]) -> int:
    """The pixels that the network is unsure of, apart from the thin band that every outline has."""
    unsure = (np.abs(logits) < _SURE).view(np.uint8)
    width = 2 * round(max(logits.shape) / SIDE / 2) + 1
    return cv2.countNonZero(cv2.erode(unsure, np.ones((width, width), np.uint8)))


@cache
def _session() -> "InferenceSession":
    return open_session(WEIGHTS)
