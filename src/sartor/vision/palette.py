"""An item's three dominant colors, by k-means in RGB over the pixels of its mask."""

import cv2
import numpy as np
from numpy.typing import NDArray

from sartor.features import Floats

CENTROIDS = 3

_SAMPLES = 2048
_GOLDEN_RATIO = (5**0.5 - 1) / 2
_UNTIL = (cv2.TERM_CRITERIA_MAX_ITER | cv2.TERM_CRITERIA_EPS, 30, 0.2)


def find_palette(pixels: NDArray[np.uint8], mask: NDArray[np.bool_]) -> Floats:
    """Centroids (3, 4), largest first, each as sRGB in [0, 1] and its share of the item.

    Nothing is random: k-means starts from one cluster and adds the others one at a time, each by
    the best split of a cluster. An item of fewer colors repeats one, with a share of zero.
    """
    colors = _sample(pixels, mask)
    labels, centroids = np.zeros(len(colors), np.int32), colors.mean(axis=0, keepdims=True)
    for count in range(1, CENTROIDS):
        splits = [fit for cluster in range(count) if (fit := _split(colors, labels, cluster))]
        if not splits:
            break
        _, labels, centroids = min(splits, key=lambda fit: fit[0])
    shares = np.bincount(labels, minlength=CENTROIDS) / len(colors)
    palette = np.column_stack([np.resize(centroids, (CENTROIDS, 3)).clip(0, 255) / 255, shares])
    return palette[np.argsort(-shares, kind="stable")].astype(np.float32)


def _split(
    colors: Floats, labels: NDArray[np.int32], cluster: int
) -> tuple[float, NDArray[np.int32], Floats] | None:
    """K-means after cutting a cluster across its longest axis: inertia, labels and centroids."""
    members = np.flatnonzero(labels == cluster)
    offsets = colors.take(members, axis=0)
    offsets -= np.ones(len(members), np.float32) @ offsets / len(members)
    spreads, axes = np.linalg.eigh(offsets.T @ offsets)
    if spreads[-1] < 0.5:
        return None
    count, start = int(labels.max()) + 2, labels.copy()
    start[members[offsets @ axes[:, -1] > 0]] = count - 1
    # Given labels that are not one column, OpenCV hands them back unchanged.
    inertia, found, centroids = cv2.kmeans(
        colors, count, start[:, None], _UNTIL, 1, cv2.KMEANS_USE_INITIAL_LABELS
    )
    return inertia, np.asarray(found, np.int32).ravel(), np.asarray(centroids, np.float32)


def _sample(pixels: NDArray[np.uint8], mask: NDArray[np.bool_]) -> Floats:
    """Colors (_SAMPLES, 3) from all over the item."""
    # The rim is mixed with the backdrop. It is left out unless the item is little else, as a chain.
    core = cv2.erode(mask.astype(np.uint8), np.ones((3, 3), np.uint8)) > 0
    places = np.flatnonzero(core if 4 * np.count_nonzero(core) > np.count_nonzero(mask) else mask)
    # Steps of the golden ratio cover the item evenly, and never fall in step with its stripes.
    steps = np.arange(_SAMPLES) * _GOLDEN_RATIO
    chosen = places[((steps - np.floor(steps)) * len(places)).astype(np.intp)]
    return np.asarray(pixels.reshape(-1, 3).take(chosen, axis=0), np.float32)
