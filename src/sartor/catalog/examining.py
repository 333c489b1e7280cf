"""The work done for one entry, on any thread or machine: fetch its photos, choose one, see it."""

from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from threading import Semaphore
from typing import TYPE_CHECKING

from sartor.catalog.record import Look
from sartor.catalog.sources.entry import Embedded, Entry, Origin, is_url
from sartor.errors import PhotoError
from sartor.features import Recipe
from sartor.outfit import Flag, Part
from sartor.vision.threads import map_in_order

if TYPE_CHECKING:
    from sartor.vision.photo import Photo
    from sartor.vision.sight import Sight

MAX_CANDIDATES = 6
DOWNLOADS_AT_ONCE = 16

Recall = Callable[[Look], "Sight | None"]
"""Gives what was seen in a look before, if it is cached."""


@dataclass(frozen=True)
class Task:
    """An entry whose photo has to be looked at."""

    entry: Entry
    stamp: str
    part: Part | None
    """As stated by the user or the source."""
    whole_frame: bool = False
    kept: tuple[str, Look] | None = None
    """The catalogue's copy and the look wanted of it, when the source's photos are unchanged."""


@dataclass(frozen=True)
class Finding:
    """The photo that stands for an entry, and what was seen in it."""

    look: Look
    sight: "Sight"
    copy: bytes | None
    """None when the catalogue's own copy was read."""
    url: str | None = None

    @property
    def shows_person(self) -> bool:
        return Flag.PERSON in self.sight.flags

    @property
    def shows_garment(self) -> bool:
        return self.sight.recognition is not None and self.sight.recognition.is_garment


Outcome = tuple[Task, Finding | PhotoError]


@dataclass(frozen=True)
class Settings:
    """How one index looks at its photos."""

    recipe: Recipe
    is_feed: bool
    device: str
    allow_private: bool
    has_urls: bool


def examine_on_threads(
    tasks: Iterable[Task], settings: Settings, *, cores: int, recall: Recall | None = None
) -> Generator[Outcome, None, None]:
    """Each task's outcome, in order. Further threads wait for downloads while `cores` compute."""
    with ExitStack() as stack:
        fetch = None
        if settings.has_urls:
            from sartor.catalog.downloads import Downloader

            downloader = Downloader(allow_private=settings.allow_private)
            fetch = stack.enter_context(closing(downloader)).fetch
        examiner = _Examiner(settings, Semaphore(cores), fetch, recall)
        yield from map_in_order(examiner, tasks, threads=cores + DOWNLOADS_AT_ONCE * bool(fetch))


@dataclass(frozen=True)
class _Examiner:
    settings: Settings
    cores: Semaphore
    fetch: Callable[[str], bytes] | None
    recall: Recall | None

    def __call__(self, task: Task) -> Outcome:
        try:
            return task, self._revisit(task) or self._choose(task)
        except PhotoError as error:
            return task, PhotoError(str(error))  # A traceback would keep the photo in memory.

    def _revisit(self, task: Task) -> Finding | None:
        if task.kept is None:
            return None
        path, look = task.kept
        try:
            return Finding(look, self._see(self._load(path), look, task), None)
        except PhotoError:
            return None  # The copy is damaged, and the source will replace it.

    def _choose(self, task: Task) -> Finding:
        """The first photo without a person; failing that, a feed's first, cropped to its part."""
        candidates = self._candidates(task)
        photo, first = next(candidates)
        if not (self.settings.is_feed and first.shows_person):
            return first
        worn = first.sight.recognition
        part = task.part or (worn.part if worn else None)
        for _, other in candidates:
            # Later photos also show size charts, and other things that the model wears.
            seen = other.sight.recognition
            if seen and other.shows_garment and not other.shows_person and _may_be(seen.part, part):
                return other
        if task.whole_frame:
            return first
        look = Look(photo.digest, crop_to=part)
        return replace(first, look=look, sight=self._see(photo, look, task))

    def _candidates(self, task: Task) -> Iterator[tuple["Photo", Finding]]:
        """The entry's photos that can be read. If none can, the first one's error is raised."""
        from sartor.vision.photo import reduced_copy

        origins = task.entry.photos[:MAX_CANDIDATES]
        errors = []
        for origin in origins:
            try:
                photo = self._load(origin)
                look = Look(photo.digest, whole_frame=task.whole_frame)
                sight = self._see(photo, look, task)
            except PhotoError as error:
                errors.append(error)
            else:
                url = str(origin) if is_url(origin) else None
                yield photo, Finding(look, sight, reduced_copy(photo), url)
        if len(errors) == len(origins):
            raise errors[0] if errors else PhotoError("No photo is given for it.")

    def _load(self, origin: Origin) -> "Photo":
        from sartor.vision.photo import load_photo

        if isinstance(origin, str) and is_url(origin) and self.fetch:
            origin = Embedded(origin, self.fetch(origin))
        with self.cores:
            if isinstance(origin, Embedded):
                return load_photo(origin.content, name=origin.name)
            return load_photo(origin)

    def _see(self, photo: "Photo", look: Look, task: Task) -> "Sight":
        settings = self.settings
        recognize = settings.is_feed or task.part is None
        known = self.recall and self.recall(look)
        if known and (known.recognition or not recognize):
            return known
        with self.cores:
            return look.see(photo, settings.recipe, recognize=recognize, device=settings.device)


def _may_be(seen: Part, stated: Part | None) -> bool:
    """Shops and photos draw the line between a top and a jacket differently."""
    return stated in (None, seen) or {seen, stated} == {Part.UPPER, Part.OUTER}
