"""The one place that reads users' text files and tables, as spreadsheets and people save them."""

import csv
import json
import os
import re
import unicodedata
from collections.abc import Callable, Collection, Generator, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass
from itertools import islice
from operator import itemgetter
from pathlib import Path
from typing import Any

from sartor.errors import SartorError

_SEPARATORS = ",\t;|"
_CODE_FENCE = "```"
_LINES_ABOVE_HEADER = 50
_LONGEST_CELL = 2**24
_ROUNDED_NUMBER = re.compile(r"\d[.,]\d+E\+\d\d|\dE\+\d\d")


def column_name(heading: str) -> str:
    """A heading in the one spelling that Sartor uses: `Image Link` is `image_link`."""
    return "_".join(heading.casefold().split())


def plain_id(text: str) -> str:
    """An id with its accents composed, as they are typed; macOS takes them apart in file names."""
    return unicodedata.normalize("NFC", text.strip())


def read_lines(path: Path) -> Generator[str, None, None]:
    """A UTF-8 file's lines, with their endings."""
    if not path.is_file():
        raise SartorError(f"There is no file {path}.")
    count = 0
    try:
        with path.open(encoding="utf-8-sig", newline="") as file:
            for line in file:
                count += 1
                yield line
    except UnicodeDecodeError as error:
        count += 1 + error.object[: error.start].count(b"\n")
        raise SartorError(
            f"{path}, line {count}: this is not UTF-8 text. Save it in that encoding, which "
            'spreadsheets call "CSV UTF-8".'
        ) from None


def read_json(path: Path) -> Any:
    try:
        return json.loads("".join(read_lines(path)))
    except json.JSONDecodeError as error:
        raise SartorError(f"{path}, line {error.lineno}: not valid JSON ({error.msg}).") from None


def read_json_lines(path: Path) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each line's place, for messages, and its object."""
    for number, line in enumerate(read_lines(path), 1):
        if line.strip():
            place = f"{path}, line {number}"
            try:
                fields = json.loads(line)
            except json.JSONDecodeError as error:
                raise SartorError(f"{place}: not one JSON object a line ({error.msg}).") from None
            if not isinstance(fields, dict):
                raise SartorError(f'{place}: expected an object, such as {{"items": ["a", "b"]}}.')
            yield place, fields


@dataclass(frozen=True, slots=True)
class Row:
    """A row's cells that are not blank, by column name."""

    place: str
    """The file and line, for messages."""
    cells: dict[str, str]

    def get(self, *columns: str) -> str | None:
        """The first of these cells that is not blank."""
        return next((self.cells[column] for column in columns if column in self.cells), None)

    def id(self, *columns: str) -> str | None:
        """Like `get`, but refuses a long number that a spreadsheet has rounded."""
        value = self.get(*columns)
        if value and _ROUNDED_NUMBER.fullmatch(value):
            raise self.error(
                f"the id {value!r} is a long number that a spreadsheet has rounded. "
                "Format the column as text, and enter the ids again."
            )
        return value and plain_id(value)

    def error(self, problem: str) -> SartorError:
        return SartorError(f"{self.place}: {problem}")


