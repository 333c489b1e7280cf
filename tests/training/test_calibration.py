import numpy as np
import pytest
from scipy.special import expit

from sartor.training.calibration import fit_at_even_odds, fit_temperature


@pytest.mark.parametrize("factor", [0.2, 1, 6.77, 50])
def test_the_temperature_is_the_factor_by_which_true_logits_were_scaled(factor):
    rng = np.random.default_rng(0)
    logits = rng.normal(-0.7, 2, 20_000)
    labels = rng.random(len(logits)) < expit(logits)
    assert fit_temperature(factor * logits, labels) == pytest.approx(factor, rel=0.03)


def test_an_offset_gives_even_odds_whatever_the_share_of_real_outfits():
    """Between unit normals at 1 and -1, the logit at even odds is twice the value."""
    labels = np.arange(60_000) < 10_000
    values = np.random.default_rng(0).normal(np.where(labels, 1, -1))
    extras = np.arange(len(labels)) % 4
    fitted = fit_at_even_odds(3 * (2 * values - 1 + extras / 2), labels, extras)
    assert fitted == pytest.approx([3, 1, -0.5], rel=0.05)


def test_a_few_separable_outfits_do_not_make_a_model_certain():
    assert expit(1 / fit_temperature([1, 1, -1, -1], [1, 1, 0, 0])) == pytest.approx(0.75)


def test_a_model_worse_than_chance_is_flattened_and_not_reversed():
    assert fit_temperature([-1, -2, 1, 2], [1, 1, 0, 0]) > 100
