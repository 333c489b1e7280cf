"""The default grader: a base, plus a color term and a shape term for every pair of items.

Each term is an inner product of vectors that are centred on their part's training mean, so it is
zero when either item-feature is replaced by a typical one. A term therefore belongs to its two
players alone, and an item-feature's Shapley value is exactly half the sum of its terms.
"""

from dataclasses import dataclass, fields
from functools import lru_cache
from pathlib import Path
from typing import Self

import numpy as np
from safetensors.numpy import load_file, save

from sartor.features import ABSENT, Features, Floats, Ints
from sartor.graders.color_basis import nearness
from sartor.graders.folder import ModelConfig
from sartor.graders.grader import Encoded, Grades
from sartor.outfit import FEATURES, PARTS

WEIGHTS = "weights.safetensors"

_ITEMS_A_BLOCK = 1 << 16
_PAIRS_A_BLOCK = 1 << 10
"""Few enough that their vectors stay in the processor's cache."""
_RANDOM_OUTFITS = 1000


@dataclass(frozen=True, slots=True, eq=False)
class Affinity:
    """How one feature of two items goes together: `vector_i @ matrices[p_i, p_j] @ vector_j`."""

    means: Floats
    """(6, D) the typical input of each part."""
    projection: Floats
    """(D, r)"""
    matrices: Floats
    """(6, 6, r, r), where `matrices[p, q]` is the transpose of `matrices[q, p]`."""
    centres: Floats
    """(6, r) the mean of each part's softened vectors."""

    def vectors(self, parts: Ints, inputs: Floats) -> Floats:
        """(N, r) for (N, D) inputs; an average one is about 1 long."""
        raw = (inputs - self.means[parts]) @ self.projection
        # Lengths level off, or two items of one rare color would outvote all the rest.
        softening = np.sqrt(3 / (1 + 2 * np.einsum("nr,nr->n", raw, raw)))
        vectors: Floats = raw * softening[:, None] - self.centres[parts]
        return vectors


@dataclass(frozen=True, slots=True, eq=False)
class Weights:
    """All that a pairwise model learned."""

    anchors: Floats
    """(K, 3), for `color_basis.nearness`."""
    colors: Affinity
    shape: Affinity

    def encode(self, features: Features) -> Encoded:
        split = self.colors.projection.shape[1]
        vectors = np.empty((len(features), split + self.shape.projection.shape[1]), np.float32)
        for start in range(0, len(features), _ITEMS_A_BLOCK):
            rows = slice(start, start + _ITEMS_A_BLOCK)
            block = features.take(rows)
            colors = nearness(block.palettes, self.anchors)
            vectors[rows, :split] = self.colors.vectors(block.parts, colors)
            vectors[rows, split:] = self.shape.vectors(block.parts, block.shapes)
        return Encoded(features.parts, vectors, split)


