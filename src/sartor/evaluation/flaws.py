"""The paper's flaw-detection experiment: spoil one item of a good outfit, and ask what is wrong.

The grader itself picks the worst changes, so this measures how faithful its explanations are to
its scores, not whether people would agree.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np

from sartor.evaluation.answers import influences
from sartor.evaluation.metrics import Doubles, credit
from sartor.evaluation.options import BASES, DRAWS, KEPT
from sartor.features import ABSENT, Features, Floats, Ints
from sartor.graders.grader import Encoded, Grader
from sartor.graders.slots import seen
from sartor.outfit import FEATURES, PARTS, Feature
from sartor.progress import Progress, silent
from sartor.training.corpus import outfit_sizes, renumber, worn_rows

Kind = Literal["item", "shape", "colors"]
KINDS: tuple[Kind, ...] = get_args(Kind)

# Random palettes are encoded once, as items are, and drawn from a stock of this many a part.
PALETTES = 5000


@dataclass(frozen=True, slots=True, eq=False)
class Changes:
    """C outfits, each a base with one item changed."""

    bases: Ints
    """(C,) rows of `Experiment.outfits`."""
    positions: Ints
    """(C,) the item that changed."""
    donors: Ints
    """(C,) where the new feature came from: an item's row or, for colors, a random palette's."""
    logits: Floats
    """(C,)"""
    influences: Floats
    """(C, L, 2)"""

    def found(self, kind: Kind) -> Doubles:
        """(C,): whether the lowest influence names the item, or its feature, that changed."""
        if kind == "item":
            return credit(-self.influences.min(axis=2), self.positions)
        answers = self.positions * len(FEATURES) + FEATURES.index(Feature(kind))
        return credit(-self.influences.reshape(len(answers), -1), answers)

    def found_by_sum(self) -> Doubles:
        """(C,): whether the changed item has the lowest sum of influences."""
        return credit(-self.influences.sum(axis=2), self.positions)


@dataclass(frozen=True, slots=True, eq=False)
class Trial:
    """Three ways to keep `KEPT` of each item's `DRAWS` changes of one kind."""

    worst: Changes
    """The paper's: those that score lowest, which in a small pool are often repeats."""
    distinct: Changes
    """The lowest that differ from each other."""
    unpicked: Changes
    """The first drawn, whatever they score."""


@dataclass(frozen=True, slots=True, eq=False)
class Experiment:
    """Everything that the experiment graded and kept."""

    outfits: Ints
    """(B, L) the base outfits, best first."""
    logits: Floats
    """(B,)"""
    pools: Ints
    """(6,) how many items of each part there were to draw from."""
    palettes: Floats
    """(P, 3, 4) the stock of random palettes."""
    trials: dict[Kind, Trial]
    """Without the kinds that change nothing that the grader explains."""

    @property
    def quarters(self) -> Ints:
        """(B,): 1 for the best quarter of the bases, to 4 for the last."""
        return 1 + 4 * np.arange(len(self.outfits)) // len(self.outfits)


def detect_flaws(
    grader: Grader,
    features: Features,
    outfits: Ints,
    *,
    bases: int = BASES,
    seed: int = 0,
    progress: Progress = silent,
) -> Experiment:
    """Spoil the best of these (B, L) outfits, of those whose every item the grader sees."""
    rng = np.random.default_rng(seed)
    encoded = grader.encode(features)
    worn = worn_rows(outfits)
    whole = outfits[seen(grader, encoded, outfits).sum(axis=1) == outfit_sizes(outfits)]
    logits = grader.logits(encoded, whole)
    best = np.argsort(-logits, kind="stable")[:bases]
    palettes, painted = _random_colors(grader, features, worn, rng)
    trials = {}
    for kind in _explained_kinds(grader.grade(encoded, whole[best]).influences):
        stock, rows = (painted, np.arange(len(painted))) if kind == "colors" else (encoded, worn)
        spoiler = _Spoiler(grader, encoded, whole[best], kind, stock, rows)
        if trial := spoiler.run(rng, progress):
            trials[kind] = trial
    pools = np.bincount(features.parts[worn], minlength=len(PARTS))
    return Experiment(whole[best], logits[best], pools, palettes, trials)


