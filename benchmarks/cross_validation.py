"""Measures a way of fitting on product-disjoint folds of MANGO's train and valid splits."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from sartor import Catalog
from sartor.catalog.sources.outfits import read_outfits
from sartor.evaluation.answers import answer_blanks, answer_misfits
from sartor.evaluation.questions import Exam
from sartor.features import Ints, Recipe
from sartor.graders.grader import Grader
from sartor.training.corpus import Corpus, Lookbook
from sartor.training.negatives import Pools
from sartor.training.pairwise import FOLDS
from sartor.training.splits import folds
from sartor.training.validation import auc
from sartor.vision.recipes import DEFAULT_RECIPE
from scripts.photos import data_folder

HEADER = "| | AUC | Fill in the blank | Misfit |\n|---|---|---|---|"


def mango_lookbook(catalog: Catalog) -> Lookbook:
    return Lookbook.of(catalog, read_outfits(data_folder() / "mango" / "outfits.csv"))


def mango_corpus(folder: Path, recipe: Recipe = DEFAULT_RECIPE) -> Corpus:
    """The train and valid splits, from a catalogue of `mango/items.csv`."""
    catalog = Catalog(folder)
    return Corpus.of(catalog, mango_lookbook(catalog), recipe)


class CrossValidation:
    """The same folds and questions for every fit."""

    def __init__(self, corpus: Corpus) -> None:
        self.corpus = corpus
        self.folds = folds(corpus.rack.items, corpus.outfits, FOLDS)
        self.exams = [Exam.generate(corpus.rack.items, held_out) for _, held_out in self.folds]
        # More negatives than an exam has, so that small differences are not lost in noise.
        rng = np.random.default_rng(0)
        self.samples = [
            Pools(corpus.rack.items, held_out).samples(held_out, rng, negatives=8)
            for _, held_out in self.folds
        ]

    def measure(self, fit: Callable[[Ints], Grader]) -> np.ndarray:
        """AUC, fill in the blank and misfit, each the mean over the folds."""
        figures = []
        for (fitted, _), exam, (outfits, labels) in zip(
            self.folds, self.exams, self.samples, strict=True
        ):
            grader = fit(fitted)
            encoded = grader.encode(self.corpus.rack.features)
            figures.append(
                (
                    auc(grader.logits(encoded, outfits), labels),
                    answer_blanks(grader, encoded, exam.blanks).mean(),
                    answer_misfits(grader, encoded, exam.misfits).mean(),
                )
            )
        return np.mean(figures, axis=0)

    def report(self, name: str, fit: Callable[[Ints], Grader]) -> None:
        """Print one row under `HEADER`."""
        area, blanks, misfits = self.measure(fit)
        print(f"| {name} | {area:.3f} | {blanks:.1%} | {misfits:.1%} |", flush=True)
