"""Where an outfit's items lie in its picture, and the threads that join pairs of them."""

import math
from dataclasses import dataclass
from functools import partial

from sartor.outfit import Explanation, Pair, Part
from sartor.report.reading import notable_pairs

SIDE = 640
LABEL = complex(86, 35)
"""The size of a thread's label on a phone, where it is largest."""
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
    return FlatLay(places, _threads(notable_pairs(explanation), places))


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


def _threads(pairs: list[Pair], places: list[Place]) -> list[Thread]:
    """Each label goes as near the middle of its thread as crossings and other labels allow."""
    lines = [_ends(*(places[position] for position in pair.items)) for pair in pairs]
    taken = [(start + end) / 2 for start, end in lines]
    for number, (start, end) in enumerate(lines):
        others = taken[:number] + taken[number + 1 :]
        spots = [start + (end - start) * share for share in (0.5, 0.3, 0.7, 0.12, 0.88)]
        taken[number] = max(spots, key=partial(_clearance, others=others))
    return [Thread(pair, *line, at) for pair, line, at in zip(pairs, lines, taken, strict=True)]


def _ends(one: Place, other: Place) -> tuple[complex, complex]:
    """A thread stops just inside each item's square, whose corners a garment seldom fills."""
    span = other.center - one.center
    reach = 0.43 * span / max(abs(span.real), abs(span.imag))
    return one.center + reach * one.size, other.center - reach * other.size


def _clearance(spot: complex, others: list[complex]) -> float:
    """1 if a label here would touch none of the others, and less the more it overlaps one."""
    gaps = (spot - other for other in others)
    return min([1, *(max(abs(gap.real) / LABEL.real, abs(gap.imag) / LABEL.imag) for gap in gaps)])
