"""`sartor train`."""

from pathlib import Path
from typing import Annotated

import typer

import sartor
from sartor.cli.console import (
    CatalogArgument,
    DeviceOption,
    JsonOption,
    print_json,
    progress_bars,
    show,
)

OUTFITS_HELP = "An outfits CSV, JSON Lines, or a Polyvore folder."
OutfitsArgument = Annotated[Path, typer.Argument(metavar="OUTFITS", help=OUTFITS_HELP)]
SeedOption = Annotated[int, typer.Option(help="The same seed gives the same result.")]
BackboneOption = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="Another image network: its name on the hub, or a folder."),
]


def train(
    catalog: CatalogArgument,
    outfits: OutfitsArgument,
    out: Annotated[Path, typer.Option(metavar="DIR", help="The model folder to write.")],
    method: Annotated[str, typer.Option(help="pairwise, paper or baseline.")] = "pairwise",
    only: Annotated[
        str | None,
        typer.Option(metavar="FEATURE", help="Give the paper's grader colors or shape alone."),
    ] = None,
    start_from: Annotated[
        str | None,
        typer.Option(metavar="DIR|shipped", help="Start the pairwise grader from this model."),
    ] = None,
    backbone: BackboneOption = None,
    seed: SeedOption = 0,
    device: DeviceOption = "cpu",
    as_json: JsonOption = False,
) -> None:
    """Train a model on your own outfits."""
    with progress_bars() as progress:
        training = sartor.train(
            catalog,
            outfits,
            out=out,
            method=method,
            only=only,
            start_from=start_from,
            backbone=backbone,
            seed=seed,
            device=device,
            progress=progress,
        )
    if as_json:
        print_json(training.to_dict())
        return
    show(f"Wrote a {training.method} model to {training.folder}.")
    show(f"Outfits: {', '.join(f'{count:,} {split}' for split, count in training.splits.items())}.")
    if training.over_slots:
        show(f"{training.over_slots:,} training outfits had more items than fit the slots.")
    show(f"AUC {training.validation.auc:.3f} on {training.validation.real:,} held-out outfits.")
