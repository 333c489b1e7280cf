import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics as reference
from sklearn.calibration import calibration_curve

from sartor.evaluation import metrics
from sartor.training.calibration import even_odds
from sartor.training.validation import auc


@given(st.lists(st.tuples(st.integers(-3, 3), st.booleans()), max_size=30))
def test_metrics_agree_with_scikit_learn_ties_included(samples):
    logits, labels = map(np.array, zip(*samples, (0, True), (0, False), strict=True))
    assert auc(logits, labels) == pytest.approx(reference.roc_auc_score(labels, logits))
    expected = {
        metrics.accuracy: reference.accuracy_score(labels, logits > 0),
        metrics.balanced_accuracy: reference.balanced_accuracy_score(labels, logits > 0),
        metrics.mean_f1: reference.f1_score(labels, logits > 0, average="macro"),
    }
    assert {metric: metric(logits, labels) for metric in expected} == pytest.approx(expected)


def test_the_reliability_diagram_agrees_with_scikit_learn():
    rng = np.random.default_rng(0)
    logits, labels = rng.normal(0, 2, 500), rng.random(500) < 0.3
    confidence = 1 / (1 + np.exp(-np.abs(logits)))
    accuracies, confidences = calibration_curve((logits > 0) == labels, confidence, n_bins=10)
    bins = metrics.reliability(logits, labels)
    assert bins.accuracy == pytest.approx(accuracies)
    assert bins.confidence == pytest.approx(confidences)


def test_ece_worked_by_hand():
    """Three are called random with confidence 0.75, two rightly; one real with 0.95, rightly."""
    logits, labels = np.log([1 / 3, 1 / 3, 1 / 3, 19]), np.array([False, False, True, True])
    assert metrics.reliability(logits, labels).ece == pytest.approx(0.75 / 12 + 0.25 * 0.05)


def test_weighting_to_even_odds_undoes_a_surplus_of_negatives():
    logits, labels = np.full(30, -0.001), np.arange(30) < 10
    assert metrics.reliability(logits, labels).ece == pytest.approx(1 / 6, abs=0.001)
    assert metrics.reliability(logits, labels, even_odds(labels)).ece < 0.001


def test_a_perfect_models_ece_is_the_binomial_noise():
    noise = metrics.ece_noise(np.full(400, np.log(3)), np.random.default_rng(0))
    assert noise == pytest.approx(np.sqrt(2 / np.pi * 0.75 * 0.25 / 400), rel=0.15)


def test_ties_share_credit_and_nan_never_wins():
    scores = np.array([[1, 2, 0], [2, 2, 0], [np.nan, 1, 0], [np.nan, 1, 0], [np.nan] * 3])
    assert metrics.credit(scores, np.array([1, 0, 0, 1, 0])).tolist() == [1, 0.5, 0, 1, 0]


def test_more_questions_on_the_same_outfits_do_not_narrow_the_interval():
    rng, earned = np.random.default_rng(0), np.arange(100.0) % 2
    estimate = metrics.estimate_mean(earned.repeat(9), np.arange(100).repeat(9), rng)
    assert (estimate.low, estimate.value, estimate.high) == pytest.approx(
        (0.4, 0.5, 0.6), abs=0.015
    )
