"""A trial: can a small network stand in for SigLIP?

    python -m scripts.distill MANGO_CATALOG CLOSET_CATALOG [--epochs N]

A ResNet-18 learns the default recipe's shape vectors from the grey views of the training photos.
The script prints what the swap would cost. It ships nothing.
"""

import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
import typer
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from benchmarks.cross_validation import HEADER, CrossValidation, mango_corpus
from sartor.features import Floats
from sartor.training.pairwise import TUNING, Learner
from sartor.vision.backbones import find_checkpoint
from sartor.vision.cutout import cut_out
from sartor.vision.photo import load_photo
from sartor.vision.recipes import RESNET_18
from sartor.vision.views import grey_view
from scripts.photos import Labelled, cached_shapes, closet_photos, mango_photos
from scripts.recognizer.fitting import fitted, unfitted

BATCH, RATE = 32, 2e-3


class Block(nn.Module):
    """ResNet's basic block, with the checkpoint's names."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        stride = outputs // inputs
        self.conv1 = nn.Conv2d(inputs, outputs, 3, stride, 1, bias=False)
        self.conv2 = nn.Conv2d(outputs, outputs, 3, 1, 1, bias=False)
        self.bn1, self.bn2 = nn.BatchNorm2d(outputs), nn.BatchNorm2d(outputs)
        narrowing = nn.Conv2d(inputs, outputs, 1, stride, bias=False), nn.BatchNorm2d(outputs)
        self.downsample = nn.Sequential(*narrowing) if stride > 1 else nn.Identity()

    def forward(self, x: Tensor) -> Tensor:
        return (self.bn2(self.conv2(self.bn1(self.conv1(x)).relu())) + self.downsample(x)).relu()


class Student(nn.Module):
    """From views (B, H, W) in uint8 to shape vectors (B, D), starting at the teacher's mean."""

    def __init__(self, mean: Tensor) -> None:
        super().__init__()
        self.conv1, self.bn1 = nn.Conv2d(1, 64, 7, 2, 3, bias=False), nn.BatchNorm2d(64)
        widths = (64, 64, 128, 256, 512)
        for stage in range(1, 5):
            blocks = Block(widths[stage - 1], widths[stage]), Block(widths[stage], widths[stage])
            self.add_module(f"layer{stage}", nn.Sequential(*blocks))
        weights = load_file(find_checkpoint(RESNET_18))
        weights["conv1.weight"] = weights["conv1.weight"].sum(dim=1, keepdim=True)
        self.load_state_dict({name: w for name, w in weights.items() if not name.startswith("fc")})
        self.head = nn.Sequential(nn.BatchNorm1d(512), nn.Linear(512, len(mean)))
        self.mean = mean

    def forward(self, views: Tensor) -> Tensor:
        x = ((views[:, None] - 114.0) / 58).contiguous(memory_format=torch.channels_last)
        with torch.autocast("cpu"):
            x = functional.max_pool2d(self.bn1(self.conv1(x)).relu(), 3, 2, 1)
            x = self.layer4(self.layer3(self.layer2(self.layer1(x))))
        return functional.normalize(self.mean + self.head(x.float().mean(dim=(2, 3))) / 50)


def grey_views(photos: list[Labelled]) -> Tensor:
    loaded = (load_photo(labelled.path) for labelled in photos)
    return torch.from_numpy(np.stack([grey_view(p.pixels, cut_out(p).mask) for p in loaded]))


def teach(views: Tensor, targets: Tensor, epochs: int) -> Student:
    torch.manual_seed(0)
    student = Student(targets.mean(dim=0)).to(memory_format=torch.channels_last)
    steps = len(views) // BATCH
    optimizer = torch.optim.AdamW(student.parameters(), RATE, weight_decay=0.02, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, RATE, epochs * steps, pct_start=0.1)
    for epoch in range(epochs):
        for rows in torch.randperm(len(views))[: steps * BATCH].view(steps, BATCH):
            shifted = views[rows].roll(torch.randint(-3, 4, (2,)).tolist(), dims=(1, 2))
            batch = shifted.flip(2) if torch.rand(()) < 0.5 else shifted
            loss = 1 - (student(batch) * targets[rows]).sum(dim=1).mean()
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
            schedule.step()
        print(
            f"epoch {epoch + 1}: cosine {1 - loss.item():.3f}, {time.process_time():.0f} s of CPU",
            flush=True,
        )
    return student.eval()


def answers(student: Student, views: Tensor) -> Floats:
    with torch.inference_mode():
        return torch.cat([student(batch) for batch in views.split(BATCH)]).numpy()


def compare(mango: Path, photos: list[Labelled], vectors: dict[str, Floats]) -> None:
    """Print the grader's cross-validation with each network's vectors (N, D) of the photos."""
    corpus = mango_corpus(mango)
    row_of = {photo.id: row for row, photo in enumerate(photos)}
    rows = [row_of[item.id] for item in corpus.rack.items]
    validation = CrossValidation(corpus)
    print(HEADER)
    for name, shapes in vectors.items():
        features = replace(corpus.rack.features, shapes=shapes[rows])
        validation.corpus = replace(corpus, rack=replace(corpus.rack, features=features))
        learner = Learner(validation.corpus, TUNING)
        validation.report(name, lambda outfits, learner=learner: learner.fit(outfits)[0])


def report(
    mango: Path, taught: list[Labelled], unseen: list[Labelled], vectors: dict[str, Floats]
) -> None:
    """Each network's vectors are those of the `taught` photos, then those of the `unseen`."""
    start, parts = unfitted(), [photo.part.code for photo in unseen]
    by_phone = np.array([photo.by_phone for photo in unseen])
    for name, shapes in vectors.items():
        known, new = np.split(shapes, [len(taught)])
        right = fitted(start, known, taught).chances(new).sum(axis=2).argmax(axis=1) == parts
        for source, rows in (("closet", by_phone), ("MANGO", ~by_phone)):
            print(f"{name}: {right[rows].mean():.1%} of parts on unseen {source} photos")
    compare(mango, taught + unseen, vectors)


def main(mango: Path, closet: Path, epochs: int = 8) -> None:
    splits = (
        (mango, mango_photos("train")),
        (closet, closet_photos("train")),
        (mango, mango_photos("valid")),
        (closet, closet_photos("test")),
    )
    teacher = np.vstack([cached_shapes(catalog, photos) for catalog, photos in splits])
    taught, unseen = splits[0][1] + splits[1][1], splits[2][1] + splits[3][1]
    views = grey_views(taught + unseen)
    student = teach(views[: len(taught)], torch.from_numpy(teacher[: len(taught)]), epochs)
    report(mango, taught, unseen, {"SigLIP": teacher, "Student": answers(student, views)})


if __name__ == "__main__":
    typer.run(main)
