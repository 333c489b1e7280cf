"""Fitting a network over the paper's slots: cross-entropy, new negatives each epoch, early stop."""

import copy
import math
from dataclasses import dataclass
from functools import partial

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from sartor.features import ABSENT, Features, Floats, Ints
from sartor.graders.slots import assign_slots, outfit_parts, seat
from sartor.graders.slotted import NEGATIVE, POSITIVE, SlotNetwork
from sartor.progress import Progress
from sartor.training.corpus import Corpus
from sartor.training.negatives import Pools
from sartor.training.validation import auc

# A smaller validation split is repeated, with other negatives, to steady early stopping.
_VALIDATION_OUTFITS = 1500
# Fewer steps teach a small set of outfits nothing before patience runs out.
_LEAST_STEPS = 8


@dataclass(frozen=True, slots=True)
class Schedule:
    """How a network is fitted: by AdamW, its rate falling along a cosine. All is our choice."""

    rate: float
    weight_decay: float
    batch: int
    epochs: int
    patience: int
    """Training stops after this many epochs without a better validation AUC."""


def fit_network(
    network: SlotNetwork, corpus: Corpus, schedule: Schedule, seed: int, progress: Progress
) -> tuple[Floats, NDArray[np.bool_]]:
    """Leave the network at its best epoch. Gives its validation logits and their labels.

    The real validation outfits repeat among these: see `_VALIDATION_OUTFITS`.
    """
    rng = np.random.default_rng(seed)
    items, features = corpus.rack.items, corpus.rack.features
    encodings = partial(_encode, network, features)
    repeats = math.ceil(_VALIDATION_OUTFITS / len(corpus.valid))
    valid, labels = Pools(items, corpus.valid).samples(np.tile(corpus.valid, (repeats, 1)), rng)
    valid = _seat_at_random(features, valid, rng)
    pools = Pools(items, corpus.train)
    _silence_empty_slots(network, _seat_at_random(features, corpus.train, rng))
    optimizer = torch.optim.AdamW(
        network.parameters(), schedule.rate, weight_decay=schedule.weight_decay, fused=True
    )
    annealing = torch.optim.lr_scheduler.CosineAnnealingLR(optimizer, schedule.epochs)
    best_auc, best_epoch, best_weights = -1.0, 0, {}
    for epoch in range(schedule.epochs):
        progress("Training epochs", epoch, None)
        outfits, real = pools.samples(corpus.train, rng)
        seats = _seat_at_random(features, outfits, rng)
        targets = torch.tensor(np.where(real, POSITIVE, NEGATIVE), device=network.device)
        steps = max(len(seats) // schedule.batch, min(_LEAST_STEPS, len(corpus.train)))
        network.train()
        for batch in np.array_split(rng.permutation(len(seats)), steps):
            optimizer.zero_grad()
            nn.functional.cross_entropy(network(seats[batch], encodings), targets[batch]).backward()
            optimizer.step()
        annealing.step()
        reached = auc(network.eval().margins(valid, encodings), labels)
        if reached > best_auc:
            best_auc, best_epoch, best_weights = reached, epoch, copy.deepcopy(network.state_dict())
        elif epoch - best_epoch >= schedule.patience:
            break
    progress("Training epochs", epoch + 1, epoch + 1)
    network.load_state_dict(best_weights)
    return network.margins(valid, encodings), labels


def _encode(network: SlotNetwork, features: Features, slot: int, rows: Ints) -> Tensor:
    return network.encode(slot, features.take(rows))


def _seat_at_random(features: Features, outfits: Ints, rng: np.random.Generator) -> Ints:
    """In any order, so that the network has met whichever order a grader later puts items in."""
    parts = outfit_parts(features.parts, outfits)
    return seat(outfits, assign_slots(parts, rng.random(outfits.shape)))


def _silence_empty_slots(network: SlotNetwork, seats: Ints) -> None:
    """A slot that training never fills would keep its random weights, and add noise to scores."""
    for slot in np.flatnonzero((seats == ABSENT).all(axis=0)).tolist():
        nn.init.zeros_(next(network.blocks[slot].parameters()))
