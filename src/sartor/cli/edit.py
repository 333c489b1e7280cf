"""`sartor edit`"""

from typing import Annotated

import typer

from sartor.cli import console
from sartor.errors import SartorError


def edit(
    catalog: console.CatalogArgument,
    id: Annotated[str, typer.Argument(metavar="ID", help="The item's id.")],
    part: Annotated[str | None, typer.Option(help="Where it is worn.")] = None,
    color: Annotated[
        str | None, typer.Option(help="Its main colour: a name or #rrggbb. '' undoes this.")
    ] = None,
    category: Annotated[str | None, typer.Option(help="Such as cardigan. '' undoes this.")] = None,
    title: Annotated[str | None, typer.Option(help="What to call it.")] = None,
    available: Annotated[
        bool | None, typer.Option("--available/--unavailable", help="Whether to recommend it.")
    ] = None,
    whole_frame: Annotated[
        bool | None,
        typer.Option("--whole-frame/--cut-out", help="Use the whole photo, if the cut-out is bad."),
    ] = None,
    as_json: console.JsonOption = False,
) -> None:
    """Correct an item. Corrections outlast a re-index."""
    from sartor.api import cataloging
    from sartor.report.listing import items_view

    if all(value is None for value in (part, color, category, title, available, whole_frame)):
        raise SartorError("Say what to change, as in --part outer, --color navy or --unavailable.")
    item = cataloging.edit(
        catalog,
        id,
        part=part,
        color=color,
        category=category,
        title=title,
        available=available,
        whole_frame=whole_frame,
    )
    if as_json:
        console.print_json(item.to_dict())
    else:
        console.show(items_view([item]))
