"""An evaluation as tables of text, for the terminal and for the page alike."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from rich import box
from rich.console import Group, RenderableType
from rich.table import Table as RichTable
from rich.text import Text

from sartor.evaluation.evaluating import Evaluation
from sartor.evaluation.findings import Finding
from sartor.evaluation.flaws import KINDS
from sartor.evaluation.options import DRAWS, KEPT
from sartor.evaluation.scores import Calibration, Score
from sartor.outfit import PARTS

SPLIT_NAMES = {"valid": "Validation", "test": "Test"}
KIND_NAMES = {"item": "Item", "shape": "Shape", "colors": "Colours"}
SCORE_NAMES = {
    "auc": "AUC",
    "accuracy": "Accuracy",
    "balanced_accuracy": "Accuracy at even odds",
    "f1": "Mean F1",
    "fitb": "Fill in the blank",
    "misfit": "Misfit",
}
PAPER_FLAWS = {"item": 0.9951, "shape": 0.9899, "colors": 0.8183}
"""What the paper reports on Polyvore409k."""

_NONE = "\N{EN DASH}"


@dataclass(frozen=True, slots=True)
class Table:
    """The first cell of a row names it; the others are figures."""

    title: str
    header: list[str]
    rows: list[list[str]]
    note: str = ""


def evaluation_view(evaluation: Evaluation) -> RenderableType:
    """Every table of an evaluation, for the terminal."""
    tables = [score_table(evaluation), calibration_table(evaluation), *flaw_tables(evaluation)]
    return Group(Text(f"{introduction(evaluation)}\n"), *map(table_view, tables))


def table_view(table: Table) -> RenderableType:
    view = RichTable(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False, collapse_padding=True)
    for column, heading in enumerate(table.header):
        view.add_column(heading, justify="right" if column else "left", overflow="fold")
    for row in table.rows:
        view.add_row(*row)
    notes = [Text(table.note, "dim")] if table.note else []
    return Group(Text(table.title, "bold"), view, *notes, Text())


def introduction(evaluation: Evaluation) -> str:
    split = SPLIT_NAMES[evaluation.split].lower()
    overlap = f" It was trained on {evaluation.overlap:,} of their photos."
    return (
        f"A model of the {evaluation.config.method} method, on {evaluation.outfits:,} {split} "
        f"outfits, with seed {evaluation.seed}.{overlap if evaluation.overlap else ''}"
    )


def score_table(evaluation: Evaluation) -> Table:
    rows = []
    for key, score in evaluation.scores.items():
        fitting = evaluation.scores_in_slots.get(key)
        show = _format(key)
        figures = [_interval(score, show), show(score.chance), f"{score.count:,}"]
        in_slots = f"{show(fitting.value)} of {fitting.count:,}" if fitting else _NONE
        rows.append([SCORE_NAMES[key], *figures, in_slots])
    skipped = [f"{count:,} {kind}" for kind, count in evaluation.skipped.items() if count]
    notes = [
        "Brackets hold 95% intervals, from resampling whole outfits. Chance for accuracy and F1 "
        "is always answering with the majority class. The last column keeps the questions whose "
        "outfits fit the paper's eight slots.",
        evaluation.generated and f"Generated questions: {', '.join(evaluation.generated)}.",
        skipped and f"Skipped, for missing items or their size: {', '.join(skipped)}.",
    ]
    header = ["", "Result", "Chance", "Asked", "In slots"]
    return Table("Accuracy", header, rows, " ".join(note for note in notes if note))


def calibration_table(evaluation: Evaluation) -> Table:
    errors: dict[str, Callable[[Calibration], float]] = {
        "ECE before calibration": lambda one: one.before.ece,
        "ECE after": lambda one: one.after.ece,
        "ECE of a perfect model": lambda one: one.noise,
        "ECE after, at even odds": lambda one: one.at_even_odds.ece,
        "ECE of a perfect model, at even odds": lambda one: one.noise_at_even_odds,
    }
    config, splits = evaluation.config, evaluation.calibrations
    odds = "even odds" if config.method == "pairwise" else "two random outfits to each real one"
    return Table(
        "Calibration",
        ["", *(SPLIT_NAMES[split] for split in splits)],
        [[name, *(f"{of(one):.2%}" for one in splits.values())] for name, of in errors.items()],
        f"Temperature {config.temperature:.3g}, offset {config.offset:.3g}, fitted for {odds}. "
        "A perfectly calibrated model still shows some error on a sample of this size."
        + (
            "" if "valid" in splits else " There are no validation outfits that it has not learned."
        ),
    )


def flaw_tables(evaluation: Evaluation) -> list[Table]:
    """Overall and broken down; nothing for a grader that gives no reasons."""
    if (bases := evaluation.bases) is None:
        return []
    findings = evaluation.flaws.values()
    kinds = [KIND_NAMES[kind] for kind in evaluation.flaws]
    figures: dict[str, Callable[[Finding], str]] = {
        "Found": lambda one: f"{one.accuracy.value:.2%}",
        "95% interval": lambda one: _bounds(one.accuracy, _percent),
        "Chance": lambda one: _percent(one.accuracy.chance),
        "Found by an item's sum": lambda one: f"{one.by_sum.value:.2%}" if one.by_sum else _NONE,
        f"Found, worst {KEPT} distinct": lambda one: f"{one.distinct.value:.2%}",
        "Found, not picked by score": lambda one: f"{one.unpicked.value:.2%}",
        "Changed outfits": lambda one: f"{one.accuracy.count:,}",
        "Their mean score": lambda one: f"{one.scores.mean():.1f}",
        "Mean drop in score": lambda one: f"{one.drop:.1f}",
        "Mean drop, not picked": lambda one: f"{one.unpicked_drop:.1f}",
    }
    overall = Table(
        "Flaw detection",
        ["", *kinds],
        [[name, *map(figure, findings)] for name, figure in figures.items()],
        f"Each item of the {len(bases.scores):,} best outfits (mean score "
        f"{bases.scores.mean():.1f}) was changed {DRAWS} times, and the worst {KEPT} changes were "
        "kept. The grader picks them, so this shows how faithful its explanations are to its "
        "scores, not whether people agree.",
    )
    by_size = [
        [f"{size} items", f"{count:,}", *(_beside_chance(f.by_size.get(size)) for f in findings)]
        for size, count in bases.sizes.items()
    ]
    by_part = [
        [part, f"{bases.pools[part]:,}", *(_beside_chance(f.by_part.get(part)) for f in findings)]
        for part in PARTS
        if bases.pools[part]
    ]
    by_quarter = [
        [f"Quarter {n}", f"{mean:.1f}", *(_beside_chance(f.by_quarter.get(n)) for f in findings)]
        for n, mean in bases.quarters.items()
    ]
    note = "Chance is in brackets."
    return [
        overall,
        Table("Flaws found, by outfit size", ["", "Bases", *kinds], by_size, note),
        Table("Flaws found, by part", ["", "Pool", *kinds], by_part, note),
        Table("Flaws found, by the base's score", ["", "Score", *kinds], by_quarter, note),
    ]


def comparison_table(evaluations: Mapping[str, Evaluation]) -> Table:
    """Several models side by side."""
    models = evaluations.values()
    rows = [
        [name, *(_format(key)(one.scores[key].value) for one in models)]
        for key, name in SCORE_NAMES.items()
        if all(key in one.scores for one in models)
    ]
    rows.append(["Temperature", *(f"{one.config.temperature:.3g}" for one in models)])
    rows.append(["ECE", *(f"{one.calibrations[one.split].after.ece:.2%}" for one in models)])
    for kind in KINDS:
        found = (one.flaws.get(kind) for one in models)
        figures = (f"{finding.accuracy.value:.2%}" if finding else _NONE for finding in found)
        rows.append([f"Flaws found: {KIND_NAMES[kind].lower()}", *figures])
    theirs = ", ".join(f"{share:.2%}" for share in PAPER_FLAWS.values())
    note = f"On Polyvore409k, which is other data, the paper found {theirs} of these flaws."
    return Table("The paper's variants", ["", *evaluations], rows, note)


def _percent(value: float) -> str:
    return f"{value:.1%}"


def _format(key: str) -> Callable[[float], str]:
    return "{:.3f}".format if key == "auc" else _percent


def _bounds(score: Score, show: Callable[[float], str]) -> str:
    return f"{show(score.estimate.low).removesuffix('%')}\N{EN DASH}{show(score.estimate.high)}"


def _interval(score: Score, show: Callable[[float], str]) -> str:
    return f"{show(score.value)} ({_bounds(score, show)})"


def _beside_chance(score: Score | None) -> str:
    return f"{score.value:.1%} ({score.chance:.0%})" if score else _NONE
