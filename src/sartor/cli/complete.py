"""`sartor complete`."""

from pathlib import Path
from typing import Annotated

import typer

import sartor
from sartor.cli import console, recommending
from sartor.styling.options import COUNT


def complete(
    items: console.Items,
    catalog: Annotated[Path, typer.Option(metavar="DIR", help="The catalogue to add from.")],
    part: Annotated[
        str | None, typer.Option(help="The part to add. By default, whatever the outfit lacks.")
    ] = None,
    n: recommending.CountOption = COUNT,
    where: recommending.WhereOption = None,
    dress_over_trousers: recommending.TrousersOption = False,
    model: console.ModelOption = None,
    export: recommending.ExportOption = None,
    as_json: console.JsonOption = False,
) -> None:
    """List the best items to add to an outfit."""
    from sartor.report.advice import additions_view

    recommending.deliver(
        lambda progress: sartor.complete(
            items,
            catalog=catalog,
            model=model,
            part=part,
            n=n,
            where=recommending.read_where(where),
            dress_over_trousers=dress_over_trousers,
            progress=progress,
        ),
        lambda outfits: additions_view(outfits, len(items)),
        export=export,
        as_json=as_json,
    )
