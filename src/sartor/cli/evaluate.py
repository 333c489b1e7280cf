"""`sartor evaluate`."""

from pathlib import Path
from typing import Annotated

import typer

import sartor
from sartor.cli.console import (
    CatalogArgument,
    DeviceOption,
    JsonOption,
    ModelOption,
    print_json,
    progress_bars,
    show,
)
from sartor.cli.train import OutfitsArgument, SeedOption
from sartor.evaluation.options import BASES

QuestionsOption = Annotated[
    Path | None,
    typer.Option(metavar="DIR", help="Holds compatibility.jsonl, fitb.jsonl or misfit.jsonl."),
]
BasesOption = Annotated[int, typer.Option(help="How many outfits the flaw experiment spoils.")]


def evaluate(
    catalog: CatalogArgument,
    outfits: OutfitsArgument,
    model: ModelOption = None,
    questions: QuestionsOption = None,
    split: Annotated[str, typer.Option(help="test or valid.")] = "test",
    html: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write a report with the figures.")
    ] = None,
    allow_overlap: Annotated[
        bool, typer.Option("--allow-overlap", help="Accept items that the model was trained on.")
    ] = False,
    bases: BasesOption = BASES,
    seed: SeedOption = 0,
    device: DeviceOption = "cpu",
    as_json: JsonOption = False,
) -> None:
    """Measure a model's accuracy, calibration and explanations."""
    with progress_bars() as progress:
        evaluation = sartor.evaluate(
            catalog,
            outfits,
            model=model,
            questions=questions,
            split=split,
            html=html,
            allow_overlap=allow_overlap,
            bases=bases,
            seed=seed,
            device=device,
            progress=progress,
        )
    if as_json:
        print_json(evaluation.to_dict())
    else:
        from sartor.report.evaluation_tables import evaluation_view

        show(evaluation_view(evaluation))
