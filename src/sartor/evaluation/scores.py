"""A grader's marks on an exam, and how well its scores are calibrated."""

from dataclasses import asdict, dataclass
from typing import Any, Self

import numpy as np

from sartor.evaluation import metrics
from sartor.evaluation.answers import answer_blanks, answer_misfits
from sartor.evaluation.metrics import Bools, Doubles, Estimate, Reliability
from sartor.evaluation.questions import Compatibility, Exam
from sartor.features import Floats, Ints
from sartor.graders.grader import Encoded, Grader
from sartor.graders.slots import fit_slots
from sartor.training.calibration import even_odds
from sartor.training.corpus import outfit_sizes
from sartor.training.validation import auc


@dataclass(frozen=True, slots=True)
class Score:
    """One figure, beside what guessing would get and the number of questions behind it."""

    estimate: Estimate
    chance: float
    count: int

    @classmethod
    def mean(cls, earned: Doubles, chances: Doubles, sources: Ints, seed: int) -> Self:
        """From the (Q,) credit, chance of guessing, and real outfit behind each question."""
        estimate = metrics.estimate_mean(earned, sources, np.random.default_rng(seed))
        return cls(estimate, float(chances.mean()), len(earned))

    @property
    def value(self) -> float:
        return self.estimate.value

    def to_dict(self) -> dict[str, Any]:
        return {**asdict(self.estimate), "chance": self.chance, "count": self.count}


Scores = dict[str, Score]
"""By name: auc, accuracy, balanced_accuracy, f1, fitb, misfit. One without questions is missing."""


def take_exam(grader: Grader, encoded: Encoded, exam: Exam, seed: int) -> tuple[Scores, Scores]:
    """The scores on every question, and on those whose outfits fit the paper's slots."""
    judged, blanks, misfits = exam.compatibility, exam.blanks, exam.misfits
    logits = grader.logits(encoded, judged.outfits)
    fits = fit_slots(encoded.parts, judged.outfits)
    every = _judge(logits, judged.labels, seed)
    fitting = _judge(logits[fits], judged.labels[fits], seed)

    def add(name: str, earned: Doubles, options: Ints, sources: Ints, fits: Bools) -> None:
        chances = 1 / outfit_sizes(options)
        every[name] = Score.mean(earned, chances, sources, seed)
        if fits.any():
            fitting[name] = Score.mean(earned[fits], chances[fits], sources[fits], seed)

    if len(blanks.answers):
        fits = np.all(fit_slots(encoded.parts, blanks.completed), axis=1)
        add("fitb", answer_blanks(grader, encoded, blanks), blanks.choices, blanks.sources, fits)
    if len(misfits.answers):
        earned = answer_misfits(grader, encoded, misfits)
        fits = fit_slots(encoded.parts, misfits.outfits)
        add("misfit", earned, misfits.outfits, misfits.sources, fits)
    return every, fitting


def _judge(logits: Floats, labels: Bools, seed: int) -> Scores:
    """Chance here is always answering with the majority class."""
    if labels.all() or not labels.any():
        return {}
    majority = np.full_like(logits, 1 if labels.mean() > 0.5 else -1)
    measures = {
        "auc": auc,
        "accuracy": metrics.accuracy,
        "balanced_accuracy": metrics.balanced_accuracy,
        "f1": metrics.mean_f1,
    }
    return {
        name: Score(
            metrics.estimate(measure, logits, labels, np.random.default_rng(seed)),
            measure(majority, labels),
            len(labels),
        )
        for name, measure in measures.items()
    }


@dataclass(frozen=True, slots=True, eq=False)
class Calibration:
    """One split's logits before and after calibration, and their expected calibration errors."""

    raw: Floats
    logits: Floats
    labels: Bools
    before: Reliability
    after: Reliability
    noise: float
    """The ECE that a perfectly calibrated model would show on this many outfits."""
    at_even_odds: Reliability
    noise_at_even_odds: float

    @classmethod
    def of(cls, grader: Grader, encoded: Encoded, questions: Compatibility, seed: int) -> Self:
        logits, labels = grader.logits(encoded, questions.outfits), questions.labels
        raw = (logits - grader.config.offset) * grader.config.temperature
        weights, rng = even_odds(labels), np.random.default_rng(seed)
        return cls(
            raw,
            logits,
            labels,
            before=metrics.reliability(raw, labels),
            after=metrics.reliability(logits, labels),
            noise=metrics.ece_noise(logits, rng),
            at_even_odds=metrics.reliability(logits, labels, weights),
            noise_at_even_odds=metrics.ece_noise(logits, rng, weights),
        )

    def to_dict(self) -> dict[str, Any]:
        return {
            "count": len(self.labels),
            "ece_before": self.before.ece,
            "ece": self.after.ece,
            "ece_noise": self.noise,
            "ece_even_odds": self.at_even_odds.ece,
            "ece_even_odds_noise": self.noise_at_even_odds,
            "reliability_before": self.before.to_dict(),
            "reliability": self.after.to_dict(),
        }
