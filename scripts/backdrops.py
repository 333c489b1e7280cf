"""Backdrops like those of real photos: floors, bedspreads, walls, clutter and studio paper.

With `staging`, these make photos whose true mask is known, to train and to measure with.
"""

from collections.abc import Callable

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

Shape = tuple[int, int]
Field = NDArray[np.float32]


def home_backdrop(shape: Shape, rng: Generator) -> NDArray[np.uint8]:
    """A drawn floor, bedspread, wall or heap of clutter, (H, W, 3)."""
    pattern = _PATTERNS[rng.integers(len(_PATTERNS))]
    surface = pattern(shape, rng)
    if rng.random() < 0.3:
        # A second surface shows at one side, as where a bed ends or a wall meets the floor.
        beyond = _ramp(shape, rng) > rng.uniform(0.1, 0.45)
        surface[beyond] = _PATTERNS[rng.integers(len(_PATTERNS))](shape, rng)[beyond]
    folds = np.abs(smooth_noise(shape, rng.integers(2, 7), rng)) * rng.uniform(0, 0.25)
    grain = smooth_noise(shape, rng.integers(30, 120), rng) * rng.uniform(0, 0.07)
    return to_bytes(surface * (1.05 - folds + grain)[..., None])


def studio_backdrop(shape: Shape, rng: Generator) -> NDArray[np.uint8]:
    """Near-white paper (H, W, 3), flat or unevenly lit."""
    paper = rng.uniform(222, 258) + rng.normal(0, 3, 3) * rng.integers(2)
    light = smooth_noise(shape, 2, rng) * rng.uniform(0, 6) * rng.integers(2)
    return to_bytes(paper.astype(np.float32) + light[..., None])


def bare_patch(pixels: NDArray[np.uint8], mask: NDArray[np.bool_]) -> NDArray[np.uint8]:
    """The largest square of a photo that its item, and the item's shadow, leave free."""
    free = np.pad(cv2.erode((~mask).astype(np.uint8), np.ones((9, 9), np.uint8)), 1)
    room = cv2.distanceTransform(free, cv2.DIST_C, 3)[1:-1, 1:-1]
    row, column = np.unravel_index(room.argmax(), room.shape)
    reach = max(int(room.max()) - 1, 0)
    return pixels[row - reach : row + reach + 1, column - reach : column + reach + 1]


def tiled_backdrop(patch: NDArray[np.uint8], shape: Shape, rng: Generator) -> NDArray[np.uint8]:
    """A patch of a real surface, turned and mirrored until it fills (H, W, 3)."""
    scale = rng.uniform(0.25, 0.8) * max(shape) / max(len(patch), 50)
    turn = cv2.getRotationMatrix2D(
        rng.uniform(0, len(patch), 2).tolist(), rng.uniform(0, 360), scale
    )
    return np.asarray(cv2.warpAffine(patch, turn, shape[::-1], borderMode=cv2.BORDER_REFLECT))


def smooth_noise(shape: Shape, cells: int | np.integer, rng: Generator) -> Field:
    """Noise (H, W) of about unit spread that changes `cells` times across the frame."""
    grid = rng.standard_normal((cells, cells), dtype=np.float32)
    return np.asarray(cv2.resize(grid, shape[::-1], interpolation=cv2.INTER_CUBIC))


def to_bytes(values: NDArray[np.number]) -> NDArray[np.uint8]:
    """Rounds and clips to 0..255."""
    return np.asarray(np.clip(values + 0.5, 0, 255), np.uint8)


def _colors(count: int, rng: Generator) -> Field:
    """Colors (count, 3) that are as often muted and related as loud and unrelated."""
    colors = rng.uniform(0, 255, (count, 3))
    grey = colors.mean(axis=1, keepdims=True)
    colors = grey + (colors - grey) * rng.uniform(0.1, 1.2) + rng.uniform(-50, 80)
    related = colors[0] + (colors - colors[0]) * rng.uniform(0.15, 1.5)
    return np.asarray(related.clip(0, 255), np.float32)


def _ramp(shape: Shape, rng: Generator, angle: float | None = None) -> Field:
    """Distance (H, W) from the centre along one direction, in frame lengths."""
    angle = _angle(rng) if angle is None else angle
    rows, columns = ((np.arange(side) - side / 2) / max(shape) for side in shape)
    return np.asarray(np.add.outer(rows * np.sin(angle), columns * np.cos(angle)), np.float32)


