"""Why the paper's grader misses some changed items, measured on the validation split.

    python -m benchmarks.flaws CATALOG OUTFITS MODEL

IFIV is a first-order estimate. Its exact counterpart is how far the logit falls when the same
encoding is set to zero. If that names the changed item no more often, the estimate is not at fault.
"""

import argparse
from dataclasses import replace

import numpy as np

from sartor.catalog.sources.outfits import read_outfits
from sartor.catalog.store import Catalog
from sartor.evaluation.flaws import detect_flaws
from sartor.features import ABSENT, Floats, Ints
from sartor.graders.grader import Encoded, Grader
from sartor.graders.loading import load_model
from sartor.training.corpus import Lookbook, outfit_sizes, renumber

# As 200 bases are of MANGO's 832 test outfits.
BASE_SHARE = 0.24


def exact_influences(grader: Grader, encoded: Encoded, outfits: Ints) -> Floats:
    """(B, L, 2): what the logit loses when one feature of one item is zeroed."""
    logits = grader.logits(encoded, outfits)
    influences = np.full((*outfits.shape, 2), np.nan, dtype=np.float32)
    # The outermost columns only order the items of one part.
    for feature, columns in enumerate((np.s_[1 : encoded.split], np.s_[encoded.split : -1])):
        zeroed = replace(encoded, vectors=encoded.vectors.copy())
        zeroed.vectors[:, columns] = 0
        rows, positions = np.nonzero(outfits != ABSENT)
        changed = outfits[rows]
        changed[np.arange(len(rows)), positions] += len(encoded)
        without = grader.logits(Encoded.concatenate([encoded, zeroed]), changed)
        influences[rows, positions, feature] = logits[rows] - without
    return influences


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("catalog", "outfits", "model"):
        parser.add_argument(name)
    options = parser.parse_args()
    grader, catalog = load_model(options.model), Catalog(options.catalog)
    lookbook = Lookbook.of(catalog, read_outfits(options.outfits))
    features = catalog.rack(lookbook.ids(lookbook.valid), grader.config.recipe).features
    bases = round(BASE_SHARE * len(lookbook.valid))
    experiment = detect_flaws(grader, features, renumber(lookbook.valid), bases=bases)
    worst = experiment.trials["item"].worst
    changes = np.arange(len(worst.bases))
    outfits = experiment.outfits[worst.bases]
    outfits[changes, worst.positions] = worst.donors
    exact = replace(worst, influences=exact_influences(grader, grader.encode(features), outfits))

    found, lowest = worst.found("item"), worst.influences.min(axis=2)
    own = lowest[changes, worst.positions]
    ranks = (lowest < own[:, None]).sum(axis=1)
    missed = found < 1
    print(f"{bases} bases, {len(changes):,} changed outfits")
    print(
        f"Found by IFIV: {found.mean():.1%}; by exact influences: {exact.found('item').mean():.1%}"
    )
    print(f"Among the two lowest items: {np.mean(ranks < 2):.1%}")
    share = np.median(own[missed] / np.nanmin(lowest[missed], axis=1))
    print(f"In a miss, the changed item's influence is {share:.0%} of the lowest (median)")
    for size in np.unique(outfit_sizes(outfits)):
        print(f"{size} items: {found[outfit_sizes(outfits) == size].mean():.1%}")


if __name__ == "__main__":
    main()
