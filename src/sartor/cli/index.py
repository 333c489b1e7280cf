"""`sartor index`"""

from pathlib import Path
from typing import Annotated

import typer

from sartor.cli import console
from sartor.errors import SartorError


def index(
    source: Annotated[
        Path,
        typer.Argument(
            metavar="SOURCE", help="A folder, an items CSV, a shop feed or a Polyvore data set."
        ),
    ],
    catalog: console.CatalogArgument,
    model: console.ModelOption = None,
    engine: Annotated[str, typer.Option(help="local or ray.")] = "local",
    address: Annotated[
        str | None, typer.Option(help="The Ray cluster to join, in place of a local Ray.")
    ] = None,
    device: console.DeviceOption = "cpu",
    allow_private: Annotated[
        bool,
        typer.Option("--allow-private", help="Fetch images from private and loopback addresses."),
    ] = False,
    allow_shrink: Annotated[
        bool,
        typer.Option("--allow-shrink", help="Accept that most of the source's items have left it."),
    ] = False,
    restore: Annotated[
        bool, typer.Option("--restore", help="Bring back the source's items that were removed.")
    ] = False,
    as_json: console.JsonOption = False,
) -> None:
    """Add photos to a catalogue, or bring it up to date."""
    from sartor.api import cataloging
    from sartor.report.listing import problem_lines, summary_lines

    with console.progress_bars() as progress:
        summary = cataloging.index(
            source,
            catalog,
            model=model,
            engine=engine,
            address=address,
            device=device,
            allow_private=allow_private,
            allow_shrink=allow_shrink,
            restore=restore,
            progress=progress,
        )
    for line in problem_lines(summary):
        console.tell(line)
    if as_json:
        console.print_json(summary.to_dict())
    else:
        print(*summary_lines(summary), sep="\n")
    if summary.skipped and not (summary.added or summary.updated or summary.unchanged):
        raise SartorError(f"No item of {source} could be indexed, for the reasons above.")
