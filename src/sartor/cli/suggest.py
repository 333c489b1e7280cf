"""`sartor suggest`."""

from typing import Annotated

import typer

import sartor
from sartor.cli import console, recommending
from sartor.styling.options import COST, COUNT, VARIETY


def suggest(
    catalog: console.CatalogArgument,
    n: recommending.CountOption = COUNT,
    include: Annotated[
        list[str] | None,
        typer.Option(metavar="ITEM", help="An id or a photo to put in every outfit. Repeatable."),
    ] = None,
    exclude: Annotated[
        list[str] | None, typer.Option(metavar="ID", help="An item to leave out. Repeatable.")
    ] = None,
    variety: Annotated[
        float,
        typer.Option(metavar="V", help="0 gives the plain best; 1 seldom repeats an item."),
    ] = VARIETY,
    cost: Annotated[
        float,
        typer.Option(metavar="LOGITS", help="What a coat, layer or accessory must add to be worn."),
    ] = COST,
    where: recommending.WhereOption = None,
    dress_over_trousers: recommending.TrousersOption = False,
    model: console.ModelOption = None,
    export: recommending.ExportOption = None,
    as_json: console.JsonOption = False,
) -> None:
    """List the best whole outfits in a catalogue."""
    from sartor.report.advice import outfits_view

    recommending.deliver(
        lambda progress: sartor.suggest(
            catalog,
            model=model,
            n=n,
            include=include or (),
            exclude=exclude or (),
            variety=variety,
            cost=cost,
            where=recommending.read_where(where),
            dress_over_trousers=dress_over_trousers,
            progress=progress,
        ),
        outfits_view,
        export=export,
        as_json=as_json,
    )
