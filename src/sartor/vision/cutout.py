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


_SMALL_ITEM = 0.3
"""An item whose surroundings take less of the frame than this gets a second, closer look."""
_SPECK = 0.08
"""A piece smaller than this share of the largest is not the other shoe, but a mistake."""
_SURE = 2.0
"""The size of logit, a chance of 88%, from which the network is taken to have decided."""
_LOOK_AGAIN_FROM = 0.05
_DOUBTFUL_FROM = 0.2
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
    small = mask[window].size < _SMALL_ITEM * mask.size
    if mask.any() and (small or _doubt(logits, mask) > _LOOK_AGAIN_FROM):
        # Closer, and in a mirror, so that the second look makes other mistakes than the first.
        closer = _logits(photo.pixels[window][:, ::-1])[:, ::-1]
        logits[window] = 0.3 * logits[window] + 0.7 * closer
        mask = _without_specks(logits > 0)

    mask &= visible
    if np.count_nonzero(mask) < _LEAST_ITEM * mask.size:
        return Cutout(visible, doubtful=True)
    return Cutout(mask, doubtful=_doubt(logits, mask) > _DOUBTFUL_FROM)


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
    # Pieces that nearly touch count as one, or a chain would lose its links one by one.
    reach = max(mask.shape) // 32 + 1
    joined = cv2.dilate(mask.view(np.uint8), np.ones((reach, reach), np.uint8))
    outlines, _ = cv2.findContours(joined, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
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


def _doubt(logits: NDArray[np.float32], mask: NDArray[np.bool_]) -> float:
    """The undecided area, less the thin band along every outline, as a share of the item's."""
    unsure = (np.abs(logits) < _SURE).view(np.uint8)
    width = 2 * round(max(logits.shape) / SIDE / 2) + 1
    undecided = cv2.countNonZero(cv2.erode(unsure, np.ones((width, width), np.uint8)))
    return undecided / int(np.count_nonzero(mask))


@cache
def _session() -> "InferenceSession":
    return open_session(WEIGHTS)
