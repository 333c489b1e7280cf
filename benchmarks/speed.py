"""Sartor beside its baselines in one run, then every verb through every interface.

    python -m benchmarks.speed CATALOG PAPER_MODEL

CATALOG holds `mango/items.csv`, and PAPER_MODEL is a model of the paper's method. Linux only.
"""

import csv
import shutil
from collections.abc import Callable, Sequence
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import typer
from PIL import Image

import sartor
from benchmarks import verbs
from benchmarks.cross_validation import mango_lookbook
from benchmarks.plain import plain_recipe, resnet50_passes
from benchmarks.scale import write_source
from benchmarks.timing import command, median_seconds
from sartor.training.corpus import renumber
from sartor.vision.recipes import DEFAULT_RECIPE, edges_recipe
from scripts.photos import Labelled, closet_photos, mango_photos

PHOTOS = 300
LARGE_PHOTOS = 40


def compare(
    work: str, ours: Callable[[], object], baseline: Callable[[], object], runs: int
) -> None:
    seconds, base = median_seconds(ours, baseline, runs=runs)
    print(f"| {work} | {base:.3f} s | {seconds:.3f} s | {base / seconds:.1f}x |", flush=True)


def write_items(path: Path, photos: Sequence[Labelled]) -> Path:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("image", "part"), *((x.path, x.part) for x in photos)])
    return path


def enlarge(photos: Sequence[Labelled], folder: Path) -> list[Path]:
    """12-megapixel JPEGs, with noise so that they weigh what a phone's do."""
    folder.mkdir()
    noise = np.random.default_rng(0).normal(0, 3, (4000, 3000, 1)).astype(np.int16)
    for photo in photos:
        pixels = np.asarray(Image.open(photo.path).convert("RGB").resize((3000, 4000))) + noise
        Image.fromarray(pixels.clip(0, 255).astype(np.uint8)).save(
            folder / photo.path.name, quality=90
        )
    return sorted(folder.iterdir())


def compare_vision(scratch: Path) -> None:
    catalogs = (scratch / f"catalog-{number}" for number in count())
    mango, closet = mango_photos("test")[:PHOTOS], closet_photos("test")[:PHOTOS]
    for work, photos, recipe in (
        ("default model, {} MANGO photos", mango, DEFAULT_RECIPE),
        ("default model, {} closet photos", closet, DEFAULT_RECIPE),
        ("the paper's features, {} MANGO photos", mango, edges_recipe()),
    ):
        source = write_items(scratch / "items.csv", photos)
        compare(
            f"`index`, {work.format(len(photos))}",
            lambda s=source, r=recipe: sartor.index(s, next(catalogs), recipe=r),
            lambda photos=photos: plain_recipe([photo.path for photo in photos]),
            runs=2,
        )
    large = enlarge(closet[:LARGE_PHOTOS], scratch / "large")
    compare(
        f"`index`, {len(large)} JPEGs of 12 megapixels",
        lambda: sartor.index(scratch / "large", next(catalogs)),
        lambda: plain_recipe(large),
        runs=2,
    )
    fives = ([(x.part, x.path) for x in closet[start : start + 5]] for start in count(0, 5))
    compare(
        "Explain five new photos", lambda: sartor.explain(next(fives)), resnet50_passes, runs=15
    )


def compare_grading(catalog: sartor.Catalog, paper_model: Path) -> None:
    """Both graders start from items that they have already encoded."""
    lookbook = mango_lookbook(catalog)
    outfits = np.tile(renumber(lookbook.test), (25, 1))

    def grading(model: Path | None) -> Callable[[], object]:
        grader = sartor.load_model(model)
        rack = catalog.rack(lookbook.ids(lookbook.test), grader.config.recipe)
        encoded = grader.encode(rack.features)
        return lambda: grader.grade(encoded, outfits)

    work = f"Scores and influences of {len(outfits):,} outfits, as arrays"
    compare(work, grading(None), grading(paper_model), runs=7)


def time_processes(scratch: Path) -> None:
    photos = [f"{photo.part}={photo.path}" for photo in closet_photos("test")[:5]]
    source = write_source(scratch / "many", 10_000)
    again = ("index", source, scratch / "many-catalog")
    for work, arguments in (
        ("`sartor explain`, five photos", ("explain", *photos)),
        ("`sartor --help`", ("--help",)),
        ("`sartor index`, 10,000 unchanged photos", again),
    ):
        (seconds,) = median_seconds(lambda arguments=arguments: command(*arguments), runs=5)
        print(f"| {work}, whole process | | {seconds:.2f} s | |", flush=True)


def main(catalog: Path, paper_model: Path) -> None:
    with TemporaryDirectory() as folder:
        scratch = Path(folder)
        print("| Work | Baseline | Sartor | Ratio |\n|---|---|---|---|")
        compare_vision(scratch)
        compare_grading(sartor.Catalog(catalog), paper_model)
        time_processes(scratch)
        print()
        verbs.report(shutil.copytree(catalog, scratch / "mango"), scratch)


if __name__ == "__main__":
    typer.run(main)
