"""Make logits mean what they say. A calibrated logit is `raw / temperature + offset`."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Doubles = NDArray[np.float64]

# A model with no skill gets the highest, and so scores everything near 50.
TEMPERATURES = (1e-3, 1e3)


def even_odds(labels: ArrayLike) -> Doubles:
    """(B,) weights that sum to 1 and give real and random outfits half each."""
    real = np.asarray(labels, dtype=np.int64)
    return 0.5 / np.bincount(real)[real]


def fit_temperature(logits: ArrayLike, labels: ArrayLike) -> float:
    """The paper's calibration: the temperature that minimises cross-entropy on held-out logits."""
    weights = np.full(np.shape(labels), 1 / np.size(labels))
    return _fit(logits, labels, weights, np.empty((np.size(labels), 0)))[0]


def fit_at_even_odds(logits: ArrayLike, labels: ArrayLike, extras: ArrayLike) -> list[float]:
    """With the classes weighted to even odds: a temperature, an offset, and a slope for a (B,)
    extra that moves the offset."""
    columns = np.column_stack([np.ones(np.size(labels)), extras])
    return _fit(logits, labels, even_odds(labels), columns)


def _fit(logits: ArrayLike, labels: ArrayLike, weights: Doubles, columns: Doubles) -> list[float]:
    """The temperature, then what each of the (B, C) columns adds to the logit."""
    from scipy.optimize import minimize
    from scipy.special import expit

    inputs, real = np.column_stack([logits, columns]), np.asarray(labels, dtype=bool)
    # Platt's targets: a few outfits that happen to be separable do not justify certainty.
    targets = np.where(real, 1 - 1 / (real.sum() + 2), 1 / ((~real).sum() + 2))

    def cross_entropy(slopes: Doubles) -> tuple[float, Doubles]:
        scaled = inputs @ slopes
        errors = weights * (expit(scaled) - targets)
        return weights @ (np.logaddexp(0, scaled) - targets * scaled), errors @ inputs

    bounds = [(1 / TEMPERATURES[1], 1 / TEMPERATURES[0]), *[(None, None)] * columns.shape[1]]
    start = np.eye(len(bounds))[0]
    scale, *offsets = minimize(cross_entropy, start, jac=True, bounds=bounds, tol=1e-12).x.tolist()
    return [1 / scale, *offsets]
