"""How well a fitted model tells real outfits from random ones that it has not seen."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike


@dataclass(frozen=True, slots=True)
class Validation:
    """A model's AUC on held-out outfits."""

    auc: float
    real: int
    random: int

    @property
    def beats_chance(self) -> bool:
        """Whether guessing would do this well less than one time in a hundred (Mann-Whitney)."""
        spread = math.sqrt((self.real + self.random + 1) / (12 * self.real * self.random))
        return self.auc > 0.5 + 2.33 * spread

    def to_dict(self) -> dict[str, Any]:
        return {"auc": self.auc, "outfits": self.real, "beats_chance": self.beats_chance}


def validate(logits: ArrayLike, labels: ArrayLike) -> Validation:
    """Judge the (B,) logits of held-out outfits."""
    real = int(np.count_nonzero(labels))
    return Validation(auc(logits, labels), real, np.size(labels) - real)


def auc(logits: ArrayLike, labels: ArrayLike) -> float:
    """The chance that a real outfit outscores a random one. A tie counts half."""
    scores, real = np.asarray(logits), np.asarray(labels, dtype=bool)
    random = np.sort(scores[~real])
    below = np.searchsorted(random, scores[real], "left")
    not_above = np.searchsorted(random, scores[real], "right")
    return float((below + not_above).mean() / (2 * len(random)))
