"""Crops and centres an item on white, so that backdrop and framing do not reach a grader."""

import cv2
import numpy as np
from numpy.typing import NDArray

_FILL = 0.94
"""The share of the square's side that the item's longer side takes."""


def frame(
    pixels: NDArray[np.uint8], mask: NDArray[np.bool_], size: int
) -> tuple[NDArray[np.uint8], NDArray[np.bool_]]:
    """The item alone, in proportion, on a white square: pixels (size, size, 3) and their mask."""
    framed = np.full((size, size, 4), (255, 255, 255, 0), np.uint8)
    coverage = mask * np.uint8(255)
    left, top, width, height = cv2.boundingRect(coverage)
    if width:
        window = slice(top, top + height), slice(left, left + width)
        item = np.full((height, width, 4), (255, 255, 255, 0), np.uint8)
        cv2.copyTo(cv2.cvtColor(pixels[window], cv2.COLOR_RGB2RGBA), coverage[window], item)
        scale = _FILL * size / max(width, height)
        width, height = max(1, round(width * scale)), max(1, round(height * scale))
        left, top = (size - width) // 2, (size - height) // 2
        blend = cv2.INTER_AREA if scale < 1 else cv2.INTER_LINEAR
        framed[top : top + height, left : left + width] = cv2.resize(
            item, (width, height), interpolation=blend
        )
    return np.asarray(cv2.cvtColor(framed, cv2.COLOR_RGBA2RGB)), framed[..., 3] > 127
