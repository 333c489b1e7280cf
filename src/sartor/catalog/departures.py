"""Which source a catalogue is hearing from again, and which items have left it."""

import os
import warnings
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from sartor.catalog.database import as_array
from sartor.catalog.ledger import in_batches
from sartor.catalog.manifest import Manifest
from sartor.catalog.record import Record
from sartor.catalog.sources.entry import Entry, is_url
from sartor.catalog.sources.spool import Spool
from sartor.catalog.store import BLOCK, Catalog
from sartor.errors import SartorError
from sartor.vision.photo import digest

_FEW = 5


def source_number(catalog: Catalog, manifest: Manifest) -> int:
    """The catalogue's number for a source. A source is known by its path or, as folders and
    shops' exports get new names, by listing at least half of an earlier one's items."""
    path = os.fsencode(manifest.source.path.resolve())
    find = "SELECT number FROM sources WHERE path = ?"
    if not catalog.database.read(find, path):
        earlier = _earlier_source(catalog, manifest)
        with catalog.writing() as ledger:
            ledger.execute(
                "UPDATE OR IGNORE sources SET path = ? WHERE number = ?", (path, earlier)
            )
            ledger.execute("INSERT OR IGNORE INTO sources (path) VALUES (?)", (path,))
    return int(catalog.database.read(find, path)[0][0])


def check_whole(catalog: Catalog, manifest: Manifest, source: int) -> None:
    """Refuse a feed that stops without a line ending and also lacks items that it had."""
    if manifest.source.may_be_cut and (id := next(_departed(catalog, manifest, source), None)):
        raise SartorError(
            f"{manifest.source.path} seems cut short: its last line has no ending, and it lacks "
            f"{id!r}. Nothing was changed. Export it again or, if it is whole, end that line or "
            "index it with --allow-shrink."
        )


def retire_departed(
    catalog: Catalog, manifest: Manifest, source: int, *, allow_shrink: bool
) -> int:
    """Make unavailable the items that a source no longer lists, and count them."""
    departed = Spool[str]()
    for id in _departed(catalog, manifest, source):
        departed.add(id, id)
    listed = _count_listed(catalog, source)
    if len(departed) > max(listed / 2, _FEW) and not allow_shrink:
        warnings.warn(
            f"{manifest.source.path} lacks {len(departed):,} of the {listed:,} items that it had, "
            "so it may be cut short, and they are left as they were. If they are really gone, "
            "index it with --allow-shrink.",
            stacklevel=2,
        )
        return 0
    for ids in in_batches(departed):
        with catalog.writing() as ledger:
            for record in filter(None, map(ledger.find, ids)):
                ledger.put(record.departed())
    return len(departed)


def _earlier_source(catalog: Catalog, manifest: Manifest) -> int | None:
    is_feed = manifest.source.is_feed
    # Yesterday's export often lies beside today's, but a folder that was renamed is gone.
    candidates = as_array(
        number
        for number, path in catalog.database.read("SELECT number, path FROM sources")
        if is_feed or not Path(os.fsdecode(path)).exists()
    )
    is_same = _is_same_product if is_feed else _is_same_photo
    shared: Counter[int] = Counter()
    for page in manifest.pages():
        entries = {entry.key: entry for entry in page}
        rows = catalog.database.read(
            """SELECT source, key, record FROM items WHERE listed
            AND source IN (SELECT value FROM json_each(?))
            AND key IN (SELECT value FROM json_each(?))""",
            *(candidates, as_array(entries)),
        )
        shared.update(
            source
            for source, key, record in rows
            if is_same(entries[key], Record.from_json(record))
        )
    for source, count in shared.most_common():
        if count >= _count_listed(catalog, source) / 2:
            return source
    return None


def _is_same_product(entry: Entry, record: Record) -> bool:
    """An id alone does not tell, as two shops may both number their products from 1."""
    title = entry.listing.title
    return (title is not None and title == record.listing.title) or entry.stamp() == record.stamp


def _is_same_photo(entry: Entry, record: Record) -> bool:
    """A file's name alone does not tell, as every camera has an IMG_0001."""
    if entry.stamp() == record.stamp:
        return True
    files = (Path(photo) for photo in entry.photos if isinstance(photo, str) and not is_url(photo))
    with suppress(OSError):
        return record.look.photo in (digest(file.read_bytes()) for file in files if file.is_file())
    return False


def _count_listed(catalog: Catalog, source: int) -> int:
    query = "SELECT count(*) FROM items WHERE source = ? AND listed"
    return int(catalog.database.read(query, source)[0][0])


def _departed(catalog: Catalog, manifest: Manifest, source: int) -> Iterator[str]:
    """The id of each item that the source listed last time, and lists no more."""
    query = "SELECT id, key FROM items WHERE source = ? AND key > ? AND listed ORDER BY key LIMIT ?"
    last = ""
    while rows := catalog.database.read(query, source, last, BLOCK):
        yield from (id for id, key in rows if key not in manifest.entries)
        last = rows[-1][1]
