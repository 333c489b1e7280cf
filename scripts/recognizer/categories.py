"""A softmax over the categories that starts from their prompts and learns from labelled photos."""

from collections.abc import Sequence

import numpy as np
import torch

from sartor.features import Floats
from sartor.garments import GARMENTS, find_garment
from scripts.photos import Labelled

CATEGORY_PARTS = np.array([garment.part.code for garment in GARMENTS])
PROMPT_SCALE = 117.0
"""SigLIP's own logit scale."""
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
    for photo in photos:
        named = find_garment(photo.category)
        names = COVERS.get(photo.category, (named and named.name,))
        in_part = CATEGORY_PARTS == photo.part.code
        exact = in_part & [garment.name in names for garment in GARMENTS]
        rows.append(exact if exact.any() else in_part)
    return np.array(rows)


def fit_categories(
    shapes: Floats,
    photos: Sequence[Labelled],
    shares: np.ndarray,
    prompts: Floats,
    penalty: float,
    pw=2.0,
    ps=1.0,
) -> tuple[Floats, Floats]:
    """Weights (C, D) and biases (C,). `shares` (N,) weigh the photos, and add up to 1.

    The penalty pulls towards the prompts, so a category that no photo shows can still be named.
    """
    mean = shapes.mean(axis=0)
    centred = torch.from_numpy(shapes - mean)
    start = torch.from_numpy(ps * PROMPT_SCALE * prompts)
    offset = start @ torch.from_numpy(mean)
    parts = np.array([photo.part.code for photo in photos])
    targets = torch.from_numpy(
        np.stack([allowed_categories(photos), CATEGORY_PARTS == parts[:, None]])
    )
    weights = torch.from_numpy(np.outer([1, pw], shares)).float()
    change = torch.zeros_like(start, requires_grad=True)
    bias = torch.zeros_like(offset, requires_grad=True)
    optimizer = torch.optim.LBFGS(
        [change, bias], max_iter=80, history_size=10, line_search_fn="strong_wolfe"
    )

    def loss() -> torch.Tensor:
        optimizer.zero_grad()
        log_chances = (centred @ (start + 10 * change).T + offset + bias).log_softmax(dim=1)
        surprise = -log_chances.masked_fill(~targets, -torch.inf).logsumexp(dim=2)
        total = (weights * surprise).sum() + 100 * penalty * (
            change.square().sum() + bias.square().sum()
        )
        total.backward()
        return total

    optimizer.step(loss)
    fitted = (start + 10 * change).detach().numpy()
    return fitted, (offset + bias).detach().numpy() - fitted @ mean
