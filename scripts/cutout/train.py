"""Step 2: fit the network. Usage: python -m scripts.cutout.train WORK

Writes WORK/checkpoint.pt as it goes, and resumes from it.
"""

import sys
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from sartor.vision.cutout import network_input
from scripts.cutout.network import CutoutNetwork
from scripts.cutout.samples import Sample, Sampler, Shelf
from scripts.cutout.teacher import UNKNOWN

STEPS = 7200
BATCH = 16
WARM_UP = 60
LEARNING_RATE = 4e-3


def main(work: Path) -> None:
    cv2.setNumThreads(1)
    torch.manual_seed(0)
    sampler = Sampler(Shelf.read(work / "labels", held_out=False))
    held_out = Sampler(Shelf.read(work / "labels", held_out=True))
    rng = np.random.default_rng(0)
    check = _tensors([held_out.draw(rng) for _ in range(160)])

    network = CutoutNetwork().to(memory_format=torch.channels_last)
    optimizer = torch.optim.AdamW(network.parameters(), weight_decay=0.02, fused=True)
    checkpoint, done = work / "checkpoint.pt", 0
    if checkpoint.exists():
        state = torch.load(checkpoint)
        network.load_state_dict(state["network"])
        optimizer.load_state_dict(state["optimizer"])
        done = state["step"]

    for step in range(done + 1, STEPS + 1):
        rng = np.random.default_rng(step)
        pixels, labels = _tensors([sampler.draw(rng) for _ in range(BATCH)])
        schedule = min(step / WARM_UP, 1, 2 - 2 * step / STEPS)
        optimizer.param_groups[0]["lr"] = LEARNING_RATE * schedule
        optimizer.zero_grad()
        loss = _loss(_logits(network.train(), pixels), labels)
        loss.backward()
        optimizer.step()
        if step % 100 == 0:
            state = {"network": network.state_dict(), "optimizer": optimizer.state_dict()}
            torch.save({**state, "step": step}, checkpoint.with_suffix(".new"))
            checkpoint.with_suffix(".new").replace(checkpoint)
        if step % 300 == 0:
            with torch.no_grad():
                overlap = _overlap((_logits(network.eval(), check[0]) > 0).float(), check[1])
            print(f"step {step}: held-out IoU {overlap.mean():.3f}", flush=True)


def _tensors(samples: list[Sample]) -> tuple[Tensor, Tensor]:
    pixels = torch.from_numpy(np.stack([network_input(pixels) for pixels, _ in samples]))
    labels = torch.from_numpy(np.stack([label for _, label in samples]))
    return pixels.contiguous(memory_format=torch.channels_last), labels


def _logits(network: CutoutNetwork, pixels: Tensor) -> Tensor:
    with torch.autocast("cpu", torch.bfloat16):
        logits: Tensor = network(pixels)
    return logits[:, 0].float()


def _loss(logits: Tensor, labels: Tensor) -> Tensor:
    """Cross-entropy, plus soft IoU so that an earring counts as much as a coat."""
    known, item = (labels != UNKNOWN).float(), (labels == 255).float()
    entropy = functional.binary_cross_entropy_with_logits(logits, item, weight=known)
    return entropy + 0.7 * (1 - _overlap(logits.sigmoid(), labels).mean())


def _overlap(chances: Tensor, labels: Tensor) -> Tensor:
    chances, item = chances * (labels != UNKNOWN), labels == 255
    both = (chances * item).sum((1, 2))
    return (both + 20) / (chances.sum((1, 2)) + item.sum((1, 2)) - both + 20)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
