"""Random stand-ins for the items of real outfits.

They are drawn within one part, kind and collection, or a model learns the backdrop; and by
occurrence, or it learns which items are popular.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from sartor.features import ABSENT, Ints
from sartor.outfit import Item

NEGATIVES_PER_OUTFIT = 2
# A pool may be too small to avoid a repeat, so redrawing has to stop somewhere.
REDRAWS = 20


class Pools:
    """The items of one split's (B, L) outfits, ready to be drawn."""

    def __init__(self, items: Sequence[Item], outfits: Ints) -> None:
        numbers: dict[tuple[str | None, ...], int] = {}
        keys = ((i.part, i.attributes.get("kind"), i.attributes.get("collection")) for i in items)
        self.pool_of = np.array([numbers.setdefault(key, len(numbers)) for key in keys])
        worn = outfits[outfits != ABSENT]
        self._worn = worn[np.argsort(self.pool_of[worn], kind="stable")]
        self._sizes = np.bincount(self.pool_of[worn], minlength=len(numbers))
        self._starts = self._sizes.cumsum() - self._sizes

    def draw(self, rows: Ints, rng: np.random.Generator) -> Ints:
        """A stand-in, perhaps itself, for each item in an array of any shape. Padding stays."""
        drawn = rows.copy()
        pools = self.pool_of[rows[rows != ABSENT]]
        drawn[rows != ABSENT] = self._worn[self._starts[pools] + rng.integers(self._sizes[pools])]
        return drawn

    def draw_other(self, rows: Ints, avoid: Ints, rng: np.random.Generator) -> Ints:
        """A stand-in for each of (B,) items that is not in its row of (B, K) `avoid`.

        `ABSENT` where none was found.
        """
        drawn = np.full_like(rows, ABSENT)
        for _ in range(REDRAWS):
            wanted = np.flatnonzero(drawn == ABSENT)
            tried = self.draw(rows[wanted], rng)
            drawn[wanted] = np.where((avoid[wanted] == tried[:, None]).any(axis=1), ABSENT, tried)
        return drawn

    def negatives(self, outfits: Ints, rng: np.random.Generator) -> Ints:
        """(B, L) random outfits of the same make-up, with no item twice if the pools allow."""
        drawn = self.draw(outfits, rng)
        unchecked = np.arange(len(drawn))
        for _ in range(REDRAWS):
            ordered = np.sort(drawn[unchecked], axis=1)
            twice = (ordered[:, 1:] == ordered[:, :-1]) & (ordered[:, 1:] != ABSENT)
            unchecked = unchecked[twice.any(axis=1)]
            drawn[unchecked] = self.draw(outfits[unchecked], rng)
        return drawn

    def samples(
        self, outfits: Ints, rng: np.random.Generator, *, negatives: int = NEGATIVES_PER_OUTFIT
    ) -> tuple[Ints, NDArray[np.bool_]]:
        """The B real outfits, then B negatives at a time in the same order; and which are real."""
        drawn = self.negatives(np.tile(outfits, (negatives, 1)), rng)
        samples = np.concatenate([outfits, drawn])
        return samples, np.arange(len(samples)) < len(outfits)
