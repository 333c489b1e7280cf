"""What every request works with."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Annotated

from fastapi import Depends, Request

from sartor.api.explaining import grade
from sartor.catalog.store import Catalog
from sartor.graders.grader import Grader
from sartor.outfit import Explanation
from sartor.vision.runtime import thread_count
from sartor.web.limits import Lane


@dataclass(frozen=True, slots=True)
class Workroom:
    """The catalogue, the grader, and a lane for each kind of work."""

    catalog: Catalog
    grader: Grader
    quick: Lane = field(default_factory=lambda: Lane(threads=1, places=256))
    """Reads of a few items. They hold Python's lock throughout, so more threads gain nothing."""
    pages: Lane = field(default_factory=lambda: Lane(threads=2, places=32))
    searches: Lane = field(default_factory=lambda: Lane(threads=2, places=32))
    photos: Lane = field(default_factory=lambda: Lane(threads=_spare_cores(), places=64))
    """Whatever reads a photo or waits for the disk."""

    def explain(self, outfits: Iterable[Sequence[str]]) -> Iterator[Explanation]:
        """Explain lists of ids. Unlike `explain`, `grade` never takes a string for a path."""
        return grade(self.catalog, outfits, model=self.grader)


def _spare_cores() -> int:
    """All but one, which is left for quick requests."""
    return max(1, thread_count() - 1)


async def _workroom(request: Request) -> Workroom:
    room: Workroom = request.app.state.room
    return room


Room = Annotated[Workroom, Depends(_workroom)]
