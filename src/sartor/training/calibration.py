"""Make logits mean what they say. A calibrated logit is `raw / temperature + offset`."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

# A model with no skill gets the highest, and so scores everything near 50.
TEMPERATURES = (1e-3, 1e3)


def even_odds(labels: ArrayLike) -> NDArray[np.float64]:
    """(B,) weights that sum to 1 and give real and random outfits half each."""
    real = np.asarray(labels, dtype=np.int64)
    return 0.5 / np.bincount(real)[real]


def fit_temperature(logits: ArrayLike, labels: ArrayLike) -> float:
    """The paper's calibration: the temperature that minimises cross-entropy on held-out logits."""
    weights = np.full(np.shape(labels), 1 / np.size(labels))
    return _fit(logits, labels, weights, offsets=(0, 0))[0]


def fit_temperature_and_offset(logits: ArrayLike, labels: ArrayLike) -> tuple[float, float]:
    """The same with an offset, and with the classes weighted to even odds."""
    return _fit(logits, labels, even_odds(labels), offsets=(-np.inf, np.inf))


def _fit(
    logits: ArrayLike,
    labels: ArrayLike,
    weights: NDArray[np.float64],
    offsets: tuple[float, float],
) -> tuple[float, float]:
    from scipy.optimize import minimize
    from scipy.special import expit

    raw, real = np.asarray(logits, dtype=np.float64), np.asarray(labels, dtype=bool)
    # Platt's targets: a few outfits that happen to be separable do not justify certainty.
    targets = np.where(real, 1 - 1 / (real.sum() + 2), 1 / ((~real).sum() + 2))

    def cross_entropy(line: NDArray[np.float64]) -> tuple[float, list[float]]:
        scaled = line[0] * raw + line[1]
        errors = weights * (expit(scaled) - targets)
        return weights @ (np.logaddexp(0, scaled) - targets * scaled), [errors @ raw, errors.sum()]

    scales = (1 / TEMPERATURES[1], 1 / TEMPERATURES[0])
    scale, offset = minimize(cross_entropy, [1, 0], jac=True, bounds=[scales, offsets], tol=1e-12).x
    return float(1 / scale), float(offset)
