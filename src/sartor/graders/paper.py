"""The grader of Tangseng and Okatani, "Toward Explainable Fashion Recommendation" (2019)."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import torch
from torch import Tensor, nn

from sartor.features import Features, Floats, Ints
from sartor.graders.folder import ModelConfig
from sartor.graders.grader import Encoded, Grades
from sartor.graders.slots import ROOM, SLOTS
from sartor.graders.slotted import NEGATIVE, POSITIVE, NetworkGrader, Norm, SlotNetwork, marks
from sartor.outfit import FEATURES

Logit = Literal["difference", "positive", "negative"]

_COLOR_VALUES = 9
_ENCODING_BLOCK = 8192


@dataclass(frozen=True, slots=True)
class PaperLayout:
    """The sizes that the paper leaves open. A feature of size 0 is not used."""

    embedding: int
    colors: int = 32
    shape: int = 32
    width: int = 64
    hidden: int = 256
    embedding_dropout: float = 0.5
    dropout: float = 0.2


class PaperNetwork(SlotNetwork):
    """`K_colors`, `K_edge` and `G` for each slot, before `H` and `S`."""

    def __init__(self, layout: PaperLayout) -> None:
        super().__init__(layout.width, layout.hidden, layout.dropout)
        width = layout.width
        self.color_encoders = _feature_encoders(_COLOR_VALUES, width, layout.colors, 0)
        self.shape_encoders = _feature_encoders(
            layout.embedding, width, layout.shape, layout.embedding_dropout
        )
        # No activation in G: a kink here turns an item's gradient away from its effect.
        self.item_encoders = nn.ModuleList(
            nn.Sequential(*_layer(layout.colors + layout.shape, width), nn.Linear(width, width))
            for _ in SLOTS
        )

    def encode(self, slot: int, features: Features) -> Tensor:
        """The paper's `x_i`, with colors first."""
        inputs = (raw_colors(features), self.color_encoders), (features.shapes, self.shape_encoders)
        outputs = [k[slot](torch.tensor(raw, device=self.device)) for raw, k in inputs if k]
        return torch.cat(outputs, dim=1)

    def share(self, slot: int, encodings: Tensor) -> Tensor:
        share: Tensor = self.blocks[slot](self.item_encoders[slot](encodings))
        return share


class PaperGrader(NetworkGrader):
    """Scores with the paper's network, and explains with Item Feature Influence Values.

    Each slot has its own `K`, so an item's vector holds its color encoding for every slot of its
    part, then its shape encoding for each.
    """

    def __init__(self, config: ModelConfig) -> None:
        self.layout = PaperLayout(**config.settings["layout"])
        super().__init__(config, PaperNetwork(self.layout))
        colors, shape, room = self.layout.colors, self.layout.shape, int(ROOM.max())
        self._split = 1 + room * colors
        self._width = self._split + room * shape + 1
        turns = (slot - part.code for slot, part in enumerate(SLOTS))
        self._columns = [
            np.r_[
                1 + turn * colors + np.arange(colors), self._split + turn * shape + np.arange(shape)
            ]
            for turn in turns
        ]

    @torch.inference_mode()
    def encode(self, features: Features) -> Encoded:
        vectors = np.zeros((len(features), self._width), dtype=np.float32)
        for slot, part in enumerate(SLOTS):
            of_part = np.flatnonzero(features.parts == part.code)
            for start in range(0, len(of_part), _ENCODING_BLOCK):
                rows = of_part[start : start + _ENCODING_BLOCK]
                block = features.take(rows)
                vectors[np.ix_(rows, self._columns[slot])] = self.network.encode(slot, block)
                # A feature that the network does not use must not move an item between slots.
                vectors[rows, :1] = marks(raw_colors(block)) if self.layout.colors else 0
                vectors[rows, -1:] = marks(block.shapes) if self.layout.shape else 0
        return Encoded(features.parts, vectors, self._split)

    def grade(self, encoded: Encoded, outfits: Ints) -> Grades:
        return Grades(self.logits(encoded, outfits), self.influences(encoded, outfits))

    def influences(self, encoded: Encoded, outfits: Ints, logit: Logit = "difference") -> Floats:
        """The (B, L, 2) IFIVs on one logit, or on their difference, which alone moves the score."""
        signs = torch.zeros(2)
        signs[POSITIVE] = 0 if logit == "negative" else 1
        signs[NEGATIVE] = {"difference": -1, "positive": 0, "negative": 1}[logit]
        values = np.empty((*outfits.shape, len(FEATURES)), dtype=np.float32)
        for block in self.network.blocks_of(len(outfits)):
            values[block] = self._influences(encoded, outfits[block], signs)
        return values / self.config.temperature

    @torch.enable_grad()
    def _influences(self, encoded: Encoded, outfits: Ints, signs: Tensor) -> Floats:
        """The output of each `K` times the gradient of `logits @ signs` there, summed."""
        slots = self.slots(encoded, outfits)
        hidden = torch.zeros(len(outfits), self.network.hidden)
        places, inputs = [], []
        for slot in range(len(SLOTS)):
            place = np.nonzero(slots == slot)
            if len(place[0]):
                encodings = self._encodings(encoded, slot, outfits[place]).requires_grad_()
                hidden.index_add_(0, torch.tensor(place[0]), self.network.share(slot, encodings))
                places.append(place)
                inputs.append(encodings)
        gradients = torch.autograd.grad((self.network.head(hidden) @ signs).sum(), inputs)
        values = np.full((*outfits.shape, len(FEATURES)), np.nan, dtype=np.float32)
        for place, encodings, gradient in zip(places, inputs, gradients, strict=True):
            products = np.hsplit((encodings.detach() * gradient).numpy(), [self.layout.colors])
            values[place] = np.column_stack([product.sum(axis=1) for product in products])
        return values

    def _encodings(self, encoded: Encoded, slot: int, rows: Ints) -> Tensor:
        return torch.from_numpy(encoded.vectors[rows].take(self._columns[slot], axis=1))


def raw_colors(features: Features) -> Floats:
    """(N, 9): the three centroids, moved to [1, 2] so that black is not an absent part."""
    return features.palettes[:, :, :3].reshape(-1, _COLOR_VALUES) + 1


def _layer(inputs: int, outputs: int) -> list[nn.Module]:
    return [nn.Linear(inputs, outputs, bias=False), Norm(outputs)]


def _feature_encoders(inputs: int, width: int, outputs: int, dropout: float) -> nn.ModuleList:
    """One `K` for each slot.

    The first norm keeps nine values near 1.5 from drowning beside the embedding. The last makes
    zero, against which IFIV measures, mean a typical item.
    """
    return nn.ModuleList(
        nn.Sequential(
            Norm(inputs, affine=False),
            nn.Dropout(dropout),
            *_layer(inputs, width),
            nn.ReLU(),
            nn.Linear(width, outputs, bias=False),
            Norm(outputs, affine=False),
        )
        for _ in (SLOTS if outputs else ())
    )
