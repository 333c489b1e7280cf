"""What the paper's grader and its black-box baseline share: eight slots, then `H` and `S`."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator

import numpy as np
import torch
from safetensors.torch import load_file
from torch import Tensor, nn

from sartor.errors import SartorError
from sartor.features import ABSENT, Features, Floats, Ints
from sartor.graders.folder import ModelConfig
from sartor.graders.grader import Encoded
from sartor.graders.slots import SLOTS, assign_slots, outfit_parts, seat

WEIGHTS = "model.safetensors"
POSITIVE, NEGATIVE = 0, 1
"""The order of the two logits."""

# A block of outfits has about this many hidden values.
_BLOCK = 2**22


class Norm(nn.BatchNorm1d):
    """Batch norm that also takes a batch of one, as a rarely filled slot gives it."""

    def forward(self, values: Tensor) -> Tensor:
        learning = self.training and len(values) > 1
        mean, variance = self.running_mean, self.running_var
        return nn.functional.batch_norm(values, mean, variance, self.weight, self.bias, learning)


class SlotNetwork(nn.Module, ABC):
    """Two logits for an outfit in slots.

    `H` on the concatenated slots is the sum of one block of its weights on each slot, and an
    absent slot, being all zeros, adds nothing. So an item's share of the sum is computed once,
    however many outfits it is in.
    """

    def __init__(self, width: int, hidden: int, dropout: float) -> None:
        super().__init__()
        self.hidden = hidden
        self.blocks = nn.ModuleList(nn.Linear(width, hidden, bias=False) for _ in SLOTS)
        self.head = nn.Sequential(
            Norm(hidden), nn.ReLU(inplace=True), nn.Dropout(dropout), nn.Linear(hidden, 2)
        )

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device

    @abstractmethod
    def encode(self, slot: int, features: Features) -> Tensor:
        """The (N, d) encodings of items in one slot."""

    @abstractmethod
    def share(self, slot: int, encodings: Tensor) -> Tensor:
        """What (N, d) encodings in one slot add to the hidden layer, (N, hidden)."""

    def forward(self, seats: Ints, encodings: Callable[[int, Ints], Tensor]) -> Tensor:
        """(B, 2) logits, given the (B, 8) row in each slot and the encodings of a slot's rows."""
        table = [torch.zeros(1, self.hidden, device=self.device)]
        entries = np.zeros_like(seats)
        for slot, rows in enumerate(seats.T):
            taken = np.flatnonzero(rows != ABSENT)
            if len(taken):
                distinct, places = np.unique(rows[taken], return_inverse=True)
                entries[taken, slot] = sum(map(len, table)) + places
                table.append(self.share(slot, encodings(slot, distinct)))
        bags = torch.as_tensor(entries, device=self.device)
        logits: Tensor = self.head(nn.functional.embedding_bag(bags, torch.cat(table), mode="sum"))
        return logits

    def blocks_of(self, count: int) -> Iterator[slice]:
        """Divide this many outfits so that memory stays bounded."""
        step = _BLOCK // self.hidden
        return (slice(start, start + step) for start in range(0, count, step))

    @torch.inference_mode()
    def margins(self, seats: Ints, encodings: Callable[[int, Ints], Tensor]) -> Floats:
        """The (B,) positive logit less the negative, whose sigmoid is the softmax's score."""
        margins = np.empty(len(seats), dtype=np.float32)
        for block in self.blocks_of(len(seats)):
            logits = self(seats[block], encodings)
            margins[block] = (logits[:, POSITIVE] - logits[:, NEGATIVE]).cpu().numpy()
        return margins


class NetworkGrader(ABC):
    """A grader around a trained `SlotNetwork`.

    The first and last columns of its encodings are the color and shape marks of `slots`.
    """

    def __init__(self, config: ModelConfig, network: SlotNetwork) -> None:
        assert config.folder is not None
        try:
            network.load_state_dict(load_file(config.folder / WEIGHTS))
        except RuntimeError as error:
            raise SartorError(
                f"The weights in {config.folder} do not match its config. Train it again."
            ) from error
        self.config = config
        self.network = network.eval().requires_grad_(False)

    @abstractmethod
    def _encodings(self, encoded: Encoded, slot: int, rows: Ints) -> Tensor:
        """What `SlotNetwork.encode` gave for these rows in one slot."""

    def slots(self, encoded: Encoded, outfits: Ints) -> Ints:
        """Items of one part take its slots in the order of their marks, never of the outfit."""
        colors, shapes = (encoded.vectors[outfits, column].astype(np.float64) for column in (0, -1))
        # Shape decides and color only breaks ties, so that recoloring an item does not move it.
        return assign_slots(outfit_parts(encoded.parts, outfits), shapes + colors * 2**-32)

    def logits(self, encoded: Encoded, outfits: Ints) -> Floats:
        logits = np.empty(len(outfits), dtype=np.float32)
        for block in self.network.blocks_of(len(outfits)):
            seats = seat(outfits[block], self.slots(encoded, outfits[block]))
            logits[block] = self.network.margins(
                seats, lambda slot, rows: self._encodings(encoded, slot, rows)
            )
        return logits / self.config.temperature


def marks(values: Floats) -> Floats:
    """(N, 1): a weighted mean of each of (N, K) rows, by which unlike items can be ordered."""
    weights = np.sqrt(np.arange(1, values.shape[1] + 1, dtype=np.float32))
    # Not a matrix product, whose rounding may depend on a row's place in the batch.
    weighted: Floats = (values * weights).sum(axis=1, keepdims=True) / weights.sum()
    return weighted
