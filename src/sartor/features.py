"""Items as arrays: what passes from vision, through the catalogue, to a grader."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, Self

import numpy as np
from numpy.typing import NDArray

from sartor.outfit import Item

Floats = NDArray[np.float32]
Ints = NDArray[np.int64]

ABSENT = -1
"""Fills the end of a short outfit in an array of outfits."""

VISION_VERSION = 1
"""Rises whenever the cut-out, the framing or a backbone's graph changes the features."""


@dataclass(frozen=True, slots=True)
class Recipe:
    """How a photo becomes a shape vector. Vectors of different recipes are never mixed."""

    view: Literal["grey", "edges", "photo"]
    """What the backbone is shown: the cut-out without hue, its edge image, or the raw photo."""
    backbone: str
    """A name on the Hugging Face hub, or a folder."""
    size: int
    version: int = VISION_VERSION

    @property
    def key(self) -> str:
        return f"{self.view}:{self.backbone}:{self.size}:{self.version}"


@dataclass(frozen=True, slots=True, eq=False)
class Features:
    """What a grader reads of N items."""

    parts: Ints
    """(N,) each item's `Part.code`."""
    palettes: Floats
    """(N, 3, 4): three centroids, largest first, as sRGB in [0, 1] and a share of the pixels."""
    shapes: Floats
    """(N, D) shape vectors of one recipe."""

    def __len__(self) -> int:
        return len(self.parts)

    def take(self, rows: Ints | Sequence[int] | slice) -> Self:
        return type(self)(self.parts[rows], self.palettes[rows], self.shapes[rows])

    @classmethod
    def concatenate(cls, blocks: Sequence[Self]) -> Self:
        return cls(
            np.concatenate([block.parts for block in blocks]),
            np.concatenate([block.palettes for block in blocks]),
            np.concatenate([block.shapes for block in blocks]),
        )


@dataclass(frozen=True, slots=True, eq=False)
class Rack:
    """Items side by side with their features: row i of `features` is `items[i]`."""

    items: tuple[Item, ...]
    features: Features

    def __len__(self) -> int:
        return len(self.items)

    def take(self, rows: Ints | Sequence[int]) -> Self:
        return type(self)(tuple(self.items[row] for row in rows), self.features.take(rows))

    @classmethod
    def concatenate(cls, racks: Sequence[Self]) -> Self:
        items = tuple(item for rack in racks for item in rack.items)
        return cls(items, Features.concatenate([rack.features for rack in racks]))


def pad_outfits(outfits: Sequence[Sequence[int]]) -> Ints:
    """Outfits of item rows as one (B, L) array, short ones filled out with `ABSENT`."""
    padded = np.full((len(outfits), max(map(len, outfits), default=0)), ABSENT, dtype=np.int64)
    for target, outfit in zip(padded, outfits, strict=True):
        target[: len(outfit)] = outfit
    return padded
