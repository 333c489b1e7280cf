"""`sartor items`"""

import json
from itertools import islice
from pathlib import Path
from typing import Annotated

import typer

from sartor.cli import console
from sartor.errors import SartorError

_PAGE = 500


def items(
    catalog: console.CatalogArgument,
    part: Annotated[str | None, typer.Option(help="List only the items of this part.")] = None,
    export: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write them to a .csv or .jsonl file.")
    ] = None,
    as_json: console.JsonOption = False,
) -> None:
    """List a catalogue's items."""
    from sartor.catalog.store import Catalog
    from sartor.report import export as exporting
    from sartor.report.listing import items_view

    # Every form is streamed, since a catalogue can be larger than memory.
    with Catalog(catalog) as opened:
        found = opened.items(part)
        if export is not None:
            if export.exists() and opened.has_source(export):
                raise SartorError(f"{export} is a source of this catalogue. Choose another name.")
            exporting.export(found, export)
        elif as_json:
            opening = "["
            for item in found:
                print(opening + json.dumps(item.to_dict()), end="")
                opening = ", "
            print("[]" if opening == "[" else "]")
        else:
            while page := list(islice(found, _PAGE)):
                console.show(items_view(page))
