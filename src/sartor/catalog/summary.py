"""What an index did."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any


@dataclass(frozen=True, slots=True)
class Skip:
    """An entry that could not be indexed. The next index tries it again."""

    place: str
    """The file, or the source's line."""
    reason: str


@dataclass(frozen=True, slots=True)
class IndexSummary:
    """What one index changed, and what it left out."""

    added: int
    updated: int
    unchanged: int
    left: int
    """Items that the source no longer lists. They stay in the catalogue, unavailable."""
    total: int
    """The items in the catalogue, from all sources."""
    skipped: tuple[Skip, ...]
    passed_over: Mapping[str, int]
    """What was no item, counted by reason."""
    flags: Mapping[str, int]
    """The source's items that carry each flag."""
    renamed: Mapping[str, str]
    """The id given to each new entry, by its place, whose own id was taken."""

    def to_dict(self) -> dict[str, Any]:
        return asdict(self) | {"skipped": [asdict(skip) for skip in self.skipped]}
