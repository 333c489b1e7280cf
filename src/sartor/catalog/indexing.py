"""Bringing a catalogue up to date with a source, looking only at what is new or has changed."""

from collections import Counter
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from sartor.catalog.database import as_array, check_capacity
from sartor.catalog.departures import check_whole, retire_departed, source_number
from sartor.catalog.examining import Finding, Outcome, Settings, Task, examine_on_threads
from sartor.catalog.ledger import Ledger, copy_path, in_batches
from sartor.catalog.manifest import Manifest
from sartor.catalog.record import Look, Record, Seen
from sartor.catalog.sources.entry import NOT_CLOTHING, Entry
from sartor.catalog.sources.spool import Spool
from sartor.catalog.store import Catalog
from sartor.catalog.summary import IndexSummary, Skip
from sartor.errors import PhotoError
from sartor.progress import Progress
from sartor.vision.runtime import thread_count

if TYPE_CHECKING:
    from sartor.vision.sight import Sight

Engine = Callable[[Iterable[Task], Settings], Generator[Outcome, None, None]]
"""Carries out tasks somewhere else, and gives their outcomes in order."""

REMOVED = "removed earlier"


class Indexing:
    """One run. Every transaction leaves a sound catalogue, and a later run does what remains."""

    def __init__(self, catalog: Catalog, manifest: Manifest, settings: Settings) -> None:
        self._catalog, self._manifest, self._settings = catalog, manifest, settings
        self._source = source_number(catalog, manifest)
        self._tasks = Spool[Task]()
        self._counts: Counter[str] = Counter()
        self._passed_over = Counter(manifest.passed_over)
        self._skipped: list[Skip] = []
        self._renamed: dict[str, str] = {}

    def run(
        self, *, engine: Engine | None, restore: bool, allow_shrink: bool, progress: Progress
    ) -> IndexSummary:
        if not allow_shrink:
            check_whole(self._catalog, self._manifest, self._source)
        if restore:
            with self._catalog.writing() as ledger:
                ledger.restore(self._source)
        for page in self._manifest.pages():
            self._compare(page)
        check_capacity(len(self._catalog) + self._counts["new"])
        if self._manifest.source.is_complete:
            self._counts["left"] = retire_departed(
                self._catalog, self._manifest, self._source, allow_shrink=allow_shrink
            )
        if self._tasks:
            engine = engine or partial(
                examine_on_threads, cores=thread_count(), recall=self._recall
            )
            with closing(engine(self._tasks, self._settings)) as outcomes:
                self._record(outcomes, progress)
        return self._summary()

    def _compare(self, page: list[Entry]) -> None:
        """Take over what the source now says of known items, and note the photos to look at."""
        records, cached, exclusions = self._look_up(page)
        relisted = []
        for entry in page:
            stamp, record = entry.stamp(), records.get(entry.key)
            if record is None:
                self._plan_new(entry, stamp, exclusions)
                continue
            changed = record.listing != entry.listing or not record.listed
            if changed:
                record = record.relisted(entry.listing)
                relisted.append(entry)
            if not self._plan_known(entry, stamp, record, cached=entry.key in cached):
                self._counts["updated" if changed else "unchanged"] += 1
        if relisted:
            self._relist(relisted)

    def _look_up(
        self, page: list[Entry]
    ) -> tuple[dict[str, Record], set[str], dict[str, str | None]]:
        """By key: the records, those with this recipe's features, and the exclusions' stamps."""
        read, these = self._catalog.database.read, (self._source, as_array(e.key for e in page))
        among = "WHERE source = ? AND key IN (SELECT value FROM json_each(?))"
        has_features = "EXISTS (SELECT 1 FROM features WHERE look = items.look AND recipe = ?)"
        query = f"SELECT key, record, {has_features} FROM items {among}"
        rows = read(query, self._settings.recipe.key, *these)
        return (
            {key: Record.from_json(record) for key, record, _ in rows},
            {key for key, _, cached in rows if cached},
            dict(read(f"SELECT key, stamp FROM exclusions {among}", *these)),
        )

    def _plan_new(self, entry: Entry, stamp: str, exclusions: dict[str, str | None]) -> None:
        if entry.key in exclusions and exclusions[entry.key] is None:
            self._passed_over[REMOVED] += 1
        elif exclusions.get(entry.key) == stamp and entry.listing.part is None:
            self._note_no_garment(entry)
        else:
            self._counts["new"] += 1
            self._tasks.add(entry.key, Task(entry, stamp, entry.listing.part))

    def _plan_known(self, entry: Entry, stamp: str, record: Record, *, cached: bool) -> bool:
        """Queue a look at a known item's photo if it needs one, and say whether it does."""
        look = record.wanted_look
        copy = copy_path(self._catalog.folder, look.photo)
        is_kept = record.stamp == stamp and copy.exists()
        if is_kept and cached and record.is_described and look.key == record.seen.look:
            return False
        kept = (str(copy), look) if is_kept else None
        self._tasks.add(entry.key, Task(entry, stamp, record.stated_part, look.whole_frame, kept))
        return True

    def _relist(self, entries: list[Entry]) -> None:
        # At once, so that an item that sold out is not offered for want of its new photo.
        with self._catalog.writing() as ledger:
            for entry in entries:
                record = ledger.find_entry(self._source, entry.key)
                if record and (record := record.relisted(entry.listing)).is_described:
                    ledger.put(record)

    def _recall(self, look: Look) -> "Sight | None":
        """What was seen in the same photo under another name, or before its file was touched."""
        rows = self._catalog.database.read(
            """SELECT record, features.palette, shape FROM items JOIN features USING (look)
            WHERE photo = ? AND look = ? AND recipe = ? LIMIT 1""",
            *(look.photo, look.key, self._settings.recipe.key),
        )
        for record, palette, shape in rows:
            return replace(
                Record.from_json(record).seen.to_sight(),
                palette=np.frombuffer(palette, "<f4").reshape(3, 4),
                shape=np.frombuffer(shape, "<f4"),
            )
        return None

    def _record(self, outcomes: Iterator[Outcome], progress: Progress) -> None:
        done = 0
        progress("Reading photos", done, len(self._tasks))
        for batch in in_batches(outcomes):
            with self._catalog.writing() as ledger:
                replaced = [photo for each in batch if (photo := self._enter(ledger, *each))]
            if replaced:
                with self._catalog.writing() as ledger:
                    ledger.discard_unused(replaced)
            done += len(batch)
            progress("Reading photos", done, len(self._tasks))

    def _enter(self, ledger: Ledger, task: Task, finding: Finding | PhotoError) -> str | None:
        """Write one outcome. Gives the hash of the photo that it replaced, if any."""
        entry = task.entry
        if isinstance(finding, PhotoError):
            self._skipped.append(Skip(entry.place, str(finding)))
            return None
        if task.part is None and not finding.shows_garment:
            ledger.exclude(self._source, entry.key, task.stamp)
            self._note_no_garment(entry)
            return None
        # Read again under the lock: the user may have corrected or removed it meanwhile.
        before = ledger.find_entry(self._source, entry.key)
        if before is None and ledger.was_removed(self._source, entry, finding.look.photo):
            ledger.exclude(self._source, entry.key)
            self._passed_over[REMOVED] += 1
            return None
        before = before or ledger.find_moved(self._source, entry, finding.look.photo)
        record = self._updated(before or self._started(ledger, entry, finding), task, finding)
        if finding.copy is not None:
            ledger.keep_copy(finding.look.photo, finding.copy)
        ledger.cache(finding.look, self._settings.recipe, finding.sight)
        ledger.put(record)
        self._counts["updated" if before else "added"] += 1
        return before.look.photo if before and before.look.photo != finding.look.photo else None

    def _started(self, ledger: Ledger, entry: Entry, finding: Finding) -> Record:
        def is_reserved(id: str) -> bool:
            # An id made from a file's name must not take one that a later row states.
            if id != entry.key and id in self._manifest.entries:
                return True
            # Under a removed item's id, another garment would take its place in saved outfits.
            photo = finding.look.photo
            return ledger.is_in_outfit(id) and not ledger.once_had(self._source, id, photo)

        id = ledger.free_id(entry.ids, is_reserved)
        if id != entry.ids[0]:
            self._renamed[entry.place] = id
        return Record(id, entry.listing, Seen.of(finding.look, finding.sight))

    def _updated(self, record: Record, task: Task, finding: Finding) -> Record:
        record = record.relisted(task.entry.listing)
        # A recipe that recognises nothing adds its features, and leaves the words as they were.
        if finding.sight.recognition is not None or finding.look != record.look:
            record = replace(record, seen=Seen.of(finding.look, finding.sight))
        if finding.copy is not None:
            record = replace(record, image=finding.url, crop_to=finding.look.crop_to)
        return replace(record, source=self._source, key=task.entry.key, stamp=task.stamp)

    def _note_no_garment(self, entry: Entry) -> None:
        if self._manifest.source.is_feed:
            self._passed_over[NOT_CLOTHING] += 1
        else:
            remedy = "state its part, or put it in a folder named for that"
            self._skipped.append(
                Skip(entry.place, f"No garment was recognised. If it is one, {remedy}.")
            )

    def _summary(self) -> IndexSummary:
        flags = self._catalog.database.read(
            """SELECT value, count(*) FROM items, json_each(record, '$.seen.flags')
            WHERE source = ? AND listed GROUP BY value""",
            self._source,
        )
        return IndexSummary(
            **{name: self._counts[name] for name in ("added", "updated", "unchanged", "left")},
            total=len(self._catalog),
            skipped=tuple(self._skipped),
            passed_over=dict(self._passed_over),
            flags=dict(flags),
            renamed=self._renamed,
        )
