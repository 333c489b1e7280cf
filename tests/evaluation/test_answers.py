import numpy as np
import pytest

from sartor.evaluation.answers import answer_blanks, answer_misfits
from sartor.evaluation.questions import Blanks, Exam, Misfits
from sartor.evaluation.scores import take_exam
from sartor.features import ABSENT
from sartor.graders.slots import outfit_parts
from sartor.outfit import Part
from tests import planted

CORPUS = planted.corpus()
FEATURES = CORPUS.rack.features
EXAM = Exam.generate(CORPUS.rack.items, CORPUS.valid)


def test_a_blanks_right_choice_restores_the_outfit_and_the_others_are_of_its_part():
    blanks = EXAM.blanks
    right = blanks.completed[np.arange(len(blanks.answers)), blanks.answers]
    np.testing.assert_array_equal(np.sort(right), np.sort(CORPUS.valid[blanks.sources]))
    assert len(right) == np.sum(CORPUS.valid != ABSENT)
    assert all(len(set(row)) == 4 and len(set(FEATURES.parts[row])) == 1 for row in blanks.choices)
    assert np.bincount(blanks.answers).min() > len(right) / 6


def test_a_misfit_is_the_one_item_that_differs_from_the_real_outfit():
    misfits, real = EXAM.misfits, CORPUS.valid[EXAM.misfits.sources]
    np.testing.assert_array_equal(np.nonzero(misfits.outfits != real)[1], misfits.answers)
    parts = FEATURES.parts
    np.testing.assert_array_equal(outfit_parts(parts, misfits.outfits), outfit_parts(parts, real))


@pytest.mark.parametrize("name", ["paper", "baseline"])
def test_a_grader_that_knows_the_rule_beats_chance_with_or_without_reasons(name):
    grader, _ = planted.model(name)
    scores, in_slots = take_exam(grader, grader.encode(FEATURES), EXAM, seed=0)
    assert scores == in_slots
    assert (scores["fitb"].chance, scores["accuracy"].chance) == pytest.approx((1 / 4, 2 / 3))
    for question in ("auc", "fitb", "misfit"):
        assert scores[question].estimate.low > scores[question].chance + 0.05


@pytest.mark.parametrize("name", ["paper", "baseline"])
def test_an_item_that_found_no_slot_counts_as_a_miss(name):
    grader, _ = planted.model(name)
    encoded = grader.encode(FEATURES)
    uppers = np.flatnonzero(FEATURES.parts == Part.UPPER.code)[None, :5]
    seated = grader.slots(encoded, uppers) != ABSENT
    first, others, zero = uppers[seated][0], uppers[~seated], np.array([0])
    blanks = Blanks(np.array([[1, first]]), others[None], answers=zero, sources=zero)
    misfits = Misfits(np.array([[others[0], first, 1]]), answers=zero, sources=zero)
    assert answer_blanks(grader, encoded, blanks).tolist() == [0]
    assert answer_misfits(grader, encoded, misfits).tolist() == [0]
    _, in_slots = take_exam(grader, encoded, Exam(EXAM.compatibility, blanks, misfits), seed=0)
    assert not {"fitb", "misfit"} & set(in_slots)
