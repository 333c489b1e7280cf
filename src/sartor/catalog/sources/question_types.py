"""The three kinds of test question, by item id."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Compatibility:
    """Did a stylist choose these items?"""

    items: tuple[str, ...]
    label: bool


@dataclass(frozen=True, slots=True)
class FillInTheBlank:
    """Which choice completes these items?"""

    items: tuple[str, ...]
    choices: tuple[str, ...]
    answer: int
    """A position in `choices`."""


@dataclass(frozen=True, slots=True)
class Misfit:
    """Which item was swapped for a random one?"""

    items: tuple[str, ...]
    misfit: int
    """A position in `items`."""


@dataclass(frozen=True, slots=True)
class Questions:
    """One split's questions. A kind that the source lacks is empty."""

    compatibility: tuple[Compatibility, ...] = ()
    fitb: tuple[FillInTheBlank, ...] = ()
    misfit: tuple[Misfit, ...] = ()
