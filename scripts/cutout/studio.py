"""Masks for studio photos whose item stands well clear of the backdrop."""

import cv2
import numpy as np
from numpy.typing import NDArray

Mask = NDArray[np.bool_]

# Distances are in CIELAB units from the backdrop's own color at that pixel.
CLEARLY_ITEM = 15.0
SAME_AS_BACKDROP = 3.5


def contrast_mask(pixels: NDArray[np.uint8]) -> Mask | None:
    """The item's mask (H, W), or None when it would depend on where the threshold is put."""
    distance = _distance_from_backdrop(pixels)
    clear = distance[distance > CLEARLY_ITEM]
    if clear.size < 400 or np.median(clear) < 45:
        return None
    threshold = min(0.55 * float(np.median(clear)), 42.0)
    mask = _fill_prints(distance > threshold, distance)
    rim = cv2.dilate(mask.astype(np.uint8), np.ones((5, 5), np.uint8)).astype(bool)
    # A shadow is faint and smooth; a pale part of the item is faint and has edges of its own.
    rough = np.abs(distance - cv2.GaussianBlur(distance, (0, 0), 1.0)) > 1.2
    left_behind = rough & ~cv2.dilate(rim.astype(np.uint8), np.ones((3, 3), np.uint8)).astype(bool)
    undecided = (distance > 0.55 * threshold) & ~rim
    if left_behind.sum() > 0.012 * mask.sum() or undecided.sum() > 0.15 * mask.sum():
        return None
    return mask


def with_straps_and_gaps(pixels: NDArray[np.uint8], label: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """The teacher's label, with the straps, chains and gaps that are finer than its patches."""
    distance = _distance_from_backdrop(pixels)
    item = label == 255
    if not item.any():
        return label
    finer = label.copy()
    contrast = float(np.percentile(distance[item], 60))
    if contrast > 18:
        smooth = np.abs(distance - cv2.GaussianBlur(distance, (0, 0), 1.5)) < 2
        bare = cv2.morphologyEx(
            ((distance < 5) & smooth).astype(np.uint8), cv2.MORPH_OPEN, _disc(3)
        )
        _, regions, stats, _ = cv2.connectedComponentsWithStats(bare)
        wide = (bare > 0) & (stats[regions, cv2.CC_STAT_AREA] > 40)
        beside = cv2.dilate(wide.astype(np.uint8), _disc(9)) > 0
        # Far inside the teacher's outline, the backdrop's color is a pale print, not a gap.
        shallow = cv2.erode(label, _disc(23)) == 0
        finer[beside & shallow & (distance < min(0.3 * contrast, 16))] = 0
    ridge = cv2.morphologyEx(distance, cv2.MORPH_TOPHAT, _disc(9))
    body = cv2.morphologyEx(finer, cv2.MORPH_OPEN, _disc(11))
    # The shadow along a hem is a ridge too, so only ridges away from the item's body count.
    apart = cv2.dilate(body, _disc(7)) == 0
    finer[apart & (ridge > max(9, 0.3 * contrast))] = 255
    return finer


def _disc(width: int) -> NDArray[np.uint8]:
    return cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (width, width))


def item_window(pixels: NDArray[np.uint8]) -> tuple[slice, slice]:
    """Rows and columns around all that has an edge, so that the teacher sees small items large."""
    edges = cv2.Canny(cv2.GaussianBlur(pixels, (0, 0), 1.0), 6, 18)[4:-4, 4:-4]
    left, top, width, height = cv2.boundingRect(edges)
    if min(width, height) < 12:
        return slice(None), slice(None)
    margin = 12 + max(width, height) // 8
    return (
        slice(max(0, top + 4 - margin), top + 4 + height + margin),
        slice(max(0, left + 4 - margin), left + 4 + width + margin),
    )


def _distance_from_backdrop(pixels: NDArray[np.uint8]) -> NDArray[np.float32]:
    lab = cv2.cvtColor(pixels.astype(np.float32) / 255, cv2.COLOR_RGB2Lab)
    small = cv2.resize(lab, None, fx=0.25, fy=0.25, interpolation=cv2.INTER_AREA)
    margin = np.median(np.concatenate([small[:, 0], small[:, -1]]), axis=0)
    bare = (np.linalg.norm(small - margin, axis=2) < 12).astype(np.float32)
    bare = cv2.erode(bare, np.ones((5, 5), np.uint8))[..., None]
    total = cv2.GaussianBlur(small * bare, (0, 0), 6) + 1e-4 * margin
    weight = cv2.GaussianBlur(bare, (0, 0), 6)[..., None] + 1e-4
    backdrop = cv2.resize(total / weight, pixels.shape[1::-1])
    distance: NDArray[np.float32] = np.linalg.norm(lab - backdrop, axis=2).astype(np.float32)
    return distance


def _fill_prints(mask: Mask, distance: NDArray[np.float32]) -> Mask:
    """Fills the holes that are pale prints, and keeps those through which the backdrop shows."""
    count, holes, stats, _ = cv2.connectedComponentsWithStats(
        (~mask).astype(np.uint8), connectivity=4
    )
    area = stats[:, cv2.CC_STAT_AREA]
    like_backdrop = np.bincount(holes[distance < SAME_AS_BACKDROP], minlength=count) / area.clip(1)
    gap = (area > 60) & (like_backdrop > 0.12)
    gap[np.concatenate([holes[0], holes[-1], holes[:, 0], holes[:, -1]])] = True
    filled: Mask = mask | ~gap[holes]
    return filled
