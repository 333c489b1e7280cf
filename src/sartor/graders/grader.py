"""What every grader offers.

Items are encoded once; outfits are then (B, L) arrays of rows of that encoding, filled out with
`ABSENT`. Graders take any B, and work through it in blocks.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol, Self, TypeGuard

import numpy as np

from sartor.features import Features, Floats, Ints
from sartor.graders.folder import ModelConfig


@dataclass(frozen=True, slots=True, eq=False)
class Encoded:
    """N items as one grader sees them."""

    parts: Ints
    """(N,)"""
    vectors: Floats
    """(N, d): columns before `split` depend on part and palette, the rest on part and shape."""
    split: int

    def __len__(self) -> int:
        return len(self.parts)

    def take(self, rows: Ints | Sequence[int] | slice) -> Self:
        return type(self)(self.parts[rows], self.vectors[rows], self.split)

    @classmethod
    def concatenate(cls, blocks: Sequence[Self]) -> Self:
        parts = np.concatenate([block.parts for block in blocks])
        return cls(parts, np.concatenate([block.vectors for block in blocks]), blocks[0].split)


@dataclass(frozen=True, slots=True, eq=False)
class Grades:
    """The calibrated logits of B outfits, and their reasons. The last axis follows `FEATURES`."""

    logits: Floats
    """(B,)"""
    influences: Floats
    """(B, L, 2); NaN for padding, for an item without a slot, and throughout for a black box."""
    bases: Floats | None = None
    """(B,)"""
    pairs: Floats | None = None
    """(P, 2): each outfit's pairs in turn, in the order of `itertools.combinations`."""


class Grader(Protocol):
    """Scores outfits and says why."""

    @property
    def config(self) -> ModelConfig: ...

    def encode(self, features: Features) -> Encoded:
        """Encode items whose features follow `config.recipe`."""

    def logits(self, encoded: Encoded, outfits: Ints) -> Floats:
        """The (B,) calibrated logits."""

    def grade(self, encoded: Encoded, outfits: Ints) -> Grades:
        """The logits with their reasons."""


class AdditiveGrader(Grader, Protocol):
    """A grader whose logit is `base + weight * (the sum of one term for each pair of items)`."""

    def make_up(self, counts: Ints) -> tuple[Floats, Floats]:
        """The (B,) base and positive weight of outfits with these (B, 6) counts of each part."""

    def probes(self, encoded: Encoded) -> Floats:
        """(N, 6, d): the term of items i and j is `probes[i, parts[j]] @ vectors[j]`."""

    def percentile(self, parts: Ints, logit: float) -> float:
        """Where a logit stands, from 0 to 100, among random outfits of these (L,) parts."""


def is_additive(grader: Grader) -> TypeGuard[AdditiveGrader]:
    # `isinstance` with a protocol would take as long as grading an outfit.
    return hasattr(grader, "probes")
