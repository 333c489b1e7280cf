"""`sartor inspect`."""

from pathlib import Path
from typing import Annotated

import typer

import sartor
from sartor.cli.console import CatalogOption, Items, JsonOption, ModelOption, print_json, show, tell


def inspect(
    items: Items,
    catalog: CatalogOption = None,
    model: ModelOption = None,
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Write masks, edge images and a contact sheet here."),
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Show what Sartor sees in photos."""
    seen = sartor.inspect(items, catalog=catalog, model=model, out=out)
    if as_json:
        print_json([item.to_dict() for item in seen])
    else:
        from sartor.report.inspection import inspection_view

        show(inspection_view(seen))
    if out is not None:
        tell(f"Masks, edge images and a contact sheet are in {out}.")
