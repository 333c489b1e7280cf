"""What `fix`, `complete` and `suggest` share."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

import typer

from sartor.cli.console import print_json, progress_bars, show
from sartor.errors import SartorError
from sartor.outfit import Explanation
from sartor.progress import Progress

if TYPE_CHECKING:
    from sartor.styling.fixing import Fix

Result = TypeVar("Result", bound="Explanation | Fix")

CountOption = Annotated[int, typer.Option("-n", metavar="N", help="How many to list.")]
WhereOption = Annotated[
    list[str] | None,
    typer.Option(
        metavar="COLUMN=VALUE",
        help="Recommend only items with this value. Repeat a column to accept several.",
    ),
]
TrousersOption = Annotated[
    bool, typer.Option("--dress-over-trousers", help="Allow trousers with a dress.")
]
ExportOption = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Also write them to a .csv or .jsonl file.")
]


def read_where(conditions: list[str] | None) -> dict[str, list[str]]:
    """The values that each column may have."""
    where: dict[str, list[str]] = {}
    for condition in conditions or ():
        column, equals, value = condition.partition("=")
        if not equals:
            raise SartorError(f"--where takes COLUMN=VALUE, as in color=navy, not {condition!r}.")
        where.setdefault(column, []).append(value)
    return where


def deliver(
    recommend: Callable[[Progress], Sequence[Result]],
    view: Callable[[Sequence[Result]], Any],
    *,
    export: Path | None,
    as_json: bool,
) -> None:
    """Make recommendations, print them, and write them to a file if one is named."""
    from sartor.report import export as exporting

    if export is not None:
        exporting.check_export_path(export)
    with progress_bars() as progress:
        results = recommend(progress)
    if export is not None:
        exporting.export(results, export)
    if as_json:
        print_json([result.to_dict() for result in results])
    else:
        show(view(results))
