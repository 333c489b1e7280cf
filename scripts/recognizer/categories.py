"""A softmax over the categories that starts from their prompts and learns from labelled photos."""

from collections.abc import Sequence

import numpy as np
import torch

from sartor.features import Floats
from sartor.garments import GARMENTS, find_garment
from scripts.photos import Labelled
from scripts.recognizer.prompts import LOGIT_SCALE

CATEGORY_PARTS = np.array([garment.part.code for garment in GARMENTS])
# Chosen by cross-validation over contributors and products.
PROMPT_TRUST, PENALTY, PHONE_SHARE, PART_WEIGHT = 47.0, 1e-3, 0.6, 2.0
GAIN = 10.0
"""Centred shape vectors are short; this puts the weights on the scale of the biases."""
# Labels that are broader than the category of the same name.
COVERS = {
    "Shoes": ("shoes", "heels", "sandals", "trainers", "boots"),
    "Hat": ("hat", "cap", "beanie"),
    "Outwear": ("coat", "trench coat", "puffer jacket", "jacket", "waistcoat"),
    "Pants": ("trousers", "jeans", "leggings"),
    "Longsleeve": ("top", "sweater", "cardigan", "sweatshirt"),
    "Top": ("top", "tank top"),
    "T-Shirt": ("t-shirt", "tank top", "top"),
    "Sweatshirt": ("sweatshirt", "hoodie"),
    "Handbag": ("bag", "clutch", "backpack"),
    "Parka": ("coat", "jacket", "puffer jacket"),
}


def allowed_categories(photos: Sequence[Labelled]) -> np.ndarray:
    """(N, C) the categories that each photo's label allows; its whole part, for a strange label."""
    rows = []
    for photo, in_part in zip(photos, _in_part(photos), strict=True):
        named = find_garment(photo.category)
        names = COVERS.get(photo.category, (named and named.name,))
        exact = in_part & [garment.name in names for garment in GARMENTS]
        rows.append(exact if exact.any() else in_part)
    return np.array(rows)


def fit_categories(
    shapes: Floats, photos: Sequence[Labelled], prompts: Floats
) -> tuple[Floats, Floats]:
    """Weights (C, D) and biases (C,), from shape vectors (N, D).

    The penalty pulls towards the prompts (C, D), so a category that no photo shows can be named.
    """
    mean = shapes.mean(axis=0)
    centred = torch.from_numpy(shapes - mean)
    start = torch.from_numpy(PROMPT_TRUST * prompts)
    offset = start @ torch.from_numpy(mean)
    in_part = torch.from_numpy(_in_part(photos))
    # The prompts share out a broad label. Left to itself, the fit would call all shoes sandals.
    guesses = torch.from_numpy(LOGIT_SCALE * shapes @ prompts.T)
    targets = guesses.masked_fill(
        torch.from_numpy(~allowed_categories(photos)), -torch.inf
    ).softmax(1)
    by_phone = np.array([photo.by_phone for photo in photos])
    shares = np.where(by_phone, PHONE_SHARE / by_phone.sum(), (1 - PHONE_SHARE) / (~by_phone).sum())
    importance = torch.from_numpy(shares).float()
    change, bias = (torch.zeros_like(like, requires_grad=True) for like in (start, offset))
    optimizer = torch.optim.LBFGS(
        [change, bias], max_iter=80, history_size=10, line_search_fn="strong_wolfe"
    )

    def loss() -> torch.Tensor:
        optimizer.zero_grad()
        log_chances = (centred @ (start + GAIN * change).T + offset + bias).log_softmax(dim=1)
        log_part = log_chances.masked_fill(~in_part, -torch.inf).logsumexp(dim=1)
        surprise = -(targets * log_chances).sum(dim=1) - PART_WEIGHT * log_part
        size = change.square().sum() + bias.square().sum()
        total = (importance * surprise).sum() + PENALTY * size
        total.backward()
        return total

    optimizer.step(loss)
    weights = (start + GAIN * change).detach().numpy()
    return weights, (offset + bias).detach().numpy() - weights @ mean


def _in_part(photos: Sequence[Labelled]) -> np.ndarray:
    """(N, C) the categories of each photo's part."""
    return np.equal.outer([photo.part.code for photo in photos], CATEGORY_PARTS)