class PairwiseGrader:
    """An `AdditiveGrader`. Training and serving both grade through this one class.

    `typical` is (6, M, d): for each part, the vectors of M training items drawn by occurrence.
    """

    def __init__(self, config: ModelConfig, weights: Weights, typical: Floats) -> None:
        self.config = config
        self.weights = weights
        self._typical = typical
        self._split = split = weights.colors.projection.shape[1]
        width = typical.shape[-1]
        matrices = np.zeros((len(PARTS), len(PARTS), width, width), np.float32)
        matrices[..., :split, :split] = weights.colors.matrices
        matrices[..., split:, split:] = weights.shape.matrices
        self._to_probes = matrices.transpose(0, 2, 1, 3).reshape(len(PARTS), width, -1)
        self._to_features = np.eye(2, dtype=np.float32).repeat([split, width - split], axis=0)
        self._random_logits = lru_cache(maxsize=1024)(self._grade_random_outfits)

    @classmethod
    def load(cls, config: ModelConfig) -> Self:
        assert config.folder is not None
        arrays = load_file(config.folder / WEIGHTS)
        colors, shape = (
            Affinity(*(arrays[f"{feature}.{field.name}"] for field in fields(Affinity)))
            for feature in FEATURES
        )
        return cls(config, Weights(arrays["anchors"], colors, shape), arrays["typical"])

    def save(self, folder: Path) -> None:
        arrays = {"anchors": self.weights.anchors, "typical": self._typical} | {
            f"{feature}.{field.name}": getattr(getattr(self.weights, feature), field.name)
            for feature in FEATURES
            for field in fields(Affinity)
        }
        contiguous = {name: np.ascontiguousarray(array) for name, array in arrays.items()}
        (folder / WEIGHTS).write_bytes(save(contiguous))

    def encode(self, features: Features) -> Encoded:
        return self.weights.encode(features)

    def probes(self, encoded: Encoded) -> Floats:
        width = encoded.vectors.shape[1]
        probes = np.empty((len(encoded), len(PARTS) * width), np.float32)
        for part in np.flatnonzero(np.bincount(encoded.parts)):
            rows = encoded.parts == part
            probes[rows] = encoded.vectors[rows] @ self._to_probes[part]
        return probes.reshape(len(encoded), len(PARTS), width)

    def make_up(self, counts: Ints) -> tuple[Floats, Floats]:
        weights, evidence = size_weights(counts.sum(axis=1))
        bases = self.config.offset + self.config.settings["pair_offset"] * evidence
        return bases, weights / self.config.temperature

    def logits(self, encoded: Encoded, outfits: Ints) -> Floats:
        return self.grade(encoded, outfits).logits

    def grade(self, encoded: Encoded, outfits: Ints) -> Grades:
        step = _ITEMS_A_BLOCK // max(outfits.shape[1], 1)
        blocks = [
            self._grade_block(encoded, outfits[start : start + step])
            for start in range(0, max(len(outfits), 1), step)
        ]
        return Grades(*map(np.concatenate, zip(*blocks, strict=True)))

    def percentile(self, parts: Ints, logit: float) -> float:
        logits = self._random_logits(tuple(sorted(parts.tolist())))
        return 100 * int(logits.searchsorted(np.float32(logit))) / len(logits)

    def _grade_block(self, encoded: Encoded, outfits: Ints) -> tuple[Floats, ...]:
        """The fields of `Grades`."""
        (count, length), worn = outfits.shape, outfits != ABSENT
        places = np.flatnonzero(worn)
        rows = outfits.ravel()[places]
        cells = places // length * len(PARTS) + encoded.parts[rows]
        counts = np.bincount(cells, minlength=count * len(PARTS)).reshape(count, len(PARTS))
        bases, weights = self.make_up(counts)

        first, second = _pairs_within(counts.sum(axis=1))
        used, rows = np.unique(rows, return_inverse=True)
        terms = self._products(encoded.take(used), rows[first], rows[second])
        terms *= weights[places[first] // length, None]

        influences = np.full((count * length, 2), np.nan, np.float32)
        logits = bases.copy()
        for feature, column in enumerate(terms.T.astype(np.float64)):
            sums = (np.bincount(side, column, len(places)) for side in (first, second))
            influences[places, feature] = halves = sum(sums) / 2
            logits += np.bincount(places // length, halves, count)
        return logits, influences.reshape(count, length, 2), bases, terms

    def _products(self, encoded: Encoded, first: Ints, second: Ints) -> Floats:
        """The (P, 2) terms of the items in two (P,) arrays of rows."""
        probes = self.probes(encoded).reshape(-1, encoded.vectors.shape[1])
        facing = first * len(PARTS) + encoded.parts[second]
        terms = np.empty((len(first), 2), np.float32)
        for start in range(0, len(first), _PAIRS_A_BLOCK):
            block = slice(start, start + _PAIRS_A_BLOCK)
            products = probes.take(facing[block], axis=0)
            products *= encoded.vectors.take(second[block], axis=0)
            terms[block] = products @ self._to_features
        return terms

    def _grade_random_outfits(self, parts: tuple[int, ...]) -> Floats:
        """The sorted logits of random outfits of these parts, the same at every call."""
        _, count, width = self._typical.shape
        typical = Encoded(
            np.arange(len(PARTS)).repeat(count), self._typical.reshape(-1, width), self._split
        )
        drawn = np.random.default_rng(0).integers(count, size=(_RANDOM_OUTFITS, len(parts)))
        return np.sort(self.logits(typical, np.array(parts) * count + drawn))


def size_weights(sizes: Ints) -> tuple[Floats, Floats]:
    """For outfits of (B,) sizes: the weight of one pair, and that of all their pairs together.

    Pairs repeat one another's evidence, so each counts for less as an item gains partners. Past
    five partners, where training outfits run out, an item's pairs together gain no more weight.
    """
    partners = np.maximum(sizes - 1, 1).astype(np.float32)
    weights = np.asarray(np.minimum(partners, 5) ** 0.7 / partners, np.float32)
    return weights, np.asarray(weights * partners * (partners + 1) / 2, np.float32)


def _pairs_within(sizes: Ints) -> tuple[Ints, Ints]:
    """Of items laid end to end in outfits of these sizes, the two in every pair of one outfit."""
    items = np.arange(sizes.sum())
    later = sizes.cumsum().repeat(sizes) - items - 1
    first = items.repeat(later)
    return first, first + 1 + np.arange(len(first)) - (later.cumsum() - later).repeat(later)
