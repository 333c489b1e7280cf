"""`sartor fix`."""

from typing import Annotated

import typer

import sartor
from sartor.cli import console, recommending
from sartor.styling.options import COUNT


def fix(
    items: console.Items,
    catalog: console.CatalogOption = None,
    pin: Annotated[
        list[str] | None, typer.Option(metavar="ITEM", help="Keep this item as it is. Repeatable.")
    ] = None,
    actions: Annotated[
        list[str] | None,
        typer.Option("--action", metavar="ACTION", help="Only swap, drop or recolor. Repeatable."),
    ] = None,
    n: recommending.CountOption = COUNT,
    where: recommending.WhereOption = None,
    dress_over_trousers: recommending.TrousersOption = False,
    model: console.ModelOption = None,
    export: recommending.ExportOption = None,
    as_json: console.JsonOption = False,
) -> None:
    """List the single changes that help an outfit most."""
    from sartor.report.advice import fixes_view

    recommending.deliver(
        lambda progress: sartor.fix(
            items,
            catalog=catalog,
            model=model,
            pin=pin or (),
            actions=actions or (),
            n=n,
            where=recommending.read_where(where),
            dress_over_trousers=dress_over_trousers,
            progress=progress,
        ),
        fixes_view,
        export=export,
        as_json=as_json,
    )