@dataclass(frozen=True, slots=True)
class Table:
    """A file of separated values whose header has been found."""

    path: Path
    separator: str
    columns: tuple[str, ...]
    header_line: int

    def rows(self, *, whole: bool = False) -> Iterator[Row]:
        """The rows that are not empty. With `whole`, a file that stops in mid-row is refused."""
        width = len(self.columns)
        for line, cells, ended in self._records():
            cells = [_clean(cell) for cell in cells]
            named = {name: cell for name, cell in zip(self.columns, cells, strict=False) if cell}
            named.pop("", None)
            row = Row(f"{self.path}, line {line}", named)
            if any(cells[width:]):
                raise row.error(
                    f"{len(cells)} cells, but the header has {width}. "
                    f"Put quotes around any value that holds {self.separator!r}."
                )
            if whole and named and not ended and len(cells) < width:
                raise row.error("the file stops in the middle of this row. Export it again.")
            is_header_again = all(column_name(cell) == name for name, cell in named.items())
            if not (is_header_again or cells[0] == _CODE_FENCE):
                yield row

    def lacks_line_ending(self) -> bool:
        """True of a file cut inside a row, but also of some that are whole."""
        with self.path.open("rb") as file:
            file.seek(-1, os.SEEK_END)
            return file.read() not in b"\r\n"

    def count_rows(self) -> int:
        """The rows that are not empty, counted several times faster than they are read."""
        return sum(1 for _ in self._unchecked())

    def skim(self, *columns: str) -> Iterator[tuple[str, ...]]:
        """Each row's cells in two or more columns, as written: as fast as `count_rows`."""
        width = len(self.columns)
        pick = itemgetter(*(self.columns.index(c) if c in self.columns else -1 for c in columns))
        blanks = [""] * width
        return (pick(cells + blanks) for cells in self._unchecked())

    def _unchecked(self) -> Iterator[list[str]]:
        lines = islice(read_lines(self.path), self.header_line, None)
        with suppress(csv.Error):  # `rows` refuses the file, and can name the line.
            yield from filter(any, _split(lines, self.separator))

    def _records(self) -> Iterator[tuple[int, list[str], bool]]:
        """Each record's first line, its cells, and whether a line ending closes it."""
        spanned: list[str] = []

        def lines() -> Iterator[str]:
            for text in islice(read_lines(self.path), self.header_line, None):
                spanned.append(text)
                yield text

        line = self.header_line + 1
        try:
            for cells in _split(lines(), self.separator):
                if len(spanned) > 1 or spanned[0].count('"') % 2:
                    # Read leniently, one stray quote swallows every row up to the next.
                    next(_split(iter(spanned), self.separator, strict=True))
                yield line, cells, spanned[-1].endswith(("\n", "\r"))
                line += len(spanned)
                spanned.clear()
        except csv.Error as error:
            raise SartorError(
                f"{self.path}, line {line}: a quote is not closed, or the file is cut short "
                f'({error}). Inside quotes, write a quote as "".'
            ) from None


def find_table(path: Path, is_header: Callable[[Collection[str]], bool], *, needs: str) -> Table:
    """Find the header, under any title rows and with any common separator.

    `needs` says, for the message, which columns `is_header` looks for.
    """
    with closing(read_lines(path)) as lines:
        top = list(islice(lines, _LINES_ABOVE_HEADER))
    for number, line in enumerate(top, 1):
        splits = {mark: next(_split(iter([line[:100_000]]), mark)) for mark in _SEPARATORS}
        for separator in sorted(splits, key=lambda mark: -len(splits[mark])):
            columns = tuple(column_name(_clean(cell)) for cell in splits[separator])
            if is_header(columns):
                if repeated := {name for name in columns if name and columns.count(name) > 1}:
                    raise SartorError(
                        f"{path}, line {number}: two columns are named {min(repeated)!r}. "
                        "Rename one."
                    )
                return Table(path, separator, columns, number)
    first = next((line.strip() for line in top if line.strip()), None)
    found = f"It starts with {first[:80]!r}." if first else "It is empty."
    raise SartorError(f"{path} has no header row with {needs}. {found}")


def _split(lines: Iterator[str], separator: str, *, strict: bool = False) -> Iterator[list[str]]:
    # The default limit is less than some shops' product descriptions.
    csv.field_size_limit(max(csv.field_size_limit(), _LONGEST_CELL))
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def _clean(cell: str) -> str:
    """A cell without its padding, or the apostrophe that keeps it from being a formula."""
    cell = cell.replace("\0", "").strip().strip("\ufeff\u200b")
    return cell[1:] if cell.startswith(("'=", "'+", "'-", "'@")) else cell
