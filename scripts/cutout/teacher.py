"""A slow teacher that labels photos for which no true mask exists.

DINOv2's patch features already separate an object from its surroundings. A linear probe on them
starts from one assumption, that an item is at the centre of its photo and not in the corners, and
then relabels the photos itself. GrabCut moves the coarse outline onto the photo's own edges.
"""

from collections.abc import Sequence
from functools import cache
from typing import Any

import cv2
import numpy as np
import torch
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression

Patches = NDArray[np.float16]
Chances = NDArray[np.float32]

PATCH = 14
UNKNOWN = 128
IMAGENET_MEAN = np.array([0.485, 0.456, 0.406], np.float32)
IMAGENET_STD = np.array([0.229, 0.224, 0.225], np.float32)


def patch_features(pixels: NDArray[np.uint8], patches: int) -> Patches:
    """DINOv2's features (rows, columns, 384) of a photo scaled to about this many patches."""
    scale = (patches / (pixels.shape[0] * pixels.shape[1])) ** 0.5
    rows, columns = (round(side * scale) for side in pixels.shape[:2])
    scaled = cv2.resize(pixels, (columns * PATCH, rows * PATCH), interpolation=cv2.INTER_CUBIC)
    batch = torch.from_numpy((scaled / 255 - IMAGENET_MEAN) / IMAGENET_STD).permute(2, 0, 1)[None]
    with torch.inference_mode():
        tokens = _dinov2()(batch.bfloat16()).last_hidden_state[0, 1:]
    features: Patches = tokens.half().reshape(rows, columns, -1).numpy()
    return features


@cache
def _dinov2() -> Any:
    from transformers import AutoModel

    return AutoModel.from_pretrained("facebook/dinov2-small").eval().bfloat16()


def centre_prior(patches: Patches) -> Chances:
    """1 at the centre of the patch grid, 0 in its corners and one half elsewhere."""
    rows, columns = (np.abs(np.linspace(-1, 1, side)) for side in patches.shape[:2])
    prior = np.full(patches.shape[:2], 0.5, np.float32)
    prior[np.ix_(rows < 0.3, columns < 0.3)] = 1
    prior[np.add.outer(rows, columns) > 1.65] = 0
    return prior


def fit_probe(photos: Sequence[Patches], labels: Sequence[Chances]) -> LogisticRegression:
    """A linear probe, fitted on a sample of each photo's patches whose label is near 0 or 1."""
    rng = np.random.default_rng(0)
    features, targets = [], []
    for patches, label in zip(photos, labels, strict=True):
        sure = np.flatnonzero(np.abs(label - 0.5) > 0.35)
        chosen = rng.permutation(sure)[:80]
        features.append(patches.reshape(label.size, -1)[chosen])
        targets.append(label.ravel()[chosen] > 0.5)
    probe = LogisticRegression(C=0.0003, max_iter=60)
    return probe.fit(np.concatenate(features).astype(np.float32), np.concatenate(targets))


def item_chances(probe: LogisticRegression, patches: Patches) -> Chances:
    """Each patch's chance of being item, shared among the patches of its photo that look alike."""
    flat = patches.reshape(-1, patches.shape[-1]).astype(np.float32)
    chances = probe.predict_proba(flat)[:, 1]
    unit = flat / np.linalg.norm(flat, axis=1, keepdims=True)
    alike = np.exp(12 * (unit @ unit.T - 1))
    shared: Chances = (alike @ chances / alike.sum(axis=1)).astype(np.float32)
    return shared.reshape(patches.shape[:2])


def outline(pixels: NDArray[np.uint8], chances: Chances) -> NDArray[np.uint8]:
    """A label (H, W): 255 for item, 0 for backdrop, UNKNOWN where features and edges disagree."""
    coarse = cv2.resize(chances, pixels.shape[1::-1], interpolation=cv2.INTER_CUBIC)
    item = (coarse > 0.5).astype(np.uint8)
    reach = round(0.9 * pixels.shape[0] / chances.shape[0])
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * reach + 1, 2 * reach + 1))
    near, deep = cv2.dilate(item, disc) > 0, cv2.erode(item, disc) > 0
    if not item.any() or item.all():
        return np.full(item.shape, UNKNOWN, np.uint8)
    seeds = np.where(item, cv2.GC_PR_FGD, cv2.GC_PR_BGD).astype(np.uint8)
    seeds[~near & (coarse < 0.3)] = cv2.GC_BGD
    seeds[deep & (coarse > 0.8)] = cv2.GC_FGD
    cv2.setRNGSeed(0)
    models = np.zeros((1, 65)), np.zeros((1, 65))
    cv2.grabCut(pixels, seeds, (0, 0, 0, 0), *models, 2, cv2.GC_INIT_WITH_MASK)
    cut = (seeds == cv2.GC_FGD) | (seeds == cv2.GC_PR_FGD)
    label = np.where(cut, 255, 0).astype(np.uint8)
    label[np.where(cut, coarse < 0.2, coarse > 0.85)] = UNKNOWN
    return label
