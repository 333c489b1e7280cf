"""The figures of an evaluation, as SVG."""

from io import BytesIO

import numpy as np
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from sartor.evaluation.evaluating import Bases, Evaluation
from sartor.evaluation.metrics import Doubles, Reliability, probabilities
from sartor.report.evaluation_tables import KIND_NAMES, SPLIT_NAMES

_GOOD, _BAD, _QUIET = "#35664f", "#a8432a", "#6b645a"
_SCORE_BINS = np.linspace(0, 100, 41).tolist()


def reliability_figure(evaluation: Evaluation) -> bytes:
    """Accuracy against confidence before and after calibration, a row for each split."""
    figure, rows = _panels(len(evaluation.calibrations), 3)
    for row, (split, one) in zip(rows, evaluation.calibrations.items(), strict=True):
        stages = {"before": one.before, "after": one.after, "at even odds": one.at_even_odds}
        for axes, (stage, bins) in zip(row, stages.items(), strict=True):
            _reliability(axes, bins, f"{SPLIT_NAMES[split]}, {stage}: ECE {bins.ece:.2%}")
        row[0].set_ylabel("Accuracy")
    return _svg(figure)


def score_figure(evaluation: Evaluation) -> bytes:
    """The scores of real and random outfits, before and after calibration."""
    one = evaluation.calibrations[evaluation.split]
    figure, (row,) = _panels(1, 2)
    for axes, stage, logits in zip(row, ("Before", "After"), (one.raw, one.logits), strict=True):
        scores = 100 * probabilities(logits)
        groups = {"Real": scores[one.labels], "Random": scores[~one.labels]}
        _histograms(axes, groups, f"{stage} calibration")
    return _svg(figure)


def flaw_figure(evaluation: Evaluation, bases: Bases) -> bytes:
    """The scores of the base outfits and of their worst changes."""
    figure, (row,) = _panels(1, len(evaluation.flaws))
    for axes, (kind, finding) in zip(row, evaluation.flaws.items(), strict=True):
        _histograms(axes, {"Base": bases.scores, "Changed": finding.scores}, KIND_NAMES[kind])
    return _svg(figure)


def _panels(rows: int, columns: int) -> tuple[Figure, list[list[Axes]]]:
    figure = Figure(figsize=(11, 3.1 * rows), layout="constrained")
    grid = figure.subplots(rows, columns, squeeze=False)
    for axes in grid.flat:
        axes.spines[["top", "right"]].set_visible(False)
    return figure, grid.tolist()


def _reliability(axes: Axes, bins: Reliability, title: str) -> None:
    axes.plot([0.5, 1], [0.5, 1], color=_QUIET, linestyle=":", linewidth=1)
    axes.plot(bins.confidence, bins.accuracy, color=_GOOD, linewidth=1)
    areas = 6 + 400 * np.array(bins.share)
    axes.scatter(bins.confidence, bins.accuracy, s=areas, color=_GOOD, clip_on=False)
    axes.set(xlim=(0.5, 1), ylim=(min(0.4, *bins.accuracy), 1), xlabel="Confidence")
    axes.set_title(title, loc="left", fontsize=11)


def _histograms(axes: Axes, groups: dict[str, Doubles], title: str) -> None:
    for (label, scores), color in zip(groups.items(), (_GOOD, _BAD), strict=True):
        shares = np.full(len(scores), 100 / len(scores))
        axes.hist(scores, _SCORE_BINS, weights=shares, color=color, alpha=0.6, label=label)
    axes.set(xlim=(0, 100), xlabel="Score", ylabel="% of outfits")
    axes.set_title(title, loc="left", fontsize=11)
    axes.legend(frameon=False)


def _svg(figure: Figure) -> bytes:
    """Without a date or random ids, so that the same evaluation gives the same page."""
    buffer = BytesIO()
    with rc_context({"svg.hashsalt": "sartor"}):
        figure.savefig(buffer, format="svg", metadata={"Date": None})
    return buffer.getvalue()
