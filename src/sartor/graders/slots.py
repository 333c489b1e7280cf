"""The paper's eight slots, and the rule for an outfit that does not fit them."""

from typing import Protocol, TypeGuard

import numpy as np
from numpy.typing import NDArray

from sartor.features import ABSENT, Ints
from sartor.graders.grader import Encoded, Grader
from sartor.outfit import PARTS, Part

SLOTS = (*PARTS, Part.ACCESSORY, Part.ACCESSORY)
ROOM = np.array([SLOTS.count(part) for part in PARTS])
"""How many slots each part has. A part's first slot has the number of its code."""


class SlottedGrader(Grader, Protocol):
    """A grader that does not see the items for which it has no slot."""

    def slots(self, encoded: Encoded, outfits: Ints) -> Ints:
        """The (B, L) slot of every item; `ABSENT` for padding and for an item that found none."""


def is_slotted(grader: Grader) -> TypeGuard[SlottedGrader]:
    return hasattr(grader, "slots")


def seen(grader: Grader, encoded: Encoded, outfits: Ints) -> NDArray[np.bool_]:
    """(B, L): the items that the grader takes into account."""
    places = grader.slots(encoded, outfits) if is_slotted(grader) else outfits
    return np.not_equal(places, ABSENT)


def assign_slots(parts: Ints, precedence: NDArray[np.number]) -> Ints:
    """The (B, L) slots of items with these (B, L) parts, where `ABSENT` is padding.

    Items of one part take its slots from the lowest `precedence` up, and those left over get
    `ABSENT`. Position decides only between equals.
    """
    # One column to a row, since outfits are many and short.
    columns, keys = np.ascontiguousarray(parts.T), np.ascontiguousarray(precedence.T)
    ahead = np.zeros(columns.shape, dtype=np.int8)
    for column in range(1, len(columns)):
        rivals = columns[:column] == columns[column]
        earlier_wins = keys[:column] <= keys[column]
        ahead[column] += (rivals & earlier_wins).sum(axis=0, dtype=np.int8)
        ahead[:column] += rivals & ~earlier_wins
    return np.where((columns != ABSENT) & (ahead < ROOM[columns]), columns + ahead, ABSENT).T


def outfit_parts(parts: Ints, outfits: Ints) -> Ints:
    """The parts of the items in an array of outfits, given the (N,) parts of all items."""
    return np.where(outfits == ABSENT, ABSENT, parts[outfits])


def fit_slots(parts: Ints, outfits: Ints) -> NDArray[np.bool_]:
    """(B,): whether every item of an outfit finds a slot."""
    counts = (outfit_parts(parts, outfits)[..., None] == np.arange(len(PARTS))).sum(axis=-2)
    fits: NDArray[np.bool_] = (counts <= ROOM).all(axis=-1)
    return fits


def seat(outfits: Ints, slots: Ints) -> Ints:
    """(B, 8): the item in each slot, or `ABSENT`."""
    # The spare last column, which `ABSENT` indexes, takes whatever has no slot.
    seats = np.full((len(outfits), len(SLOTS) + 1), ABSENT)
    np.put_along_axis(seats, slots, outfits, axis=1)
    return seats[:, :-1]