def _angle(rng: Generator) -> float:
    return float(rng.integers(4) * np.pi / 2 + rng.normal(0, rng.choice([0, 0.05, 0.6])))


def _bands(shape: Shape, rng: Generator, angle: float, count: float) -> Field:
    """Position (H, W) among `count` bands, which waver as on cloth that does not lie flat."""
    waver = smooth_noise(shape, 4, rng) * rng.choice([0, 0.004, 0.02]).astype(np.float32)
    return np.asarray((_ramp(shape, rng, angle) + waver + 2) * np.float32(count))


def _plain(shape: Shape, rng: Generator) -> Field:
    near, far = _colors(2, rng)
    return np.asarray(near + (far - near) * _ramp(shape, rng)[..., None] * rng.random())


def _stripes(shape: Shape, rng: Generator) -> Field:
    colors = _colors(int(rng.integers(2, 6)), rng)
    bands = _bands(shape, rng, _angle(rng), rng.uniform(5, 45)).astype(np.intp)
    return colors.take(bands, axis=0, mode="wrap")


def _checks(shape: Shape, rng: Generator) -> Field:
    colors, angle, count = _colors(int(rng.integers(2, 5)), rng), _angle(rng), rng.uniform(4, 30)
    warp, weft = (_bands(shape, rng, angle + turn, count) for turn in (0, np.pi / 2))
    across, along = warp.astype(np.intp), weft.astype(np.intp)
    style = rng.integers(3)
    if style == 0:  # Plaid.
        return np.asarray((colors[across % len(colors)] + colors[along % len(colors)]) / 2)
    if style == 1:  # Tiles and their grout.
        grout = np.minimum(warp - across, weft - along) < 0.1
        return np.asarray(colors[grout.astype(np.intp)], np.float32)
    return colors.take(across + along, axis=0, mode="wrap")


def _planks(shape: Shape, rng: Generator) -> Field:
    wood = np.array([1, rng.uniform(0.6, 0.9), rng.uniform(0.3, 0.7)]) * rng.uniform(70, 230)
    bands = _bands(shape, rng, _angle(rng), rng.uniform(3, 14))
    plank = bands.astype(np.intp)
    tone = (
        rng.normal(1, 0.1, 64)[plank % 64]
        + rng.normal(0, 0.05, 999)[(bands * 14).astype(int) % 999]
    )
    tone[bands - plank < 0.06] *= 0.6
    return np.asarray(tone[..., None] * wood, np.float32)


def _blotches(shape: Shape, rng: Generator) -> Field:
    colors, cells = _colors(int(rng.integers(2, 7)), rng), rng.integers(5, 40)
    if rng.random() < 0.4:
        grid = _colors(int(cells**2), rng).reshape(cells, cells, 3)
        blend = int(rng.choice([cv2.INTER_NEAREST, cv2.INTER_CUBIC]))
        return np.asarray(cv2.resize(grid, shape[::-1], interpolation=blend))
    level = smooth_noise(shape, cells, rng) + 0.3 * smooth_noise(shape, 3 * cells, rng)
    return colors.take((level * 1.2 + 9).astype(np.intp), axis=0, mode="wrap")


def _clutter(shape: Shape, rng: Generator) -> Field:
    surface = np.ascontiguousarray((_plain, _stripes, _planks)[rng.integers(3)](shape, rng))
    colors = _colors(int(rng.choice([3, 6, 60])), rng).tolist()
    largest = rng.uniform(0.04, 0.2) * max(shape)
    for _ in range(int(rng.uniform(2, 9) * max(shape) / largest)):
        color, kind = colors[rng.integers(len(colors))], rng.integers(4)
        x, y = (rng.random(2) * shape[::-1]).astype(int).tolist()
        wide, high = (rng.uniform(0.2 * largest, largest, 2).astype(int) + 1).tolist()
        if kind == 0:
            cv2.ellipse(surface, (x, y), (wide, high), rng.uniform(0, 180), 0, 360, color, -1)
        elif kind == 1:
            cv2.rectangle(surface, (x - wide, y - high), (x + wide, y + high), color, -1)
        elif kind == 2:
            cv2.circle(surface, (x, y), wide // 2, color, -1)
        else:
            end = rng.normal((x, y), (2 * wide, 2 * high)).astype(int).tolist()
            cv2.line(surface, (x, y), end, color, int(rng.integers(1, 5)))
    return surface


_PATTERNS: tuple[Callable[[Shape, Generator], Field], ...] = (
    _plain,
    _stripes,
    _checks,
    _planks,
    _blotches,
    _clutter,
    _clutter,
)
