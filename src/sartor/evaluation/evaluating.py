"""Every measurement of one grader on one split."""

import warnings
from dataclasses import asdict, dataclass
from typing import Any, Literal

import numpy as np

from sartor.catalog.store import Catalog
from sartor.errors import SartorError
from sartor.evaluation.findings import Finding
from sartor.evaluation.flaws import KINDS, Experiment, Kind, detect_flaws
from sartor.evaluation.metrics import Doubles, probabilities
from sartor.evaluation.questions import Compatibility, Exam
from sartor.evaluation.scores import Calibration, Scores, take_exam
from sartor.evaluation.stated import StatedQuestions
from sartor.graders.folder import ModelConfig, training_photos
from sartor.graders.grader import Grader
from sartor.outfit import PARTS, Item, Part
from sartor.progress import Progress
from sartor.training.corpus import Lookbook, outfit_sizes, renumber, worn_rows
from sartor.training.negatives import Pools

HeldOut = Literal["valid", "test"]

_JUDGMENTS = ("auc", "accuracy", "balanced_accuracy", "f1")


@dataclass(frozen=True, slots=True, eq=False)
class Bases:
    """The base outfits of the flaw experiment."""

    scores: Doubles
    sizes: dict[int, int]
    """How many there are of each size."""
    pools: dict[Part, int]
    """How many items of each part the changes were drawn from."""

    def to_dict(self) -> dict[str, Any]:
        return {
            "count": len(self.scores),
            "mean_score": float(self.scores.mean()),
            "sizes": {str(size): count for size, count in self.sizes.items()},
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


def evaluate_grader(
    grader: Grader,
    catalog: Catalog,
    lookbook: Lookbook,
    stated: StatedQuestions,
    *,
    split: HeldOut,
    allow_overlap: bool,
    bases: int,
    seed: int,
    device: str,
    progress: Progress,
) -> Evaluation:
    """Measure a grader on one split of a lookbook, with stated questions where there are any."""
    lookbook.require(split)
    tested = getattr(lookbook, split)
    folder = grader.config.folder
    trained = training_photos(folder) if folder else frozenset()
    photos = lookbook.photos(tested) | {item.photo for item in catalog.get(stated.ids)}
    _check_overlap(photos & trained, lookbook, split, allow_overlap)
    # Validation shows nothing about a model that has learned its outfits.
    is_held_out = split == "test" and not _leaked(
        lookbook.photos(lookbook.valid) & trained, lookbook, "valid"
    )
    outfits = np.concatenate([tested, lookbook.valid if is_held_out else tested[:0]])

    ids = list(dict.fromkeys([*lookbook.ids(outfits), *sorted(stated.ids)]))
    rack = catalog.rack(ids, grader.config.recipe, device=device, progress=progress)
    tested, valid = np.split(renumber(outfits), [len(tested)])
    encoded = grader.encode(rack.features)
    exam = stated.exam(
        {name: row for row, name in enumerate(ids)}, Exam.generate(rack.items, tested, seed=seed)
    )
    judged: dict[HeldOut, Compatibility] = {split: exam.compatibility}
    if len(valid):
        samples = Pools(rack.items, valid).samples(valid, np.random.default_rng(seed))
        judged = {"valid": Compatibility(*samples), **judged}
    scores, scores_in_slots = take_exam(grader, encoded, exam, seed)
    experiment = detect_flaws(
        grader, rack.features, tested, bases=bases, seed=seed, progress=progress
    )
    by_part = {rack.items[row].part: rack.items[row] for row in worn_rows(tested)}
    return Evaluation(
        config=grader.config,
        split=split,
        seed=seed,
        outfits=len(tested),
        overlap=len(photos & trained),
        generated=tuple(kind for kind in stated.skipped if not getattr(stated.usable, kind)),
        skipped=dict(stated.skipped),
        scores=scores,
        scores_in_slots=scores_in_slots,
        calibrations={name: Calibration.of(grader, encoded, q, seed) for name, q in judged.items()},
        bases=_bases(experiment) if experiment.trials else None,
        flaws={k: Finding.of(grader, rack, experiment, k, seed) for k in experiment.trials},
        samples=tuple(by_part[part] for part in PARTS if part in by_part),
    )


def _leaked(overlap: set[str], lookbook: Lookbook, split: HeldOut) -> set[str]:
    """The part of an overlap that the stated splits do not have among themselves."""
    earlier = [lookbook.train] if split == "valid" else [lookbook.train, lookbook.valid]
    return overlap - lookbook.photos(np.concatenate(earlier))


def _check_overlap(overlap: set[str], lookbook: Lookbook, split: HeldOut, allowed: bool) -> None:
    if (leaked := _leaked(overlap, lookbook, split)) and not allowed:
        raise SartorError(
            f"The model was trained on {len(leaked):,} of the {split} photos, so its figures would "
            "be too good. Train one on these outfits with `sartor train`, or pass --allow-overlap."
        )
    if overlap:
        warnings.warn(
            f"The model was trained on {len(overlap):,} of the {split} photos.", stacklevel=2
        )


def _bases(experiment: Experiment) -> Bases:
    sizes, counts = np.unique(outfit_sizes(experiment.outfits), return_counts=True)
    return Bases(
        100 * probabilities(experiment.logits),
        dict(zip(sizes.tolist(), counts.tolist(), strict=True)),
        dict(zip(PARTS, experiment.pools.tolist(), strict=True)),
    )
