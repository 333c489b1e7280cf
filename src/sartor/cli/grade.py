"""`sartor grade`."""

from pathlib import Path
from typing import Annotated

import typer

import sartor
from sartor.cli.console import CatalogArgument, JsonOption, ModelOption, print_json, progress_bars


def grade(
    catalog: CatalogArgument,
    outfits: Annotated[
        Path, typer.Argument(help='An outfits CSV, or JSON Lines of {"items": [ids]}.')
    ],
    model: ModelOption = None,
    as_json: JsonOption = False,
) -> None:
    """Explain many outfits, one a line."""
    from sartor.report.terminal import printable

    with progress_bars() as progress:
        explanations = sartor.grade(catalog, outfits, model=model, progress=progress)
    for explanation in explanations:
        if as_json:
            print_json(explanation.to_dict())
        else:
            ids = " ".join(item.id for item in explanation.items)
            print(f"{explanation.score:3.0f}  {printable(ids)}")
            print(f"     {printable(explanation.summary)}")
