"""Three kinds of question about outfits, as arrays of item rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from sartor.evaluation.metrics import Bools
from sartor.features import ABSENT, Ints
from sartor.outfit import Item
from sartor.training.negatives import Pools

CHOICES = 4


@dataclass(frozen=True, slots=True, eq=False)
class Compatibility:
    """Is this outfit real?"""

    outfits: Ints
    """(Q, L)"""
    labels: Bools
    """(Q,)"""


@dataclass(frozen=True, slots=True, eq=False)
class Blanks:
    """Which choice completes this outfit?"""

    outfits: Ints
    """(Q, L), without the item that was taken out."""
    choices: Ints
    """(Q, C), filled out with `ABSENT`."""
    answers: Ints
    """(Q,) the position of the right choice."""
    sources: Ints
    """(Q,) the same number for questions made of the same real outfit."""

    @property
    def completed(self) -> Ints:
        """(Q, C, 1 + L): each choice, then the rest of the outfit."""
        rest = np.repeat(self.outfits[:, None], self.choices.shape[1], axis=1)
        first = np.where(self.choices == ABSENT, self.choices[:, :1], self.choices)
        return np.concatenate([first[:, :, None], rest], axis=2)


@dataclass(frozen=True, slots=True, eq=False)
class Misfits:
    """Which item of this outfit was swapped for a random one?"""

    outfits: Ints
    """(Q, L)"""
    answers: Ints
    """(Q,) the position of the swapped item."""
    sources: Ints
    """(Q,) as for `Blanks`."""


@dataclass(frozen=True, slots=True, eq=False)
class Exam:
    """All the questions on one split."""

    compatibility: Compatibility
    blanks: Blanks
    misfits: Misfits

    @classmethod
    def generate(cls, items: Sequence[Item], outfits: Ints, *, seed: int = 0) -> Self:
        """Two negatives for each real outfit; a blank and a misfit for each item with stand-ins."""
        rng = np.random.default_rng(seed)
        pools = Pools(items, outfits)
        return cls(
            Compatibility(*pools.samples(outfits, rng)),
            _blanks(pools, outfits, rng),
            _misfits(pools, outfits, rng),
        )


def without(outfits: Ints, positions: Ints) -> Ints:
    """(B, L - 1): each outfit without the item at its one of (B,) positions."""
    columns = np.arange(outfits.shape[1] - 1)
    return np.take_along_axis(outfits, columns + (columns >= positions[:, None]), axis=1)


def _blanks(pools: Pools, outfits: Ints, rng: np.random.Generator) -> Blanks:
    sources, positions = np.nonzero(outfits != ABSENT)
    choices = outfits[sources, positions][:, None]
    for _ in range(CHOICES - 1):
        wrong = pools.draw_other(choices[:, 0], np.hstack([outfits[sources], choices]), rng)
        choices = np.column_stack([choices, wrong])
    whole = (choices != ABSENT).all(axis=1)
    order = rng.random((whole.sum(), CHOICES)).argsort(axis=1)
    return Blanks(
        without(outfits[sources], positions)[whole],
        np.take_along_axis(choices[whole], order, axis=1),
        order.argmin(axis=1),
        sources[whole],
    )


def _misfits(pools: Pools, outfits: Ints, rng: np.random.Generator) -> Misfits:
    sources, positions = np.nonzero(outfits != ABSENT)
    swapped = outfits[sources]
    misfits = pools.draw_other(outfits[sources, positions], swapped, rng)
    swapped[np.arange(len(sources)), positions] = misfits
    found = misfits != ABSENT
    return Misfits(swapped[found], positions[found], sources[found])
