"""What can be worn together. Scores compare like make-ups only, so rules decide the make-up."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations, product

import numpy as np
from numpy.typing import NDArray

from sartor.features import Ints
from sartor.garments import GARMENTS, Garment, find_garment
from sartor.graders.grader import Grader
from sartor.graders.reasons import describe
from sartor.graders.slots import ROOM, is_slotted
from sartor.outfit import PARTS, Explanation, Item, Part

Mask = NDArray[np.bool_]

MOST = dict.fromkeys(PARTS, 1) | {Part.UPPER: 2, Part.ACCESSORY: 3}
"""The most items of each part in a wearable outfit."""

Role = tuple[Part, str]
"""A part, and what the rules tell apart within it. An outfit fills each role at most once."""

_LAYER = (Part.UPPER, "layer")
_DRESS = (Part.FULL, "dress")
_TROUSERS = (Part.LOWER, "trousers")


def _role(garment: Garment) -> Role:
    if garment.part is Part.ACCESSORY:
        return garment.part, garment.worn_singly or garment.name
    if garment.name in ("trousers", "jeans", "leggings"):
        return _TROUSERS
    if garment.name == "dress":
        return _DRESS
    return _LAYER if garment.layer else (garment.part, "")


ROLES = tuple(dict.fromkeys([*((part, "") for part in PARTS), *map(_role, GARMENTS)]))
_ROLE_PARTS = np.array([part.code for part, _ in ROLES])


def role_of(item: Item) -> int:
    """An item's place in `ROLES`. Items of unknown category share one, as they may be alike."""
    for garment in map(find_garment, (item.category, item.title)):
        if garment is not None and garment.part is item.part:
            return ROLES.index(_role(garment))
    return ROLES.index((item.part, ""))


def count_parts(parts: Ints) -> Ints:
    """(..., 6): how many of each part there are among (..., L) part codes."""
    counts: Ints = (parts[..., None] == np.arange(len(PARTS))).sum(axis=-2)
    return counts


def ways_to_dress(parts: Ints) -> list[tuple[Part, ...]]:
    """The parts that an outfit of these (L,) parts lacks: as separates, then as a one-piece."""
    ways = [
        tuple(part for part in (*body, Part.FEET) if part.code not in parts)
        for body in ((Part.UPPER, Part.LOWER), (Part.FULL,))
    ]
    return [way for way in ways if set(way) <= {Part.FEET}][:1] or ways


def count_optional(parts: Ints) -> Ints:
    """(B,): the items of wearable outfits, given as (B, L) parts, beyond the body and the feet."""
    counts = count_parts(parts)
    body = np.where(counts[:, Part.FULL.code], 1, 2)
    optional: Ints = counts.sum(axis=1) - body - counts[:, Part.FEET.code]
    return optional


@dataclass(frozen=True)
class Rules:
    """Which roles exclude which."""

    dress_over_trousers: bool = False
    room: tuple[int, ...] = tuple(MOST.values())
    """The most items of each part, by its code, to which an outfit is filled."""

    @classmethod
    def of(cls, grader: Grader, *, dress_over_trousers: bool = False) -> "Rules":
        """The rules, kept from adding an item that this grader would have no slot for."""
        if is_slotted(grader):
            return cls(dress_over_trousers, tuple(ROOM.tolist()))
        return cls(dress_over_trousers)

    @cached_property
    def clashes(self) -> Mask:
        """(R, R): whether two roles cannot be worn together."""
        clashes = [self._clash(*sorted(pair)) for pair in product(ROLES, repeat=2)]
        return np.reshape(clashes, (len(ROLES), len(ROLES)))

    def open_roles(self, roles: Ints) -> Mask:
        """(B, R): the roles that can still be filled in outfits with these (B, L) roles."""
        has_room = count_parts(_ROLE_PARTS[roles]) < self.room
        is_open: Mask = has_room[:, _ROLE_PARTS] & ~self.clashes[roles].any(axis=1)
        return is_open

    def _clash(self, first: Role, second: Role) -> bool:
        if first[0] is second[0]:
            return first == second or MOST[first[0]] == 1
        if (first, second) == (_DRESS, _TROUSERS):
            return not self.dress_over_trousers
        return first[0] is Part.FULL and second[0] in (Part.UPPER, Part.LOWER) and second != _LAYER


_LENIENT = Rules(dress_over_trousers=True)


def with_caution(explanation: Explanation) -> Explanation:
    """Scores compare like make-ups only, so a second pair of shoes would go unremarked."""
    roles = [(item, role_of(item)) for item in explanation.items]
    for (one, role), (other, other_role) in combinations(roles, 2):
        if _LENIENT.clashes[role, other_role]:
            note = f"The {describe(one)} and the {describe(other)} are not usually worn together."
            return replace(explanation, warnings=(note, *explanation.warnings))
    return explanation