def _explained_kinds(explained: Floats) -> list[Kind]:
    known = np.nan_to_num(explained)
    used = [feature for column, feature in enumerate(FEATURES) if known[..., column].any()]
    return [kind for kind in KINDS if used and kind in ("item", *used)]


def _random_colors(
    grader: Grader, features: Features, worn: Ints, rng: np.random.Generator
) -> tuple[Floats, Encoded]:
    """Items of every part in three uniformly random colors, which keep a real item's shares."""
    palettes, blocks = [], []
    for part in np.unique(features.parts[worn]):
        painted = features.take(rng.choice(worn[features.parts[worn] == part], PALETTES))
        painted.palettes[:, :, :3] = rng.random((PALETTES, 3, 3))
        palettes.append(painted.palettes)
        blocks.append(grader.encode(painted))
    return np.concatenate(palettes), Encoded.concatenate(blocks)


@dataclass(frozen=True, slots=True, eq=False)
class _Spoiler:
    """Makes one kind of change to base outfits, taking it from `rows` of `stock`."""

    grader: Grader
    encoded: Encoded
    outfits: Ints
    kind: Kind
    stock: Encoded
    rows: Ints

    def run(self, rng: np.random.Generator, progress: Progress) -> Trial | None:
        """None if no item has another to be swapped for."""
        pools = [self.rows[self.stock.parts[self.rows] == part.code] for part in PARTS]
        kept: list[tuple[Ints, ...]] = []
        for base in range(len(self.outfits)):
            kept.extend(self._choose(base, pools, rng))
            progress(f"Changing {self.kind}", base + 1, len(self.outfits))
        if not kept:
            return None
        return Trial(*(self._explain(np.concatenate(way)) for way in zip(*kept, strict=True)))

    def _choose(
        self, base: int, pools: list[Ints], rng: np.random.Generator
    ) -> Iterator[tuple[Ints, ...]]:
        """For each item, the rows of (base, position, donor) that each way of `Trial` keeps."""
        outfit = self.outfits[base]
        for position, row in enumerate(outfit[outfit != ABSENT]):
            pool = pools[self.encoded.parts[row]]
            if self.kind != "colors":
                pool = pool[~np.isin(pool, outfit)]
            if not len(pool):
                continue
            donors, drawn = np.unique(rng.choice(pool, DRAWS), return_inverse=True)
            changes = np.column_stack([np.tile([base, position], (len(donors), 1)), donors])
            logits = self.grader.logits(*self._apply(changes))
            worst = drawn[np.argsort(logits[drawn])[:KEPT]]
            yield changes[worst], changes[np.argsort(logits)[:KEPT]], changes[drawn[:KEPT]]

    def _explain(self, changes: Ints) -> Changes:
        changed = self._apply(changes)
        bases, positions, donors = changes.T
        logits = self.grader.logits(*changed)
        return Changes(bases, positions, donors, logits, influences(self.grader, *changed))

    def _apply(self, changes: Ints) -> tuple[Encoded, Ints]:
        """The changed outfits, and an encoding that holds their items alone."""
        bases, positions, donors = changes.T
        outfits = self.outfits[bases, : outfit_sizes(self.outfits[bases]).max()]
        changed = self.encoded.take(outfits[np.arange(len(changes)), positions])
        split = self.encoded.split
        columns = {"item": np.s_[:], "shape": np.s_[split:], "colors": np.s_[:split]}[self.kind]
        changed.vectors[:, columns] = self.stock.vectors[donors, columns]
        worn = worn_rows(outfits)
        outfits = renumber(outfits)
        outfits[np.arange(len(changes)), positions] = len(worn) + np.arange(len(changes))
        return Encoded.concatenate([self.encoded.take(worn), changed]), outfits
