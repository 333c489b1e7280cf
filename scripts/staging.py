"""Stages a masked item on another backdrop, as if it had been photographed there."""

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from scripts.backdrops import home_backdrop, smooth_noise, to_bytes

Staged = tuple[NDArray[np.uint8], NDArray[np.bool_]]


def phone_photo(
    pixels: NDArray[np.uint8],
    mask: NDArray[np.bool_],
    rng: Generator,
    backdrop: NDArray[np.uint8] | None = None,
) -> Staged:
    """The item as a phone would show it at home: pixels (H, W, 3) and their true mask (H, W).

    It lies askew on `backdrop`, or on a drawn one, under uneven and tinted light, and the picture
    has a camera's noise and JPEG's artefacts.
    """
    backdrop = home_backdrop((400, 300), rng) if backdrop is None else backdrop
    scene, placed = paste(pixels, mask, backdrop, rng)
    return through_camera(relight(scene, rng), rng), placed


def paste(
    pixels: NDArray[np.uint8], mask: NDArray[np.bool_], backdrop: NDArray[np.uint8], rng: Generator
) -> Staged:
    """The item on `backdrop` at a random size, place and tilt, usually with a shadow."""
    left, top, width, height = cv2.boundingRect(mask.astype(np.uint8))
    window = slice(top, top + height), slice(left, left + width)
    item = np.dstack([without_halo(pixels[window], mask[window]), mask[window] * np.uint8(255)])

    frame, size = backdrop.shape[1::-1], np.array([width, height])
    size = np.maximum(size * (frame / size).min() * rng.uniform(0.55, 0.98), 1)
    scaled = cv2.resize(item, size.astype(int).tolist(), interpolation=cv2.INTER_AREA)
    move = cv2.getRotationMatrix2D((size / 2).tolist(), rng.normal(0, 6), 1)
    move[:, 2] += (frame - size) * rng.uniform(0.2, 0.8, 2)
    colors = cv2.warpAffine(scaled[..., :3], move, frame, borderMode=cv2.BORDER_REPLICATE)
    alpha = cv2.warpAffine(scaled[..., 3], move, frame).astype(np.float32)
    alpha /= 255

    lit = to_bytes(backdrop * (1 - _shadow(alpha, rng))[..., None])
    return np.asarray(cv2.blendLinear(colors, lit, alpha, 1 - alpha)), alpha > 0.5


def without_halo(pixels: NDArray[np.uint8], mask: NDArray[np.bool_]) -> NDArray[np.uint8]:
    """Pixels whose rim, where the old backdrop is mixed in, has the item's own colors instead."""
    core = cv2.erode(mask.astype(np.uint8), np.ones((3, 3), np.uint8)).astype(np.float32)
    weight = cv2.blur(core, (7, 7))
    rim = (core == 0) & (weight > 0.01)
    clean = pixels.copy()
    clean[rim] = to_bytes(cv2.blur(pixels * core[..., None], (7, 7))[rim] / weight[rim, None])
    return clean


def relight(pixels: NDArray[np.uint8], rng: Generator) -> NDArray[np.uint8]:
    """The scene under a room's light: uneven, a little dim, and warm or cool."""
    height, width = pixels.shape[:2]
    light = rng.uniform(0.8, 1.08) + smooth_noise((height, width), 3, rng) * rng.uniform(0, 0.08)
    tint = 1 + rng.normal(0.01, 0.035) * np.array([1, 0, -1], np.float32)
    return to_bytes(pixels * light[..., None] * tint)


def through_camera(pixels: NDArray[np.uint8], rng: Generator) -> NDArray[np.uint8]:
    """The scene slightly out of focus, noisy and compressed."""
    soft = cv2.GaussianBlur(pixels, (3, 3), rng.uniform(0.2, 0.7))
    noise = rng.standard_normal((*pixels.shape[:2], 1), dtype=np.float32) * rng.uniform(0, 3)
    quality = [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(65, 96))]
    _, jpeg = cv2.imencode(".jpg", to_bytes(soft + noise)[..., ::-1], quality)
    return np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR_RGB))


def _shadow(alpha: NDArray[np.float32], rng: Generator) -> NDArray[np.float32]:
    side = max(alpha.shape)
    offset = np.column_stack([np.eye(2), rng.normal(0, 0.012 * side, 2)])
    cast = cv2.warpAffine(alpha, offset, alpha.shape[::-1])
    soft = cv2.GaussianBlur(cast, (0, 0), rng.uniform(0.004, 0.02) * side)
    return np.asarray(soft * max(0.0, rng.uniform(-0.2, 0.45)), np.float32)
