"""Metrics of (B,) logits against (B,) labels that are true for real outfits."""

from collections.abc import Callable
from dataclasses import asdict, dataclass

import numpy as np
from numpy.typing import NDArray

from sartor.features import Floats, Ints

Bools = NDArray[np.bool_]
Doubles = NDArray[np.float64]

BINS = 10
RESAMPLES = 1000


@dataclass(frozen=True, slots=True)
class Estimate:
    """A figure and its 95% bootstrap interval."""

    value: float
    low: float
    high: float


@dataclass(frozen=True, slots=True)
class Reliability:
    """Confidence against accuracy, in those of ten bins of equal width that hold a sample."""

    confidence: tuple[float, ...]
    accuracy: tuple[float, ...]
    share: tuple[float, ...]

    @property
    def ece(self) -> float:
        """The expected calibration error."""
        return float(np.abs(np.subtract(self.confidence, self.accuracy)) @ self.share)

    def to_dict(self) -> dict[str, list[float]]:
        return {name: list(values) for name, values in asdict(self).items()}


def probabilities(logits: Floats) -> Doubles:
    """The sigmoid, written so that it cannot overflow."""
    chances: Doubles = 0.5 * (1 + np.tanh(logits.astype(np.float64) / 2))
    return chances


def accuracy(logits: Floats, labels: Bools) -> float:
    return float(np.mean((logits > 0) == labels))


def balanced_accuracy(logits: Floats, labels: Bools) -> float:
    """The accuracy at even odds."""
    return float(np.mean(logits[labels] > 0) + np.mean(logits[~labels] <= 0)) / 2


def mean_f1(logits: Floats, labels: Bools) -> float:
    """The mean of the two classes' F1."""
    right = (logits > 0) == labels
    hits = np.array([np.sum(right & labels), np.sum(right & ~labels)])
    return float(np.mean(2 * hits / np.maximum(2 * hits + np.sum(~right), 1)))


def reliability(logits: Floats, labels: Bools, weights: Doubles | None = None) -> Reliability:
    """The paper's reliability diagram: confidence is that of the class predicted."""
    weights = np.ones(len(logits)) if weights is None else weights
    confidence = probabilities(np.abs(logits))
    bins = np.minimum((confidence * BINS).astype(np.int64), BINS - 1)
    mass = np.bincount(bins, weights)

    def mean(values: Doubles | Bools) -> tuple[float, ...]:
        return tuple((np.bincount(bins, weights * values)[mass > 0] / mass[mass > 0]).tolist())

    shares = tuple((mass[mass > 0] / mass.sum()).tolist())
    return Reliability(mean(confidence), mean((logits > 0) == labels), shares)


def ece_noise(logits: Floats, rng: np.random.Generator, weights: Doubles | None = None) -> float:
    """The mean ECE that these logits would show, on so few samples, if they were exactly right."""
    chances = probabilities(logits)
    draws = (rng.random(len(logits)) < chances for _ in range(RESAMPLES // 5))
    return float(np.mean([reliability(logits, labels, weights).ece for labels in draws]))


def credit(scores: Floats, answers: Ints) -> Doubles:
    """(Q,): 1 where the answer has the highest of its row of (Q, C) scores.

    Ties share the credit, so no order of choices helps. A NaN is never the highest.
    """
    highest = scores == np.fmax.reduce(scores, axis=1, keepdims=True)
    shared: Doubles = highest[np.arange(len(answers)), answers] / np.maximum(highest.sum(axis=1), 1)
    return shared


def estimate_mean(values: Doubles, outfits: Ints, rng: np.random.Generator) -> Estimate:
    """The mean of (Q,) values. Those that come from the same of (Q,) outfits are drawn together."""
    _, groups = np.unique(outfits, return_inverse=True)
    totals, counts = np.bincount(groups, values), np.bincount(groups)
    draws = (rng.integers(len(counts), size=len(counts)) for _ in range(RESAMPLES))
    return _estimate(values.mean(), [totals[draw].sum() / counts[draw].sum() for draw in draws])


def estimate(
    metric: Callable[[Floats, Bools], float],
    logits: Floats,
    labels: Bools,
    rng: np.random.Generator,
) -> Estimate:
    """A metric over outfits. Each class is resampled apart, so that neither can vanish."""
    classes = np.flatnonzero(labels), np.flatnonzero(~labels)
    draws = (
        np.concatenate([rng.choice(rows, len(rows)) for rows in classes]) for _ in range(RESAMPLES)
    )
    return _estimate(metric(logits, labels), [metric(logits[draw], labels[draw]) for draw in draws])


def _estimate(value: float, resampled: list[float]) -> Estimate:
    low, high = np.percentile(resampled, [2.5, 97.5])
    return Estimate(float(value), float(low), float(high))
