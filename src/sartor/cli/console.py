"""What the commands share: their common options, and how results and progress are printed."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any

import typer

from sartor.progress import Progress

Items = Annotated[
    list[str],
    typer.Argument(
        metavar="ITEM...",
        help="Photos or, with --catalog, ids. upper=shirt.jpg states the part.",
    ),
]
CatalogArgument = Annotated[Path, typer.Argument(metavar="CATALOG", help="A catalogue folder.")]
CatalogOption = Annotated[
    Path | None, typer.Option("--catalog", metavar="DIR", help="A catalogue folder.")
]
ModelOption = Annotated[
    Path | None,
    typer.Option("--model", metavar="DIR", help="A model folder, in place of the shipped model."),
]
DeviceOption = Annotated[str, typer.Option("--device", help="cpu or cuda.")]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def print_json(value: Any) -> None:
    """Print a value as one line of JSON."""
    print(json.dumps(value, allow_nan=False))


def show(*renderables: Any) -> None:
    """Print Rich renderables. A string is never read as markup."""
    from rich.console import Console

    Console(markup=False, highlight=False, emoji=False).print(*renderables)


def tell(message: str) -> None:
    """Print a warning or a remark on standard error."""
    typer.echo(message, err=True)


@contextmanager
def progress_bars() -> Iterator[Progress]:
    """Draw one bar for each stage of a job, on standard error."""
    from rich import progress
    from rich.console import Console

    console = Console(stderr=True)
    columns = (*progress.Progress.get_default_columns(), progress.MofNCompleteColumn())
    tasks: dict[str, progress.TaskID] = {}
    with progress.Progress(*columns, console=console, redirect_stdout=False) as bars:

        def report(stage: str, done: int, total: int | None) -> None:
            if stage not in tasks:
                tasks[stage] = bars.add_task(stage, total=total)
            bars.update(tasks[stage], completed=done, total=total)

        yield report
