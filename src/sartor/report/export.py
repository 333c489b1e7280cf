"""Items and recommendations as files: CSV for spreadsheets, JSON Lines for programs."""

import csv
import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any, TextIO

from sartor.catalog.sources.spool import Spool
from sartor.errors import SartorError
from sartor.outfit import Explanation, Item

if TYPE_CHECKING:
    from sartor.styling.fixing import Fix

Row = dict[str, Any]

_SUFFIXES = (".csv", ".jsonl")
# A spreadsheet set to another separator starts a cell after a semicolon, a tab or a new line too.
_BEFORE_FORMULA = re.compile(r"""((?:^|[;\t\r\n])[ "]*)(?=[=+\-@])""")
# How each export begins: items, outfits and fixes as CSV, the same as JSON Lines, or no results.
_EXPORT_OPENING = re.compile(
    r"id,part,category,title,colors,color_names,|outfit,score,summary,influence_colors,"
    r"|action,item,reason,before,after,new_color"
    r'|\{"id": ".*", "part": "\w+", "colors": \[\{"hex": |\{"score": \S+, "logit": '
    r'|\{"action": "\w+", "item": ".*", "position": |\s*\Z'
)


def check_export_path(path: Path) -> None:
    """Refuse a file that cannot or must not be written, before the work of filling it."""
    if path.suffix.lower() not in _SUFFIXES:
        raise SartorError(f"Cannot export to {path}: end its name with .csv or .jsonl.")
    if not path.parent.is_dir():
        raise SartorError(f"Cannot export to {path}: there is no folder {path.parent}.")
    if path.exists() and not (path.is_file() and _is_export(path)):
        raise SartorError(f"{path} exists and is not an earlier export. Choose another name.")


def export(results: "Iterable[Item | Explanation | Fix]", path: str | Path) -> None:
    """Write items, outfits or fixes, by the file's suffix. An outfit takes a CSV row per item."""
    path = Path(path)
    check_export_path(path)
    with _replacing(path) as file:
        if path.suffix.lower() == ".jsonl":
            file.writelines(json.dumps(result.to_dict()) + "\n" for result in results)
        else:
            file.write("\ufeff")  # Without it, Excel reads UTF-8 as a local code page.
            numbered = enumerate(results, 1)
            _write_csv((row for number, each in numbered for row in _rows(each, number)), file)


def write_outfits(outfits: Mapping[str, Sequence[str]], file: TextIO) -> None:
    """Outfits by name, as the outfits CSV that `sartor train` reads."""
    rows = ({"outfit": name, "item": id} for name, ids in outfits.items() for id in ids)
    _write_csv(rows, file, columns=("outfit", "item"))


def _is_export(path: Path) -> bool:
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        return _EXPORT_OPENING.match(file.read(10_000)) is not None


def _rows(result: "Item | Explanation | Fix", number: int) -> Iterator[Row]:
    if isinstance(result, Item):
        yield _item_row(result, "id", {})
    elif isinstance(result, Explanation):
        outfit = {"outfit": number, "score": round(result.score, 1), "summary": result.summary}
        for item, influence in zip(result.items, result.influences, strict=True):
            reasons = {
                "influence_colors": influence and round(influence.colors, 4),
                "influence_shape": influence and round(influence.shape, 4),
            }
            yield _item_row(item, "item", outfit | reasons)
    else:
        fields = result.to_dict()
        fix = {name: fields[name] for name in ("action", "item", "reason")}
        fix |= {"before": round(result.before.score, 1), "after": round(result.after.score, 1)}
        fix["new_color"] = fields["color"]
        yield _item_row(result.replacement, "replacement", fix) if result.replacement else fix


def _item_row(item: Item, id_column: str, first: Row) -> Row:
    row = first | {
        id_column: item.id,
        "part": item.part.value,
        "category": item.category,
        "title": item.title,
        "colors": " ".join(swatch.hex for swatch in item.colors),
        "color_names": ", ".join(swatch.name for swatch in item.colors),
        "available": str(item.available).lower(),
        "group": item.group,
        "flags": " ".join(item.flags),
    }
    return row | {name: value for name, value in item.attributes.items() if name not in row}


def _write_csv(rows: Iterable[Row], file: TextIO, columns: Sequence[str] = ()) -> None:
    # Any row may bring a new column, so the rows wait on disk until the header is known.
    header, waiting = dict.fromkeys(columns), Spool[Row]()
    for row in rows:
        header |= dict.fromkeys(row)
        waiting.add("", row)
    writer = csv.writer(file)
    writer.writerow(map(_inert, header))
    writer.writerows([_inert(row.get(name)) for name in header] for row in waiting)


def _inert(value: Any) -> Any:
    """Text that a spreadsheet would run gets a leading apostrophe. Numbers stay numbers."""
    return _BEFORE_FORMULA.sub(r"\1'", value) if isinstance(value, str) else value


@contextmanager
def _replacing(path: Path) -> Iterator[TextIO]:
    """A file that takes the place of `path` only once it is whole."""
    with TemporaryDirectory(dir=path.parent, prefix=f".{path.name}-") as folder:
        draft = Path(folder) / path.name
        with draft.open("w", encoding="utf-8", errors="backslashreplace", newline="") as file:
            yield file
        draft.replace(path)
