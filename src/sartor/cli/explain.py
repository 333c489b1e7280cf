"""`sartor explain`."""

from pathlib import Path
from typing import Annotated

import typer

import sartor
from sartor.cli.console import CatalogOption, Items, JsonOption, ModelOption, print_json, show


def explain(
    items: Items,
    catalog: CatalogOption = None,
    model: ModelOption = None,
    html: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write a page with the pictures.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Score an outfit and say why."""
    explanation = sartor.explain(items, catalog=catalog, model=model, html=html)
    if as_json:
        print_json(explanation.to_dict())
    else:
        from sartor.report.terminal import explanation_view

        show(explanation_view(explanation))
