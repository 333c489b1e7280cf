"""A source's entries, read and checked to the end before a catalogue is touched."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from sartor.catalog.database import check_capacity
from sartor.catalog.sources.entry import Entry, PassedOver, Source, is_url
from sartor.catalog.sources.spool import Spool
from sartor.errors import SartorError
from sartor.progress import Progress

_PAGE = 500


class Manifest:
    """Each entry of a source once, held on disk."""

    def __init__(self, source: Source, progress: Progress) -> None:
        self.source = source
        self.passed_over: Counter[str] = Counter()
        self.entries = Spool[Entry]()
        self.has_urls = False
        for entry in source.entries:
            if isinstance(entry, PassedOver):
                self.passed_over[entry.reason] += 1
            else:
                self._add(entry, progress)
        if not self.entries:
            counts = ", ".join(f"{count:,} {reason}" for reason, count in self.passed_over.items())
            detail = f" (passed over: {counts})" if counts else ""
            raise SartorError(f"{source.path} holds no items{detail}. Nothing was changed.")
        progress("Reading the source", len(self.entries), len(self.entries))

    def pages(self) -> Iterator[list[Entry]]:
        entries = iter(self.entries)
        while page := list(islice(entries, _PAGE)):
            yield page

    def _add(self, entry: Entry, progress: Progress) -> None:
        earlier = self.entries.get(entry.key)
        if earlier is None:
            self.entries.add(entry.key, entry)
            self.has_urls |= any(map(is_url, entry.photos))
            check_capacity(len(self.entries))
            if len(self.entries) % _PAGE == 0:
                progress("Reading the source", len(self.entries), None)
        elif replace(entry, place=earlier.place) == earlier:
            self.passed_over["listed twice"] += 1
        else:
            raise SartorError(
                f"{entry.place}: {entry.key!r} is also listed, differently, at {earlier.place}. "
                "Delete one of the two, or give each its own id."
            )
