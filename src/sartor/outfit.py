"""The frozen values that every layer shares."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, Self

from sartor.errors import SartorError

MIN_ITEMS = 2
MAX_ITEMS = 32


class Part(StrEnum):
    """Where on the body an item is worn."""

    OUTER = "outer"
    UPPER = "upper"
    LOWER = "lower"
    FULL = "full"
    FEET = "feet"
    ACCESSORY = "accessory"

    @classmethod
    def parse(cls, text: str) -> Self:
        """Read a part as a person types it, in any letter case."""
        try:
            return cls(text.strip().lower())
        except ValueError:
            raise SartorError(f"Unknown part {text!r}. Use one of: {', '.join(cls)}.") from None

    @property
    def code(self) -> int:
        """The part's number in arrays."""
        return PARTS.index(self)


class Feature(StrEnum):
    """The two things that a grader sees of an item. Shape includes texture."""

    COLORS = "colors"
    SHAPE = "shape"


class Flag(StrEnum):
    """A reason to trust what was seen in a photo less."""

    DOUBTFUL_CUTOUT = "doubtful_cutout"
    PERSON = "person"
    CROPPED_TO_PART = "cropped_to_part"


PARTS = tuple(Part)
FEATURES = tuple(Feature)


def check_outfit_size(count: int) -> None:
    """Refuse an outfit of too few or too many items."""
    if not MIN_ITEMS <= count <= MAX_ITEMS:
        raise SartorError(f"An outfit has {MIN_ITEMS} to {MAX_ITEMS} items; this one has {count}.")


@dataclass(frozen=True, slots=True)
class Swatch:
    """One color of an item, and the share of the item that it covers."""

    hex: str
    name: str
    share: float

    def to_dict(self) -> dict[str, Any]:
        return {"hex": self.hex, "name": self.name, "share": round(self.share, 3)}


@dataclass(frozen=True, slots=True)
class Item:
    """A garment, as people know it. What a grader reads of it is in `Features`."""

    id: str
    part: Part
    colors: tuple[Swatch, ...]
    """Largest share first."""
    photo: str = ""
    """The hash of the photo's content."""
    category: str | None = None
    traits: tuple[str, ...] = ()
    confidence: float | None = None
    """How sure the recognised part is; None when the part was stated."""
    flags: tuple[Flag, ...] = ()
    title: str | None = None
    available: bool = True
    group: str | None = None
    """Shared by the colorways of one product."""
    attributes: Mapping[str, str] = field(default_factory=dict, hash=False)
    """The source's other columns, such as `image`, `link`, `price` and `gender`."""

    def to_dict(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "part": self.part.value,
            "colors": [swatch.to_dict() for swatch in self.colors],
            "category": self.category,
            "traits": list(self.traits),
            "confidence": None if self.confidence is None else round(self.confidence, 3),
            "flags": [flag.value for flag in self.flags],
            "photo": self.photo,
            "title": self.title,
            "available": self.available,
            "group": self.group,
            "link": self.attributes.get("link"),
            "price": self.attributes.get("price"),
            "image": self.attributes.get("image"),
            "attributes": dict(self.attributes),
        }


@dataclass(frozen=True, slots=True)
class Influence:
    """How far an item's colors and its shape each move the logit."""

    colors: float
    shape: float

    @property
    def total(self) -> float:
        return self.colors + self.shape

    def to_dict(self) -> dict[str, Any]:
        return {"colors": self.colors, "shape": self.shape}


@dataclass(frozen=True, slots=True)
class Pair:
    """What two items, given by position in the outfit, add to the logit together."""

    items: tuple[int, int]
    colors: float
    shape: float

    @property
    def total(self) -> float:
        return self.colors + self.shape

    def to_dict(self) -> dict[str, Any]:
        return {"items": list(self.items), "colors": self.colors, "shape": self.shape}


@dataclass(frozen=True, slots=True)
class Reason:
    """One feature of one item, given by position in the outfit."""

    item: int
    feature: Feature

    def to_dict(self) -> dict[str, Any]:
        return {"item": self.item, "feature": self.feature.value}


@dataclass(frozen=True, slots=True)
class Explanation:
    """An outfit's score and the reasons for it."""

    items: tuple[Item, ...]
    logit: float
    influences: tuple[Influence | None, ...]
    """One per item; None where the grader cannot tell, as for an item that found no slot."""
    base: float | None
    pairs: tuple[Pair, ...] | None
    weakest: Reason | None
    strongest: Reason | None
    summary: str
    percentile: float | None = None
    """The share, from 0 to 100, of random outfits of the same parts that score lower."""
    warnings: tuple[str, ...] = ()

    @property
    def score(self) -> float:
        """100 times the sigmoid of the logit."""
        return 50 * (1 + math.tanh(self.logit / 2))

    def to_dict(self) -> dict[str, Any]:
        """The JSON that the command line and the HTTP API give."""
        return {
            "score": self.score,
            "logit": self.logit,
            "base": self.base,
            "percentile": self.percentile,
            "items": [
                {**item.to_dict(), "influence": influence and influence.to_dict()}
                for item, influence in zip(self.items, self.influences, strict=True)
            ],
            "pairs": None if self.pairs is None else [pair.to_dict() for pair in self.pairs],
            "weakest": self.weakest and self.weakest.to_dict(),
            "strongest": self.strongest and self.strongest.to_dict(),
            "summary": self.summary,
            "warnings": list(self.warnings),
        }

    def _repr_html_(self) -> str:
        from sartor.report.page import explanation_fragment

        return explanation_fragment(self)
