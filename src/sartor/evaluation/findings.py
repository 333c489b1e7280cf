"""What the flaw-detection experiment found: its figures, and examples to look at."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from sartor.evaluation.flaws import KINDS, Changes, Experiment, Kind
from sartor.evaluation.metrics import Bools, Doubles, probabilities
from sartor.evaluation.scores import Score
from sartor.features import ABSENT, Rack
from sartor.graders.explaining import explain_outfits
from sartor.graders.grader import Grader
from sartor.outfit import FEATURES, PARTS, Explanation, Part
from sartor.training.corpus import outfit_sizes
from sartor.vision.color_names import swatches


@dataclass(frozen=True, slots=True)
class Example:
    """A base outfit before and after one change."""

    position: int
    before: Explanation
    after: Explanation
    """After a change of shape, the item has its own colors and the other item's photo."""
    found: bool


@dataclass(frozen=True, slots=True, eq=False)
class Finding:
    """How often one kind of flaw was found."""

    accuracy: Score
    """On the worst changes, as in the paper."""
    by_sum: Score | None
    """For a changed item: blaming the lowest sum of an item's influences."""
    distinct: Score
    unpicked: Score
    by_size: dict[int, Score]
    by_part: dict[Part, Score]
    by_quarter: dict[int, Score]
    """By `Experiment.quarters`."""
    scores: Doubles
    """Of the worst changes, from 0 to 100."""
    drop: float
    """The mean fall in score, in points, from base to worst change."""
    unpicked_drop: float
    examples: tuple[Example, ...]
    """One that was found and one that was not, where there are such."""

    @classmethod
    def of(cls, grader: Grader, rack: Rack, experiment: Experiment, kind: Kind, seed: int) -> Self:
        trial, sizes = experiment.trials[kind], outfit_sizes(experiment.outfits)
        chances = 1 / (sizes if kind == "item" else sizes * len(FEATURES))
        worst, found = trial.worst, trial.worst.found(kind)
        parts = rack.features.parts[experiment.outfits[worst.bases, worst.positions]]
        quarters = experiment.quarters[worst.bases]

        def score(changes: Changes, earned: Doubles, among: Bools | slice = slice(None)) -> Score:
            bases = changes.bases[among]
            return Score.mean(earned[among], chances[bases], bases, seed)

        def drop(changes: Changes) -> float:
            before = probabilities(experiment.logits[changes.bases])
            return 100 * float(np.mean(before - probabilities(changes.logits)))

        rng = np.random.default_rng([seed, KINDS.index(kind)])
        shown = [
            rng.choice(np.flatnonzero(among)) for among in (found == 1, found == 0) if any(among)
        ]
        return cls(
            accuracy=score(worst, found),
            by_sum=score(worst, worst.found_by_sum()) if kind == "item" else None,
            distinct=score(trial.distinct, trial.distinct.found(kind)),
            unpicked=score(trial.unpicked, trial.unpicked.found(kind)),
            by_size={
                size: score(worst, found, sizes[worst.bases] == size)
                for size in np.unique(sizes[worst.bases]).tolist()
            },
            by_part={PARTS[part]: score(worst, found, parts == part) for part in np.unique(parts)},
            by_quarter={
                quarter: score(worst, found, quarters == quarter)
                for quarter in np.unique(quarters).tolist()
            },
            scores=100 * probabilities(worst.logits),
            drop=drop(worst),
            unpicked_drop=drop(trial.unpicked),
            examples=tuple(
                _example(grader, rack, experiment, kind, change, bool(found[change]))
                for change in shown
            ),
        )

    def to_dict(self) -> dict[str, Any]:
        return {
            "accuracy": self.accuracy.to_dict(),
            "by_sum": self.by_sum and self.by_sum.to_dict(),
            "distinct": self.distinct.to_dict(),
            "unpicked": self.unpicked.to_dict(),
            "by_size": {str(size): score.to_dict() for size, score in self.by_size.items()},
            "by_part": {part.value: score.to_dict() for part, score in self.by_part.items()},
            "by_quarter": {str(n): score.to_dict() for n, score in self.by_quarter.items()},
            "mean_score": float(self.scores.mean()),
            "mean_drop": self.drop,
            "mean_drop_unpicked": self.unpicked_drop,
        }


def _example(
    grader: Grader, rack: Rack, experiment: Experiment, kind: Kind, change: int, found: bool
) -> Example:
    worst = experiment.trials[kind].worst
    outfit = experiment.outfits[worst.bases[change]]
    base = rack.take(outfit[outfit != ABSENT])
    position, donor = int(worst.positions[change]), int(worst.donors[change])
    own = base.take([position])
    if kind == "colors":
        palettes = experiment.palettes[[donor]]
        item = replace(own.items[0], colors=swatches(palettes[0]))
        changed = Rack((item,), replace(own.features, palettes=palettes))
    else:
        changed = rack.take([donor])
    if kind == "shape":
        item = replace(changed.items[0], colors=own.items[0].colors)
        changed = Rack((item,), replace(changed.features, palettes=own.features.palettes))
    both = Rack.concatenate([base, changed])
    outfits = np.tile(np.arange(len(base)), (2, 1))
    outfits[1, position] = len(base)
    before, after = explain_outfits(grader, both.items, grader.encode(both.features), outfits)
    return Example(position, before, after, found)
