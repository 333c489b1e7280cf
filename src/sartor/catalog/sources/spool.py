"""Values held on disk, so that a source of any size is read in the same memory."""

import pickle
import sqlite3
import weakref
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Generic, TypeVar

Value = TypeVar("Value")


class Spool(Generic[Value]):
    """Values filed under keys, in a private temporary file that goes with this object."""

    def __init__(self) -> None:
        self._file = sqlite3.connect("", check_same_thread=False)
        self._file.execute("CREATE TABLE spool (key BLOB, value BLOB)")
        self._file.execute("CREATE INDEX by_key ON spool (key)")
        self._count = 0
        weakref.finalize(self, self._file.close)

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[Value]:
        for (value,) in self._file.execute("SELECT value FROM spool ORDER BY rowid"):
            yield pickle.loads(value)

    def add(self, key: str, value: Value) -> None:
        self._file.execute("INSERT INTO spool VALUES (?, ?)", (key, pickle.dumps(value)))
        self._count += 1

    def get(self, key: str) -> Value | None:
        """The first value under a key."""
        row = self._file.execute("SELECT value FROM spool WHERE key = ?", (key,)).fetchone()
        return pickle.loads(row[0]) if row else None

    def __contains__(self, key: str) -> bool:
        return bool(self._file.execute("SELECT 1 FROM spool WHERE key = ?", (key,)).fetchone())

    def groups(self) -> Iterator[list[Value]]:
        """The values under each key, in order of the keys' first appearance."""
        rows = self._file.execute(
            """SELECT key, value FROM (SELECT key, min(rowid) AS first FROM spool GROUP BY key)
            JOIN spool USING (key) ORDER BY first, spool.rowid"""
        )
        for _, group in groupby(rows, key=lambda row: row[0]):
            yield [pickle.loads(value) for _, value in group]


def grouped(pairs: Iterable[tuple[str, Value]]) -> Iterator[list[Value]]:
    """Bring together the values that share a key, wherever they stand."""
    spool = Spool[Value]()
    for key, value in pairs:
        spool.add(key, value)
    return spool.groups()
