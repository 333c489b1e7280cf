"""Every measurement of one grader on one split."""

from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from sartor.evaluation.findings import Finding
from sartor.evaluation.flaws import KINDS, Experiment, Kind, detect_flaws
from sartor.evaluation.metrics import Doubles, probabilities
from sartor.evaluation.scores import Calibration, Scores, take_exam
from sartor.evaluation.sitting import Sitting
from sartor.graders.folder import ModelConfig
from sartor.graders.grader import Grader
from sartor.outfit import PARTS, Item, Part
from sartor.progress import Progress
from sartor.training.corpus import HeldOut, outfit_sizes, worn_rows

_JUDGMENTS = ("auc", "accuracy", "balanced_accuracy", "f1")


@dataclass(frozen=True, slots=True, eq=False)
class Bases:
    """The base outfits of the flaw experiment."""

    scores: Doubles
    sizes: dict[int, int]
    """How many there are of each size."""
    quarters: dict[int, float]
    """The mean score of each quarter of them, best first."""
    pools: dict[Part, int]
    """How many items of each part the changes were drawn from."""

    def to_dict(self) -> dict[str, Any]:
        return {
            "count": len(self.scores),
            "mean_score": float(self.scores.mean()),
            "sizes": {str(size): count for size, count in self.sizes.items()},
            "quarters": {str(quarter): score for quarter, score in self.quarters.items()},
            "pools": {part.value: count for part, count in self.pools.items()},
        }


@dataclass(frozen=True, slots=True, eq=False)
class Evaluation:
    """What `sartor evaluate` measures."""

    config: ModelConfig
    split: HeldOut
    seed: int
    outfits: int
    """How many real outfits the split has."""
    overlap: int
    """How many of the items measured the model was trained on."""
    generated: tuple[str, ...]
    """The kinds of question that no file stated."""
    skipped: dict[str, int]
    scores: Scores
    scores_in_slots: Scores
    """On the questions whose outfits fit the paper's slots."""
    calibrations: dict[HeldOut, Calibration]
    """Without `valid` when that is not the split measured and the model was trained on it."""
    bases: Bases | None
    flaws: dict[Kind, Finding]
    samples: tuple[Item, ...]
    """One item of each part, to show what the grader sees."""

    def to_dict(self) -> dict[str, Any]:
        """The JSON of `sartor evaluate`. Accuracies and errors are fractions; scores, 0 to 100."""
        values = {name: score.value for name, score in self.scores.items()}
        calibration = self.calibrations[self.split]
        return {
            "method": self.config.method,
            "recipe": asdict(self.config.recipe),
            "split": self.split,
            "seed": self.seed,
            "outfits": self.outfits,
            "overlap": self.overlap,
            "compatibility": {
                **{name: values[name] for name in _JUDGMENTS},
                "majority": self.scores["accuracy"].chance,
                "ece": calibration.after.ece,
                "ece_even_odds": calibration.at_even_odds.ece,
            },
            "fitb": values.get("fitb"),
            "misfit": values.get("misfit"),
            "flaw": dict.fromkeys(KINDS) | {k: f.accuracy.value for k, f in self.flaws.items()},
            "questions": {"generated": list(self.generated), "skipped": self.skipped},
            "scores": {name: score.to_dict() for name, score in self.scores.items()},
            "scores_in_slots": {name: s.to_dict() for name, s in self.scores_in_slots.items()},
            "calibration": {
                "temperature": self.config.temperature,
                "offset": self.config.offset,
                **{split: one.to_dict() for split, one in self.calibrations.items()},
            },
            "flaw_experiment": {
                "bases": self.bases and self.bases.to_dict(),
                **{kind: finding.to_dict() for kind, finding in self.flaws.items()},
            },
        }


def evaluate_grader(grader: Grader, sitting: Sitting, bases: int, progress: Progress) -> Evaluation:
    """Take the exam, measure calibration, and run the flaw experiment on this many bases."""
    rack, seed = sitting.rack, sitting.seed
    encoded = grader.encode(rack.features)
    scores, scores_in_slots = take_exam(grader, encoded, sitting.exam, seed)
    experiment = detect_flaws(
        grader, rack.features, sitting.outfits, bases=bases, seed=seed, progress=progress
    )
    shuffled = np.random.default_rng(seed).permutation(worn_rows(sitting.outfits))
    by_part = {rack.items[row].part: rack.items[row] for row in shuffled}
    return Evaluation(
        config=grader.config,
        split=sitting.split,
        seed=seed,
        outfits=len(sitting.outfits),
        overlap=sitting.overlap,
        generated=sitting.stated.lacking,
        skipped=dict(sitting.stated.skipped),
        scores=scores,
        scores_in_slots=scores_in_slots,
        calibrations={
            split: Calibration.of(grader, encoded, questions, seed)
            for split, questions in sitting.calibration.items()
        },
        bases=_bases(experiment) if experiment.trials else None,
        flaws={k: Finding.of(grader, rack, experiment, k, seed) for k in experiment.trials},
        samples=tuple(by_part[part] for part in PARTS if part in by_part),
    )


def _bases(experiment: Experiment) -> Bases:
    sizes, counts = np.unique(outfit_sizes(experiment.outfits), return_counts=True)
    scores, quarters = 100 * probabilities(experiment.logits), experiment.quarters
    return Bases(
        scores,
        dict(zip(sizes.tolist(), counts.tolist(), strict=True)),
        {n: float(scores[quarters == n].mean()) for n in np.unique(quarters).tolist()},
        dict(zip(PARTS, experiment.pools.tolist(), strict=True)),
    )
