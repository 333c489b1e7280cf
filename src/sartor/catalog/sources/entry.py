"""What every reader of items yields."""

import hashlib
import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from sartor.catalog.record import Listing

NOT_CLOTHING = "not clothing"


@dataclass(frozen=True)
class Embedded:
    """A photo that comes inside another file."""

    name: str
    content: bytes


Origin = str | Embedded
"""A photo at hand, its URL or its absolute path. `Path` objects would slow a re-index."""


@dataclass(frozen=True)
class Entry:
    """One item, as a source lists it."""

    key: str
    """Names the item within its source, from one index to the next."""
    ids: tuple[str, ...]
    """The id that it should get, then others in case that is taken."""
    photos: tuple[Origin, ...]
    """The source's first choice first."""
    listing: Listing
    place: str
    """Where the source lists it, for messages."""

    def stamp(self) -> str:
        """Changes when the photos do, and is known without decoding or downloading them."""
        marks = repr([_mark(origin) for origin in self.photos])
        return hashlib.sha256(marks.encode()).hexdigest()[:24]


@dataclass(frozen=True)
class PassedOver:
    """Something in a source that is no item. It is counted by reason."""

    reason: str


@dataclass(frozen=True)
class Source:
    """A folder or file of items."""

    path: Path
    entries: Iterable[Entry | PassedOver]
    is_feed: bool = False
    """A shop's photos may show a model, so they are chosen among, and cropped."""
    is_complete: bool = True
    """Whether an item that it no longer lists has left it."""
    may_be_cut: bool = False
    """Its last line has no ending, so nothing shows whether the last cell is whole."""


def _mark(origin: Origin) -> object:
    if isinstance(origin, Embedded):
        return hashlib.sha256(origin.content).digest()
    if is_url(origin):
        return origin
    try:
        status = os.stat(origin)  # noqa: PTH116
    except (OSError, ValueError):
        return None
    return origin, status.st_size, status.st_mtime_ns


def is_url(origin: Origin) -> bool:
    return isinstance(origin, str) and origin[:8].lower().startswith(("http://", "https://"))
