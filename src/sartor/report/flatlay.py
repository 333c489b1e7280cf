"""Where an outfit's items lie in its picture, and the threads that join pairs of them."""

import math
from dataclasses import dataclass

from sartor.outfit import Explanation, Pair, Part
from sartor.report.reading import notable_pairs

SIDE = 640
_MARGIN = 28
# An item's width as a share of the distance to its neighbour; the rest is room for a thread.
_FILL = 0.76
_SCALES = {Part.FEET: 0.74, Part.ACCESSORY: 0.66}
_CLOCKWISE = (Part.OUTER, Part.UPPER, Part.FULL, Part.LOWER, Part.FEET, Part.ACCESSORY)


@dataclass(frozen=True, slots=True)
class Place:
    """The square that an item fills. Points are complex numbers, x + iy."""

    center: complex
    size: float


@dataclass(frozen=True, slots=True)
class Thread:
    """A line between two items that clash or match."""

    pair: Pair
    start: complex
    end: complex
    label: complex


@dataclass(frozen=True, slots=True)
class FlatLay:
    places: list[Place]
    """In the order of the outfit's items."""
    threads: list[Thread]


def lay_out(explanation: Explanation) -> FlatLay:
    """Set the items in a ring, so that no thread passes over a third item."""
    parts = [item.part for item in explanation.items]
    order = sorted(range(len(parts)), key=lambda position: _CLOCKWISE.index(parts[position]))
    centers, size = _ring(len(parts))
    places = [
        Place(centers[order.index(position)], size * _SCALES.get(part, 1))
        for position, part in enumerate(parts)
    ]
    return FlatLay(places, [_thread(pair, places, size) for pair in notable_pairs(explanation)])


def _ring(count: int) -> tuple[list[complex], float]:
    """The centers and the size of `count` squares in the largest ring that fits the picture."""
    step = math.tau / count
    first = -math.tau * 3 / 8 if count == 2 else -math.tau / 4 - step / 2
    xs = [math.cos(first + step * turn) for turn in range(count)]
    ys = [math.sin(first + step * turn) for turn in range(count)]
    size = _FILL * math.hypot(xs[1] - xs[0], ys[1] - ys[0])
    scale = (SIDE - 2 * _MARGIN) / (max(max(xs) - min(xs), max(ys) - min(ys)) + size)
    middle = complex(max(xs) + min(xs), max(ys) + min(ys)) / 2
    centers = [(complex(x, y) - middle) * scale for x, y in zip(xs, ys, strict=True)]
    return [center + complex(SIDE, SIDE) / 2 for center in centers], size * scale


def _thread(pair: Pair, places: list[Place], size: float) -> Thread:
    one, other = (places[position] for position in pair.items)
    span = other.center - one.center
    # A thread stops just inside each item's square, whose corners a garment seldom fills.
    reach = 0.43 * span / max(abs(span.real), abs(span.imag))
    start, end = one.center + reach * one.size, other.center - reach * other.size
    # Threads across the ring meet in its middle, so their labels keep away from it.
    neighbours = abs(span) < 1.01 * size / _FILL
    return Thread(pair, start, end, start + (end - start) * (0.5 if neighbours else 0.25))
