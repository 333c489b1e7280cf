"""The black box of Tangseng, Yamaguchi and Okatani, "Recommending Outfits from Personal Closet"."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from sartor.features import Features, Ints
from sartor.graders.folder import ModelConfig
from sartor.graders.grader import Encoded, Grades
from sartor.graders.slotted import NetworkGrader, SlotNetwork, marks
from sartor.outfit import FEATURES


@dataclass(frozen=True, slots=True)
class BaselineLayout:
    """The sizes of the 2018 grader. Its paper gives `hidden`."""

    embedding: int
    hidden: int = 4096
    dropout: float = 0.5


class BaselineNetwork(SlotNetwork):
    """One wide layer on the embeddings of the raw photos."""

    def __init__(self, layout: BaselineLayout) -> None:
        super().__init__(layout.embedding, layout.hidden, layout.dropout)

    def encode(self, slot: int, features: Features) -> Tensor:
        return torch.tensor(features.shapes, device=self.device)

    def share(self, slot: int, encodings: Tensor) -> Tensor:
        share: Tensor = self.blocks[slot](encodings)
        return share


class BaselineGrader(NetworkGrader):
    """Scores outfits and gives no reasons. It does not read palettes."""

    def __init__(self, config: ModelConfig) -> None:
        super().__init__(config, BaselineNetwork(BaselineLayout(**config.settings["layout"])))

    def encode(self, features: Features) -> Encoded:
        shape_marks = marks(features.shapes)
        vectors = np.hstack([np.zeros_like(shape_marks), features.shapes, shape_marks])
        return Encoded(features.parts, vectors, split=1)

    def grade(self, encoded: Encoded, outfits: Ints) -> Grades:
        unknown = np.full((*outfits.shape, len(FEATURES)), np.nan, dtype=np.float32)
        return Grades(self.logits(encoded, outfits), unknown)

    def _encodings(self, encoded: Encoded, slot: int, rows: Ints) -> Tensor:
        return torch.from_numpy(encoded.vectors[rows, 1:-1])
