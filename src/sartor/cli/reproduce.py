"""`sartor reproduce`."""

from pathlib import Path
from typing import Annotated

import typer

import sartor
from sartor.cli.console import DeviceOption, JsonOption, print_json, progress_bars, show
from sartor.cli.evaluate import BasesOption, QuestionsOption
from sartor.cli.train import BackboneOption, SeedOption
from sartor.evaluation.options import BASES


def reproduce(
    source: Annotated[
        Path, typer.Argument(metavar="SOURCE", help="What `sartor index` takes, or a catalogue.")
    ],
    out: Annotated[
        Path, typer.Option(metavar="DIR", help="For the catalogue, the models and the report.")
    ],
    outfits: Annotated[
        Path | None, typer.Argument(metavar="[OUTFITS]", help="Not needed for Polyvore.")
    ] = None,
    questions: QuestionsOption = None,
    backbone: BackboneOption = None,
    bases: BasesOption = BASES,
    seed: SeedOption = 0,
    device: DeviceOption = "cpu",
    as_json: JsonOption = False,
) -> None:
    """Run every experiment in the paper. Run it again to resume."""
    with progress_bars() as progress:
        reproduction = sartor.reproduce(
            source,
            outfits,
            out=out,
            questions=questions,
            backbone=backbone,
            bases=bases,
            seed=seed,
            device=device,
            progress=progress,
        )
    if as_json:
        print_json(reproduction.to_dict())
    else:
        from sartor.report.evaluation_tables import comparison_table, table_view

        show(table_view(comparison_table(reproduction.evaluations)))
        show(f"The full report is {reproduction.report}.")
