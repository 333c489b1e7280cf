"""The black box to beat: a set transformer on the pairwise grader's own inputs.

python -m benchmarks.transformer CATALOG [--sweep]    cross-validates it
python -m benchmarks.transformer CATALOG --test       measures it on the test questions
"""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import torch
import typer
from sklearn.decomposition import PCA
from torch import Tensor, nn
from torch.nn import functional

from benchmarks.cross_validation import HEADER, CrossValidation, mango_corpus
from sartor import evaluate
from sartor.features import ABSENT, Features, Floats, Ints
from sartor.graders.color_basis import nearness, spread_anchors
from sartor.graders.folder import ModelConfig
from sartor.graders.grader import Encoded, Grades
from sartor.outfit import PARTS
from sartor.training.corpus import Corpus, outfit_sizes, worn_rows
from sartor.training.negatives import Pools
from sartor.training.pairwise import ANCHORS
from scripts.photos import data_folder


@dataclass(frozen=True)
class Settings:
    colors: int = 32
    shapes: int = 48
    """Principal components of each input."""
    width: int = 64
    layers: int = 2
    dropout: float = 0.2
    shape_scale: float = 0.5
    epochs: int = 12
    rate: float = 3e-3
    decay: float = 0.1


SWEEP = ({"epochs": 24}, {"dropout": 0.4}, {"layers": 1}, {"shapes": 128}, {"shape_scale": 1.0})


class Network(nn.Module):
    def __init__(self, settings: Settings) -> None:
        super().__init__()
        width = settings.width
        self.item = nn.Sequential(
            nn.Dropout(settings.dropout), nn.Linear(settings.colors + settings.shapes, width)
        )
        self.part = nn.Embedding(len(PARTS), width)
        nn.init.normal_(self.part.weight, std=0.2)
        layer = nn.TransformerEncoderLayer(width, 4, 2 * width, 0, batch_first=True)
        self.attend = nn.TransformerEncoder(layer, settings.layers, enable_nested_tensor=False)
        # Each item's output meets its own input, which lets attention express "like with like".
        self.score = nn.Linear(2 * width, 1)

    def forward(self, vectors: Tensor, parts: Tensor, outfits: Tensor) -> Tensor:
        absent = outfits == ABSENT
        tokens = self.item(vectors[outfits]) + self.part(parts[outfits])
        seen = self.attend(tokens, src_key_padding_mask=absent)
        worn = ~absent[..., None]
        others = ((seen * worn).sum(1, keepdim=True) - seen) / (worn.sum(1, keepdim=True) - 0.99)
        votes = self.score(torch.cat([seen, seen * others], dim=-1))
        return (votes * worn).sum(dim=(1, 2)) / worn.sum(dim=(1, 2)).sqrt()


class SetTransformer:
    """A `Grader` that gives scores and no reasons."""

    def __init__(self, corpus: Corpus, outfits: Ints, settings: Settings, *, seed: int = 0) -> None:
        torch.manual_seed(seed)
        self.config = ModelConfig("baseline", corpus.recipe, 1.0, int(outfit_sizes(outfits).max()))
        self._settings = settings
        self._anchors = spread_anchors(ANCHORS)
        worn = corpus.rack.features.take(worn_rows(outfits))
        colors = nearness(worn.palettes, self._anchors)
        self._colors = PCA(settings.colors, random_state=seed).fit(colors)
        self._shapes = PCA(settings.shapes, random_state=seed).fit(worn.shapes)
        self._network = Network(settings)
        self._fit(corpus, outfits, np.random.default_rng(seed))

    def encode(self, features: Features) -> Encoded:
        def reduced(pca: PCA, inputs: Floats) -> Floats:
            return pca.transform(inputs) / np.sqrt(pca.explained_variance_.mean())

        colors = reduced(self._colors, nearness(features.palettes, self._anchors))
        shapes = reduced(self._shapes, features.shapes) * self._settings.shape_scale
        vectors = np.hstack([colors, shapes], dtype=np.float32)
        return Encoded(features.parts, vectors, colors.shape[1])

    @torch.inference_mode()
    def logits(self, encoded: Encoded, outfits: Ints) -> Floats:
        blocks = np.array_split(outfits, len(outfits) // 2048 + 1)
        return torch.cat([self._forward(encoded, block) for block in blocks]).numpy()

    def grade(self, encoded: Encoded, outfits: Ints) -> Grades:
        return Grades(self.logits(encoded, outfits), np.full((*outfits.shape, 2), np.nan, "f"))

    def _forward(self, encoded: Encoded, outfits: Ints) -> Tensor:
        outfits = outfits[:, (outfits != ABSENT).any(axis=0)]
        return self._network(*map(torch.from_numpy, (encoded.vectors, encoded.parts, outfits)))

    def _fit(self, corpus: Corpus, outfits: Ints, rng: np.random.Generator) -> None:
        settings, batches = self._settings, len(outfits) // 64
        encoded, pools = self.encode(corpus.rack.features), Pools(corpus.rack.items, outfits)
        optimiser = torch.optim.AdamW(self._network.parameters(), weight_decay=settings.decay)
        schedule = torch.optim.lr_scheduler.OneCycleLR(
            optimiser, settings.rate, total_steps=settings.epochs * batches, pct_start=0.1
        )
        for _ in range(settings.epochs):
            # Outfits of like size share a batch, which saves attending to padding.
            order = np.argsort(outfit_sizes(outfits) + 2 * rng.random(len(outfits)))
            groups = np.array_split(outfits[order], batches)
            for number in rng.permutation(batches):
                samples, labels = pools.samples(groups[number], rng)
                loss = functional.binary_cross_entropy_with_logits(
                    self._forward(encoded, samples),
                    torch.from_numpy(labels).float(),
                    pos_weight=torch.tensor(2.0),
                )
                optimiser.zero_grad()
                loss.backward()
                optimiser.step()
                schedule.step()
        self._network.eval()


def report_test(catalog: Path, corpus: Corpus) -> None:
    mango, model = data_folder() / "mango", SetTransformer(corpus, corpus.outfits, Settings())
    questions = mango / "questions"
    found = evaluate(catalog, mango / "outfits.csv", model=model, questions=questions).to_dict()
    area, blanks, misfits = found["compatibility"]["auc"], found["fitb"], found["misfit"]
    print(f"| Set transformer, test | {area:.3f} | {blanks:.1%} | {misfits:.1%} |")


def main(catalog: Path, sweep: bool = False, test: bool = False) -> None:
    corpus = mango_corpus(catalog)
    print(HEADER)
    if test:
        report_test(catalog, corpus)
        return
    validation = CrossValidation(corpus)
    for change in ({}, *SWEEP) if sweep else ({},):
        settings = replace(Settings(), **change)
        validation.report(
            f"Set transformer {change or ''}",
            lambda outfits, settings=settings: SetTransformer(validation.corpus, outfits, settings),
        )


if __name__ == "__main__":
    typer.run(main)
