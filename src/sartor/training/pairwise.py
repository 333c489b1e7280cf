"""Fitting, calibrating and writing the pairwise grader."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file

from sartor.errors import SartorError
from sartor.features import ABSENT, Floats, Ints
from sartor.graders.color_basis import nearness, spread_anchors
from sartor.graders.folder import ModelConfig, training_photos, writing_model
from sartor.graders.grader import Grader
from sartor.graders.pairwise import Affinity, PairwiseGrader, Weights, size_weights
from sartor.outfit import PARTS, Feature
from sartor.progress import Progress, silent
from sartor.training.affinity import Settings, Wearings, fold, learn
from sartor.training.calibration import fit_at_even_odds
from sartor.training.card import model_card
from sartor.training.corpus import Corpus, outfit_sizes
from sartor.training.negatives import Pools
from sartor.training.splits import folds
from sartor.training.validation import Validation, auc, validate
from sartor.vision.color_space import to_lab
from sartor.vision.recipes import DEFAULT_RECIPE

DRIFT = Path(__file__).with_name("phone_drift.safetensors")
"""How each feature moves between a studio and a phone. `scripts/phone_drift.py` measures it."""

FOLDS = 5
ANCHORS = 160
_NEGATIVES = 8
_TYPICAL = 256
_INHERITED_SHARES = (0.9, 0.7, 0.5, 0.25, 0.0)
"""How much of the model that it starts from a new model may keep. Held-out outfits choose."""

ABOUT = """\
The logit is a base plus a colour term and a shape term for every pair of items. Influences are
exact Shapley values. The score is calibrated, on out-of-fold predictions, to even odds."""


@dataclass(frozen=True, slots=True)
class Tuning:
    colors: Settings
    shape: Settings


TUNING = Tuning(
    colors=Settings(
        ANCHORS, 40, ridge=0.2, sharing=5000, likeness=0.02, steadiness=0.5, weight=0.5
    ),
    shape=Settings(192, 56, ridge=4, sharing=1000, likeness=0.03, steadiness=0.8, weight=1.4),
)
"""Chosen by cross-validation; `benchmarks/pairwise_cv.py --sweep` halves and doubles each."""


class Learner:
    """Makes uncalibrated graders from any of a corpus's outfits."""

    def __init__(
        self, corpus: Corpus, tuning: Tuning = TUNING, parent: PairwiseGrader | None = None
    ) -> None:
        self._corpus, self._tuning, self._parent = corpus, tuning, parent
        self._anchors = parent.weights.anchors if parent else spread_anchors(ANCHORS)
        self._colors = nearness(corpus.rack.features.palettes, self._anchors)
        self._drift = load_file(DRIFT)
        if corpus.recipe != DEFAULT_RECIPE:
            del self._drift[Feature.SHAPE]
        self._pools = Pools(corpus.rack.items, corpus.outfits).pool_of

    def fit(
        self, outfits: Ints, inherited: Sequence[float] = (0.0,), *, seed: int = 0
    ) -> list[PairwiseGrader]:
        """One grader for each share of the parent that is to be kept."""
        features, tuning = self._corpus.rack.features, self._tuning
        wearings = Wearings.of(features.parts, self._pools, outfits)

        def blends(
            feature: Feature, inputs: Floats, blind_to: Floats | None = None
        ) -> list[Affinity]:
            settings: Settings = getattr(tuning, feature)
            new = learn(
                inputs, wearings, settings, drift=self._drift.get(feature), blind_to=blind_to
            )
            old = self._parent and getattr(self._parent.weights, feature)
            mixes = ([(1 - s, new), (s, old)] if old else [(1.0, new)] for s in inherited)
            return [fold(mix, inputs, wearings, settings.rank) for mix in mixes]

        colors = blends(Feature.COLORS, self._colors)
        # The grey view has no mean lightness, but its shading still gives that away.
        shapes = blends(Feature.SHAPE, features.shapes, blind_to=_lightness(features.palettes))
        largest = int(outfit_sizes(outfits).max())
        if self._parent:
            largest = max(largest, self._parent.config.largest_outfit)
        settings = asdict(tuning) | {"pair_offset": 0.0}
        config = ModelConfig("pairwise", self._corpus.recipe, 1.0, largest, settings=settings)
        rng = np.random.default_rng(seed)
        all_weights = (Weights(self._anchors, *pair) for pair in zip(colors, shapes, strict=True))
        return [PairwiseGrader(config, w, self._typical(w, outfits, rng)) for w in all_weights]

    def _typical(self, weights: Weights, outfits: Ints, rng: np.random.Generator) -> Floats:
        """(6, M, d) vectors of each part's items, drawn by occurrence; zeros if it has none."""
        features = self._corpus.rack.features
        worn = outfits[outfits != ABSENT]
        width = weights.encode(features.take(worn[:1])).vectors.shape[1]
        typical = np.zeros((len(PARTS), _TYPICAL, width), np.float32)
        for part in np.unique(features.parts[worn]):
            rows = rng.choice(worn[features.parts[worn] == part], _TYPICAL)
            typical[part] = weights.encode(features.take(rows)).vectors
        return typical


