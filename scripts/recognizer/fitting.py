"""Puts a recogniser together from prompts, thresholds and fitted categories."""

from dataclasses import replace

import numpy as np

from sartor.features import Floats
from sartor.garments import GARMENTS
from sartor.vision.recognition import Recognizer, Subject
from scripts.photos import Labelled
from scripts.recognizer import prompts
from scripts.recognizer.categories import CATEGORY_PARTS, fit_categories
from scripts.recognizer.traits import trait_thresholds


def unfitted() -> Recognizer:
    """A recogniser from prompts alone."""
    subjects = {
        Subject.GARMENT: prompts.category_vectors(),
        Subject.PERSON: prompts.subject_vectors(prompts.PEOPLE),
        Subject.OTHER_THING: prompts.subject_vectors(prompts.OTHER_THINGS),
    }
    return Recognizer(
        categories=tuple(garment.name for garment in GARMENTS),
        traits=tuple(prompts.TRAITS),
        category_weights=subjects[Subject.GARMENT],
        category_biases=np.zeros(len(GARMENTS), np.float32),
        category_parts=CATEGORY_PARTS,
        trait_vectors=prompts.trait_vectors(),
        trait_thresholds=trait_thresholds(),
        subject_prompts=prompts.LOGIT_SCALE * np.vstack(list(subjects.values())),
        subject_kinds=np.repeat(list(subjects), [len(rows) for rows in subjects.values()]),
    )


def fitted(start: Recognizer, shapes: Floats, photos: list[Labelled]) -> Recognizer:
    weights, biases = fit_categories(shapes, photos, start.category_weights)
    return replace(start, category_weights=weights, category_biases=biases)
