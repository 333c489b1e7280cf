"""From a shape vector of the default recipe to words: part, category and traits."""

import json
import math
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from enum import IntEnum
from functools import cache
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open

from sartor.features import Floats, Ints
from sartor.outfit import PARTS, Part
from sartor.vision.backbones import WEIGHTS

RECOGNIZER = WEIGHTS / "recognizer.safetensors"
MAX_TRAITS = 3
# In log odds against a garment. About two real items in a thousand pass the first bar.
_OTHER_THING_FROM = 3.0
_PERSON_FROM = -1.5


class Subject(IntEnum):
    """What a photo can be of."""

    GARMENT = 0
    PERSON = 1
    OTHER_THING = 2


@dataclass(frozen=True, slots=True)
class Recognition:
    """What a photo shows."""

    part: Part
    confidence: float
    """The chance that `part` is right."""
    categories: Mapping[Part, str]
    """The likeliest category within each part."""
    traits_by_part: Mapping[Part, tuple[str, ...]]
    is_garment: bool
    """True of a dressed person too."""
    is_person: bool

    @property
    def category(self) -> str:
        return self.category_for(self.part)

    @property
    def traits(self) -> tuple[str, ...]:
        return self.traits_by_part[self.part]

    def category_for(self, part: Part) -> str:
        """The category, given that the item is of this part."""
        return self.categories[part]

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_dict(cls, fields: Mapping[str, Any]) -> Self:
        return cls(
            part=Part(fields["part"]),
            confidence=fields["confidence"],
            categories={Part(part): name for part, name in fields["categories"].items()},
            traits_by_part={Part(p): tuple(names) for p, names in fields["traits_by_part"].items()},
            is_garment=fields["is_garment"],
            is_person=fields["is_person"],
        )


@dataclass(frozen=True, slots=True, eq=False)
class Recognizer:
    """Linear read-outs of a shape vector. `scripts/recognizer` fits them."""

    categories: tuple[str, ...]
    traits: tuple[str, ...]
    category_weights: Floats
    """(C, D)"""
    category_biases: Floats
    """(C,)"""
    category_parts: Ints
    """(C,) each category's `Part.code`."""
    trait_vectors: Floats
    """(T, D) the direction in which each trait moves a prompt, of unit length."""
    trait_thresholds: Floats
    """(parts, T) the score above which a trait is named; infinite where it never is."""
    subject_prompts: Floats
    """(S, D) prompts for the C categories, people and other things. No photo has tuned them."""
    subject_kinds: Ints
    """(S,) each prompt's `Subject`."""

    @classmethod
    @cache
    def shipped(cls) -> Self:
        with safe_open(RECOGNIZER, "numpy") as file:
            names: dict[str, Any] = {
                key: tuple(json.loads(t)) for key, t in file.metadata().items()
            }
            return cls(**names, **{key: file.get_tensor(key) for key in file.keys()})  # noqa: SIM118

    def chances(self, shapes: Floats) -> NDArray[np.floating]:
        """(..., parts, C) the chance of each category, in the row of its part."""
        logits = shapes @ self.category_weights.T + self.category_biases
        odds = np.exp(logits - logits.max(axis=-1, keepdims=True))
        chances: Floats = odds / odds.sum(axis=-1, keepdims=True)
        belongs = self.category_parts == np.arange(len(PARTS))[:, None]
        return np.where(belongs, chances[..., None, :], 0)

    def recognize(self, shape: Floats) -> Recognition:
        logits = (self.subject_prompts @ shape).astype(float)
        garments, people, things = (logits[self.subject_kinds == kind] for kind in Subject)
        person, thing = (_log_odds(rivals, garments) for rivals in (people, things))
        is_person = person - max(thing, 0) > _PERSON_FROM
        # A photo that is nearly refused must not get a confident part.
        belief = 1.0 if is_person else 1 / (1 + math.exp(thing - _OTHER_THING_FROM))

        chances = self.chances(shape)
        by_part = chances.sum(axis=1)
        # The prompts have a second say in the name, for categories that training rarely saw.
        likeliest = (chances * np.exp(garments)).argmax(axis=1)
        margins = self.trait_vectors @ shape - self.trait_thresholds
        return Recognition(
            part=PARTS[by_part.argmax()],
            confidence=min(float(by_part.max()), 1.0) * belief,
            categories={part: self.categories[likeliest[part.code]] for part in PARTS},
            traits_by_part={part: self._clearest(margins[part.code]) for part in PARTS},
            is_garment=belief > 0.5,
            is_person=is_person,
        )

    def _clearest(self, margins: Floats) -> tuple[str, ...]:
        return tuple(self.traits[t] for t in np.argsort(-margins)[:MAX_TRAITS] if margins[t] > 0)


def _log_odds(logits: NDArray[np.floating], against: NDArray[np.floating]) -> float:
    return float(np.logaddexp.reduce(logits) - np.logaddexp.reduce(against))