def fit_calibrated(
    corpus: Corpus,
    tuning: Tuning = TUNING,
    *,
    parent: PairwiseGrader | None = None,
    seed: int = 0,
    progress: Progress = silent,
) -> tuple[PairwiseGrader, Validation]:
    """Fit on all of a corpus, and calibrate on out-of-fold predictions."""
    learner = Learner(corpus, tuning, parent)
    shares = _INHERITED_SHARES if parent else (0.0,)
    candidates, labels, sizes = _out_of_fold(learner, corpus, shares, seed, progress)
    best = int(np.argmax([auc(logits, labels) for logits in candidates]))
    evidence = size_weights(sizes)[1]
    temperature, offset, pair_offset = fit_at_even_odds(candidates[best], labels, evidence)

    (grader,) = learner.fit(corpus.outfits, [shares[best]], seed=seed)
    settings = grader.config.settings | {"pair_offset": pair_offset, "inherited": shares[best]}
    grader.config = replace(
        grader.config, temperature=temperature, offset=offset, settings=settings
    )
    return grader, validate(candidates[best] / temperature + pair_offset * evidence, labels)


def fit_pairwise(
    corpus: Corpus,
    out: Path,
    *,
    seed: int = 0,
    start_from: Grader | None = None,
    about: str = ABOUT,
    progress: Progress = silent,
) -> Validation:
    """Fit a calibrated grader, and write it as a model folder."""
    if start_from is not None and not isinstance(start_from, PairwiseGrader):
        raise SartorError(
            f"A pairwise model cannot start from a '{start_from.config.method}' model."
        )
    grader, validation = fit_calibrated(corpus, parent=start_from, seed=seed, progress=progress)
    photos = corpus.photos(corpus.outfits)
    if start_from and start_from.config.folder:
        photos |= training_photos(start_from.config.folder)
        share = grader.config.settings["inherited"]
        about += f"\n\nIt started from another model, which has {share:.0%} of the say."
    card = model_card(grader.config, corpus, corpus.outfits, validation, seed=seed, about=about)
    with writing_model(out, grader.config, card=card, photos=photos) as folder:
        grader.save(folder)
    return validation


def _lightness(palettes: Floats) -> Floats:
    """(N, 1) the mean CIELAB lightness of (N, 3, 4) palettes."""
    lightness = np.vecdot(to_lab(palettes[..., :3])[..., 0], palettes[..., 3])
    return np.asarray(lightness[:, None], np.float32)


def _out_of_fold(
    learner: Learner, corpus: Corpus, shares: Sequence[float], seed: int, progress: Progress
) -> tuple[Floats, NDArray[np.bool_], Ints]:
    """(shares, B) logits of real and random outfits of unseen items, their labels and sizes."""
    items, rng = corpus.rack.items, np.random.default_rng(seed)
    logits, labels, sizes = [], [], []
    for done, (fitted, held_out) in enumerate(folds(items, corpus.outfits, FOLDS, seed=seed), 1):
        if len(fitted) and len(held_out):
            samples, real = Pools(items, held_out).samples(held_out, rng, negatives=_NEGATIVES)
            graders = learner.fit(fitted, shares)
            logits.append([g.logits(g.encode(corpus.rack.features), samples) for g in graders])
            labels.append(real)
            sizes.append(outfit_sizes(samples))
        progress("Cross-validating", done, FOLDS)
    if not labels:
        raise SartorError(
            f"The {len(corpus.outfits)} outfits are too few to hold some out, so no score can be "
            "calibrated. Give more outfits, of more items."
        )
    return np.concatenate(logits, axis=1), np.concatenate(labels), np.concatenate(sizes)
