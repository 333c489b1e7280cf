from dataclasses import dataclass

import numpy as np
import pytest

from sartor.evaluation.findings import Finding
from sartor.evaluation.flaws import KINDS, detect_flaws
from sartor.evaluation.options import KEPT
from sartor.features import ABSENT
from sartor.graders.grader import Encoded, Grades
from sartor.training.corpus import outfit_sizes, worn_rows
from tests import planted

CORPUS = planted.corpus()
FEATURES = CORPUS.rack.features


@dataclass
class Summing:
    """Adds one number of each feature of each item. A liar reports them in each other's place."""

    lies: bool = False

    def encode(self, features):
        values = np.column_stack([features.palettes[:, 0, 0], features.shapes[:, 0]])
        return Encoded(features.parts, values, split=1)

    def logits(self, encoded, outfits):
        return self.grade(encoded, outfits).logits

    def grade(self, encoded, outfits):
        values = np.where(outfits[..., None] == ABSENT, np.nan, encoded.vectors[outfits])
        return Grades(np.nansum(values, axis=(1, 2)), values[..., ::-1] if self.lies else values)


def accuracies(grader):
    trials = detect_flaws(grader, FEATURES, CORPUS.valid, bases=5).trials
    return {kind: trial.worst.found(kind).mean() for kind, trial in trials.items()}


def test_a_faithful_grader_is_always_right_and_a_liar_about_features_is_caught():
    assert accuracies(Summing()) == {"item": 1, "shape": 1, "colors": 1}
    assert accuracies(Summing(lies=True)) == {"item": 1, "shape": 0, "colors": 0}


def test_the_best_outfits_get_their_worst_changes_from_the_same_part_and_split():
    grader = Summing()
    experiment = detect_flaws(grader, FEATURES, CORPUS.valid, bases=5)
    ranked = np.sort(grader.logits(grader.encode(FEATURES), CORPUS.valid))[::-1]
    np.testing.assert_allclose(experiment.logits, ranked[:5])
    for kind in ("item", "shape"):
        trial = experiment.trials[kind]
        assert (
            trial.worst.logits.mean() < trial.distinct.logits.mean() < trial.unpicked.logits.mean()
        )
        assert all(len(set(kept)) == KEPT for kept in trial.distinct.donors.reshape(-1, KEPT))
        for changes in (trial.worst, trial.distinct, trial.unpicked):
            originals = experiment.outfits[changes.bases, changes.positions]
            assert len(originals) == KEPT * outfit_sizes(experiment.outfits).sum()
            assert (changes.donors != originals).all()
            assert (FEATURES.parts[changes.donors] == FEATURES.parts[originals]).all()
            assert np.isin(changes.donors, worn_rows(CORPUS.valid)).all()


def test_only_what_a_grader_explains_is_tried():
    assert list(accuracies(planted.model("colors")[0])) == ["item", "colors"]
    assert accuracies(planted.model("baseline")[0]) == {}


def test_items_with_no_replacement_leave_only_colors_to_change():
    experiment = detect_flaws(Summing(), FEATURES, CORPUS.valid[:1])
    assert list(experiment.trials) == ["colors"]


@pytest.mark.parametrize("kind", KINDS)
def test_an_example_graded_afresh_is_one_of_the_changes_counted(kind):
    grader, _ = planted.model()
    experiment = detect_flaws(grader, FEATURES, CORPUS.valid, bases=4)
    finding = Finding.of(grader, CORPUS.rack, experiment, kind, seed=0)
    assert finding.accuracy.value > 2 * finding.accuracy.chance
    for breakdown in (finding.by_size, finding.by_part, finding.by_quarter):
        assert sum(score.count for score in breakdown.values()) == finding.accuracy.count
    assert finding.examples
    for example in finding.examples:
        assert np.abs(finding.scores - example.after.score).min() < 1e-3
        assert example.after.logit < example.before.logit
