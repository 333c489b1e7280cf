"""Which source a catalogue is hearing from again, and which items have left it."""

import os
import warnings
from collections import Counter
from collections.abc import Iterator

from sartor.catalog.database import as_array
from sartor.catalog.ledger import in_batches
from sartor.catalog.manifest import Manifest
from sartor.catalog.sources.spool import Spool
from sartor.catalog.store import BLOCK, Catalog

_FEW = 5


def source_number(catalog: Catalog, manifest: Manifest) -> int:
    """The catalogue's number for a source. A source is known by its path or, as shops' exports
    get a new name each time, a feed by listing most of an earlier one's products and photos."""
    path = os.fsencode(manifest.source.path.resolve())
    find = "SELECT number FROM sources WHERE path = ?"
    if not catalog.database.read(find, path):
        earlier = _earlier_feed(catalog, manifest) if manifest.source.is_feed else None
        with catalog.writing() as ledger:
            ledger.execute(
                "UPDATE OR IGNORE sources SET path = ? WHERE number = ?", (path, earlier)
            )
            ledger.execute("INSERT OR IGNORE INTO sources (path) VALUES (?)", (path,))
    return int(catalog.database.read(find, path)[0][0])


def retire_departed(
    catalog: Catalog, manifest: Manifest, source: int, *, allow_shrink: bool
) -> int:
    """Make unavailable the items that a source no longer lists, and count them."""
    departed = Spool[str]()
    for id, key in _listed(catalog, source):
        if key not in manifest.entries:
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


def _earlier_feed(catalog: Catalog, manifest: Manifest) -> int | None:
    shared: Counter[int] = Counter()
    for page in manifest.pages():
        stamps = {entry.key: entry.stamp() for entry in page}
        rows = catalog.database.read(
            """SELECT source, key, json_extract(record, '$.stamp') FROM items WHERE listed
            AND source IN (SELECT number FROM sources)
            AND key IN (SELECT value FROM json_each(?))""",
            as_array(stamps),
        )
        shared.update(source for source, key, stamp in rows if stamps[key] == stamp)
    for source, count in shared.most_common():
        if count >= _count_listed(catalog, source) / 2:
            return source
    return None


def _count_listed(catalog: Catalog, source: int) -> int:
    query = "SELECT count(*) FROM items WHERE source = ? AND listed"
    return int(catalog.database.read(query, source)[0][0])


def _listed(catalog: Catalog, source: int) -> Iterator[tuple[str, str]]:
    """The id and key of each item that the source listed last time."""
    query = "SELECT id, key FROM items WHERE source = ? AND key > ? AND listed ORDER BY key LIMIT ?"
    last = ""
    while rows := catalog.database.read(query, source, last, BLOCK):
        yield from rows
        last = rows[-1][1]
