"""The SQLite file that is a catalogue's record."""

import json
import sqlite3
import weakref
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Lock
from typing import Any

from sartor.errors import SartorError, SetupError

FORMAT = 1
FILE = "catalog.sqlite"
MAX_CATALOG_ITEMS = 2_000_000

_APPLICATION_ID = int.from_bytes(b"SRTR")
_WAIT_SECONDS = 60
_SCHEMA = (
    # The other columns follow from `record`, and are kept so that reading derives nothing.
    """CREATE TABLE items (
        number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, source INTEGER, key TEXT,
        photo TEXT NOT NULL, look TEXT NOT NULL, part INTEGER NOT NULL, listed INTEGER NOT NULL,
        color TEXT NOT NULL, words TEXT NOT NULL, palette BLOB, item TEXT NOT NULL,
        record TEXT NOT NULL, UNIQUE (source, key))""",
    "CREATE INDEX items_by_photo ON items (photo)",
    "CREATE INDEX items_to_browse ON items (part, color, words)",
    """CREATE TABLE features (
        look TEXT NOT NULL, recipe TEXT NOT NULL, palette BLOB NOT NULL, shape BLOB NOT NULL,
        UNIQUE (look, recipe))""",
    "CREATE TABLE sources (number INTEGER PRIMARY KEY, path TEXT NOT NULL UNIQUE)",
    # Entries to keep out: removed by the user (no stamp), or a photo that showed no garment.
    "CREATE TABLE exclusions (source INTEGER, key TEXT, stamp TEXT, PRIMARY KEY (source, key))",
    """CREATE TABLE outfits (
        number INTEGER PRIMARY KEY AUTOINCREMENT, members TEXT NOT NULL UNIQUE,
        items TEXT NOT NULL)""",
    "CREATE TABLE totals (items INTEGER NOT NULL, revision INTEGER NOT NULL)",
    "INSERT INTO totals VALUES (0, 0)",
    "CREATE TABLE changes (id TEXT PRIMARY KEY, revision INTEGER NOT NULL UNIQUE) WITHOUT ROWID",
    *(
        f"""CREATE TRIGGER after_{event} AFTER {event} ON items BEGIN
            UPDATE totals SET items = items + {change}, revision = revision + 1;
            DELETE FROM changes WHERE id = {row}.id;
            INSERT INTO changes SELECT {row}.id, revision FROM totals; END"""
        for event, row, change in (
            ("insert", "new", 1),
            ("update", "new", 0),
            ("delete", "old", -1),
        )
    ),
    f"PRAGMA application_id = {_APPLICATION_ID}",
    f"PRAGMA user_version = {FORMAT}",
)


def is_catalog(folder: Path) -> bool:
    return (folder / FILE).is_file()


def check_capacity(count: int) -> None:
    """Refuse a number of items that a catalogue cannot hold."""
    if count > MAX_CATALOG_ITEMS:
        raise SartorError(
            f"A catalogue holds at most {MAX_CATALOG_ITEMS:,} items, and this would make more. "
            "Split the source over several catalogues."
        )


def check_creatable(folder: Path) -> None:
    """Refuse to start a catalogue among someone's files."""
    if not folder.exists():
        return
    # Another process may be creating the same catalogue, so list first and look for it after.
    in_use = folder.is_file() or any(path.name != ".DS_Store" for path in folder.iterdir())
    if in_use and not is_catalog(folder):
        raise SartorError(
            f"{folder} is not a catalogue and is not empty. Name a new or empty folder."
        )


def as_array(values: Iterable[str | int]) -> str:
    """Any number of values as one SQL parameter, to be read with `json_each(?)`."""
    return json.dumps(list(values))


class Database:
    """A connection each for reads, scans and writes, so that a read never waits for those."""

    def __init__(self, folder: Path, *, create: bool) -> None:
        self.folder = folder.resolve()
        self._path = self.folder / FILE
        if create:
            check_creatable(folder)
            folder.mkdir(parents=True, exist_ok=True)
        elif not is_catalog(folder):
            raise SartorError(
                f"{folder} is not a catalogue. `sartor index SOURCE {folder}` makes one."
            )
        self._read_lock, self._scan_lock, self._write_lock = Lock(), Lock(), Lock()
        self._closers: list[weakref.finalize[..., Database]] = []
        with self._explaining_errors():
            self._reader, self._scanner, self._writer = (self._connect() for _ in range(3))
            if self._is_blank(self._writer):
                self._lay_out()
        self._check_format()

    def read(self, query: str, *parameters: Any) -> list[Any]:
        """All the rows of a query, as last committed by any process."""
        with self._read_lock, self._explaining_errors():
            return self._reader.execute(query, parameters).fetchall()

    def scan(self, query: str, *parameters: Any) -> list[Any]:
        """Like `read`, for a query that may go through every item."""
        with self._scan_lock, self._explaining_errors():
            return self._scanner.execute(query, parameters).fetchall()

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """Write alone among all processes. The changes are on disk when the block ends."""
        with self._write_lock, self._explaining_errors(), self._writer:
            self._writer.execute("BEGIN IMMEDIATE")
            yield self._writer

    def close(self) -> None:
        with self._write_lock, self._scan_lock, self._read_lock:
            for close in self._closers:
                close()

    def _connect(self) -> sqlite3.Connection:
        connection = sqlite3.connect(
            self._path, timeout=_WAIT_SECONDS, isolation_level=None, check_same_thread=False
        )
        self._closers.append(weakref.finalize(self, connection.close))
        connection.execute("PRAGMA synchronous = FULL")
        return connection

    @staticmethod
    def _is_blank(connection: sqlite3.Connection) -> bool:
        """True for a new file, and for one whose creation was interrupted."""
        return connection.execute("SELECT 1 FROM sqlite_master").fetchone() is None

    def _lay_out(self) -> None:
        from filelock import FileLock

        # Large pages hold several shape vectors each, where small ones would be a quarter empty.
        self._writer.execute("PRAGMA page_size = 16384")
        # Of two connections that change the journal mode at once, one fails instead of waiting.
        with FileLock(self.folder / ".creating.lock"):
            self._writer.execute("PRAGMA journal_mode = WAL")
        with self.transaction() as connection:
            if self._is_blank(connection):
                for statement in _SCHEMA:
                    connection.execute(statement)

    def _check_format(self) -> None:
        [(application,)] = self.read("PRAGMA application_id")
        [(version,)] = self.read("PRAGMA user_version")
        if application != _APPLICATION_ID:
            raise SartorError(f"{self._path} belongs to another program. Name another folder.")
        if version > FORMAT:
            raise SartorError(
                f"The catalogue in {self.folder} has format {version}, but this Sartor "
                f"reads up to format {FORMAT}. Upgrade Sartor."
            )

    @contextmanager
    def _explaining_errors(self) -> Iterator[None]:
        """A full disk or a damaged file is the user's to mend; any other error is a bug."""
        try:
            yield
        except UnicodeEncodeError as error:
            raise SartorError(f"{error.object[:80]!r} is not valid Unicode text.") from None
        except sqlite3.DatabaseError as error:
            if type(error) not in (sqlite3.DatabaseError, sqlite3.OperationalError):
                raise
            raise SetupError(f"The catalogue {self._path} cannot be used: {error}.") from error
