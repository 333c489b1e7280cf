"""Cross-validates the pairwise grader, each feature alone, and each setting halved and doubled.

python -m benchmarks.pairwise_cv CATALOG [--sweep]
"""

from collections.abc import Iterator
from dataclasses import fields, replace
from functools import partial
from pathlib import Path

import typer

from benchmarks.cross_validation import HEADER, CrossValidation, mango_corpus
from sartor.features import Ints
from sartor.graders.grader import Grader
from sartor.outfit import FEATURES
from sartor.training.affinity import Settings
from sartor.training.corpus import Corpus
from sartor.training.pairwise import TUNING, Tuning, fit_calibrated


def changed(feature: str, **settings: float) -> Tuning:
    return replace(TUNING, **{feature: replace(getattr(TUNING, feature), **settings)})


def tunings(*, sweep: bool) -> Iterator[tuple[str, Tuning]]:
    yield "Both features", TUNING
    yield "Colours alone", changed("shape", weight=0)
    yield "Shape alone", changed("colors", weight=0)
    for feature in FEATURES if sweep else ():
        for field in fields(Settings):
            value = getattr(getattr(TUNING, feature), field.name)
            for other in (field.type(value / 2), value * 2):
                yield f"{feature}.{field.name} = {other:g}", changed(feature, **{field.name: other})


def fit(corpus: Corpus, tuning: Tuning, outfits: Ints) -> Grader:
    """Calibration has folds of its own within these outfits."""
    return fit_calibrated(replace(corpus, train=outfits, valid=outfits[:0]), tuning)[0]


def main(catalog: Path, sweep: bool = False) -> None:
    validation = CrossValidation(mango_corpus(catalog))
    print(HEADER)
    for name, tuning in tunings(sweep=sweep):
        validation.report(name, partial(fit, validation.corpus, tuning))


if __name__ == "__main__":
    typer.run(main)
