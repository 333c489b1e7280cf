"""What one model is to be measured on, checked against what it was trained on."""

import warnings
from dataclasses import dataclass
from typing import Self

import numpy as np

from sartor.catalog.store import Catalog
from sartor.errors import SartorError
from sartor.evaluation.questions import Compatibility, Exam
from sartor.evaluation.stated import StatedQuestions
from sartor.features import Ints, Rack
from sartor.graders.folder import ModelConfig, training_photos
from sartor.progress import Progress
from sartor.training.corpus import HeldOut, Lookbook, renumber
from sartor.training.negatives import Pools


@dataclass(frozen=True, slots=True, eq=False)
class Sitting:
    """One split's outfits and questions, as rows of a rack."""

    split: HeldOut
    seed: int
    rack: Rack
    outfits: Ints
    """(B, L) the real ones."""
    stated: StatedQuestions
    exam: Exam
    calibration: dict[HeldOut, Compatibility]
    """The split's own and, beside test, validation's, unless the model has learned those."""
    overlap: int
    """How many of the split's photos the model was trained on."""

    @classmethod
    def of(
        cls,
        config: ModelConfig,
        catalog: Catalog,
        lookbook: Lookbook,
        stated: StatedQuestions,
        *,
        split: HeldOut,
        allow_overlap: bool,
        seed: int,
        device: str,
        progress: Progress,
    ) -> Self:
        """Load the features that the model reads, and generate the questions not stated."""
        outfits, valid = getattr(lookbook, split), lookbook.valid
        trained = training_photos(config.folder) if config.folder else frozenset()
        photos = lookbook.photos(outfits) | {item.photo for item in catalog.get(stated.ids)}
        _check_overlap(photos & trained, lookbook, split, allow_overlap)
        if split == "valid" or _leaked(lookbook.photos(valid) & trained, lookbook, "valid"):
            valid = valid[:0]

        both = np.concatenate([outfits, valid])
        ids = list(dict.fromkeys([*lookbook.ids(both), *sorted(stated.ids)]))
        rack = catalog.rack(ids, config.recipe, device=device, progress=progress)
        outfits, valid = np.split(renumber(both), [len(outfits)])
        generated = Exam.generate(rack.items, outfits, seed=seed)
        exam = stated.exam({name: row for row, name in enumerate(ids)}, generated)
        calibration = {split: exam.compatibility}
        if len(valid):
            samples = Pools(rack.items, valid).samples(valid, np.random.default_rng(seed))
            calibration = {"valid": Compatibility(*samples), **calibration}
        return cls(split, seed, rack, outfits, stated, exam, calibration, len(photos & trained))


def _leaked(overlap: set[str], lookbook: Lookbook, split: HeldOut) -> set[str]:
    """The part of an overlap that the stated splits do not have among themselves."""
    earlier = [lookbook.train] if split == "valid" else [lookbook.train, lookbook.valid]
    return overlap - lookbook.photos(np.concatenate(earlier))


def _check_overlap(overlap: set[str], lookbook: Lookbook, split: HeldOut, allowed: bool) -> None:
    if (leaked := _leaked(overlap, lookbook, split)) and not allowed:
        raise SartorError(
            f"The model was trained on {len(leaked):,} of the {split} photos, so its figures would "
            "be too good. Train one on these outfits with `sartor train`, or pass --allow-overlap."
        )
    if overlap:
        warnings.warn(
            f"The model was trained on {len(overlap):,} of the {split} photos.", stacklevel=2
        )
