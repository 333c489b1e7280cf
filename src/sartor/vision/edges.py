"""The paper's edge image: an item's shape and texture, without its colors."""

import cv2
import numpy as np
from numpy.typing import NDArray

# The paper gives neither the filter, the thresholds nor the weights of the sum: these are ours.
_FILTER = np.array([[-1, -1, -1], [-1, 8, -1], [-1, -1, -1]], np.float32)
CANNY_THRESHOLDS = (100, 200)


def edge_image(
    pixels: NDArray[np.uint8], *, thresholds: tuple[int, int] = CANNY_THRESHOLDS
) -> NDArray[np.uint8]:
    """Dark lines on white (H, W): 255 - clip(Canny map + filter response, 0, 255)."""
    grey = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)
    response = cv2.filter2D(grey, cv2.CV_16S, _FILTER)
    return np.asarray(255 - np.clip(cv2.Canny(grey, *thresholds) + response, 0, 255), np.uint8)
