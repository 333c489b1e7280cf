"""`sartor remove`"""

from typing import Annotated

import typer

from sartor.cli import console


def remove(
    catalog: console.CatalogArgument,
    ids: Annotated[list[str], typer.Argument(metavar="ID...", help="The items' ids.")],
    as_json: console.JsonOption = False,
) -> None:
    """Remove items from a catalogue. Their original photos are not touched."""
    from sartor.api import cataloging

    ids = list(dict.fromkeys(ids))
    cataloging.remove(catalog, ids)
    if as_json:
        console.print_json({"removed": ids})
    else:
        print(f"Removed {len(ids):,}. `sartor index` leaves them out unless given --restore.")
