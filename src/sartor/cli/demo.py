"""`sartor demo`."""

from pathlib import Path
from typing import Annotated

import typer

import sartor
from sartor.cli import console


def demo(
    photos: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Also copy the closet's pictures to this folder."),
    ] = None,
    model: console.ModelOption = None,
    as_json: console.JsonOption = False,
) -> None:
    """Explain and fix an outfit from a small drawn closet."""
    from sartor.api.demo import DEMO_OUTFIT, copy_demo_photos, demo_catalog
    from sartor.report.advice import demo_view

    if photos is not None:
        copy_demo_photos(photos)
    with (
        console.progress_bars() as progress,
        demo_catalog(model=model, progress=progress) as catalog,
    ):
        explanation = sartor.explain(DEMO_OUTFIT, catalog=catalog, model=model)
        fixes = sartor.fix(DEMO_OUTFIT, catalog=catalog, model=model, n=3)
    if as_json:
        fields = [fix.to_dict() for fix in fixes]
        console.print_json({"explanation": explanation.to_dict(), "fixes": fields})
    else:
        console.show(demo_view(explanation, fixes))
