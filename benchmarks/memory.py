"""Peak memory of training and evaluating the paper's grader, at the size of Polyvore409k.

    python -m benchmarks.memory [--items 150000] [--samples 200000] [--embedding 512]

The features are random. One epoch is run, since every epoch takes the same memory. Validation
and test each get a fifth of the items, and outfits in proportion.
"""

import argparse
import resource
import tempfile
import time
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path

import numpy as np

import sartor
from benchmarks.synthetic import random_items, stock
from sartor.catalog.sources.outfits import OutfitRow
from sartor.catalog.store import Catalog
from sartor.outfit import Item, Part
from sartor.training.corpus import Corpus, Lookbook
from sartor.training.negatives import NEGATIVES_PER_OUTFIT
from sartor.training.paper import PAPER_SCHEDULE, fit_slotted, paper_layout
from sartor.vision.recipes import edges_recipe

# Which of every five items, and how many outfits for each training outfit.
SPLITS = {"train": ({0, 1, 2}, 1), "valid": ({3}, 1 / 3), "test": ({4}, 1 / 3)}
FORMS = (
    (Part.OUTER, Part.UPPER, Part.LOWER, Part.FEET, Part.ACCESSORY),
    (Part.UPPER, Part.LOWER, Part.FEET, Part.ACCESSORY, Part.ACCESSORY),
    (Part.UPPER, Part.LOWER, Part.FEET, Part.ACCESSORY),
    (Part.FULL, Part.FEET, Part.ACCESSORY, Part.ACCESSORY),
)


def dealt_outfits(items: list[Item], count: int) -> list[OutfitRow]:
    """`count` training outfits, and the other splits' in proportion. Every item is worn."""
    rows = []
    for split, (fifths, share) in SPLITS.items():
        own = [item for number, item in enumerate(items) if number % 5 in fifths]
        ids = {part: cycle([item.id for item in own if item.part is part]) for part in Part}
        for form in islice(cycle(FORMS), round(count * share)):
            rows.append(OutfitRow("", tuple(next(ids[part]) for part in form), split))
    return rows


def report(stage: str) -> None:
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    print(f"{stage}: peak {peak:.2f} GiB and {time.process_time():.0f} s of CPU so far", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--items", type=int, default=150_000)
    parser.add_argument("--samples", type=int, default=200_000)
    parser.add_argument("--embedding", type=int, default=512, help="ResNet-50 gives 2048")
    options = parser.parse_args()
    recipe, items = edges_recipe(), list(random_items(options.items))
    shapes = np.random.default_rng(0).random((20, options.embedding), dtype=np.float32)
    with tempfile.TemporaryDirectory() as folder, Catalog(Path(folder, "c"), create=True) as store:
        stock(store, items, shapes, recipe)
        outfits = dealt_outfits(items, options.samples // (1 + NEGATIVES_PER_OUTFIT))
        lookbook = Lookbook.of(store, outfits)
        report(f"{len(lookbook.items):,} items worn in {lookbook.counts} outfits")
        corpus, model = Corpus.of(store, lookbook, recipe), Path(folder, "model")
        fit_slotted(corpus, model, paper_layout(corpus), schedule=replace(PAPER_SCHEDULE, epochs=1))
        del corpus
        report("Trained")
        # Synthetic items have no photos, so all have the same hash.
        sartor.evaluate(store, lookbook, model=model, allow_overlap=True)
        report("Evaluated")


if __name__ == "__main__":
    main()
