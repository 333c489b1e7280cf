"""Learning how one feature of two items goes together, in closed form.

The target is how much likelier two items are to meet in a real outfit than by chance. Fitting a
bilinear form to that ratio by least squares gives, for two parts,

    matrix = inverse(covariance of one) @ covariance across real pairs @ inverse(that of the other)

which weighs every possible negative at once, with no sampling and no iterations.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.linalg import null_space

from sartor.features import ABSENT, Floats, Ints
from sartor.graders.pairwise import Affinity
from sartor.outfit import PARTS

Matrix = NDArray[np.float64]

_POPULARITY = 0.75
"""An item in n outfits counts n ** -0.75 in each, or a few shoes would set the taste."""
_FEW_PAIRS = 300
"""Two parts with fewer pairs than this are taken to follow the shared pattern as all others do."""
_TINY = 1e-12


@dataclass(frozen=True, slots=True)
class Settings:
    """How one feature is learned."""

    components: int
    """Principal components of the input that are kept."""
    rank: int
    """The length of an item's vector."""
    ridge: float
    """Added to each covariance, in units of the mean variance."""
    sharing: float
    """Two parts with this many pairs learn half from their own, and half from all pairs."""
    likeness: float
    """A prior that like goes with like, which decides where the outfits say nothing."""
    steadiness: float
    """How far to discount what differs between a studio's photo of an item and a phone's."""
    weight: float
    """The feature's say in the logit."""


@dataclass(frozen=True, slots=True, eq=False)
class Wearings:
    """Which of N items were worn together."""

    parts: Ints
    pools: Ints
    """(N,) items are only ever compared with stand-ins from their own pool."""
    counts: Ints
    """(N,) the outfits that each item is in."""
    together: sparse.csr_array
    """(N, N) symmetric weights of pairs, with a mean of 1 for each meeting."""

    @classmethod
    def of(cls, parts: Ints, pools: Ints, outfits: Ints) -> Self:
        outfit, position = np.nonzero(outfits != ABSENT)
        rows = outfits[outfit, position]
        counts = np.bincount(rows, minlength=len(parts))
        worn = sparse.csr_array(
            (counts[rows] ** (-_POPULARITY / 2), (outfit, rows)), (len(outfits), len(parts))
        )
        together = (worn.T @ worn).tocsr()
        together -= sparse.diags_array(together.diagonal())
        sizes = np.bincount(outfit)
        return cls(parts, pools, counts, together * (sizes @ (sizes - 1) / together.sum()))

    def means(self, inputs: Floats) -> Floats:
        """(6, D) each part's mean by occurrence; that of all items for a part never worn."""
        weights = (self.parts == np.arange(len(PARTS))[:, None]) * self.counts
        weights[weights.sum(axis=1) == 0] = self.counts
        means: Floats = (weights / weights.sum(axis=1, keepdims=True)).astype(np.float32) @ inputs
        return means


class Form(NamedTuple):
    """A bilinear form on centred inputs, of any rank."""

    projection: Floats
    """(D, r)"""
    matrices: Matrix | Floats
    """(6, 6, r, r)"""


def learn(
    inputs: Floats,
    wearings: Wearings,
    settings: Settings,
    *,
    drift: Floats | None,
    blind_to: Floats | None,
) -> Form:
    """Fit one feature's form to (N, D) inputs, at the full rank of its components.

    `drift.T @ drift` is the covariance of what a phone's photo adds to an input. Under least
    squares, adding it to the covariances is the same as training on endless such photos.
    The vectors will be uncorrelated with each column of (N, C) `blind_to`.
    """
    centred = inputs - wearings.means(inputs)[wearings.parts]
    worn = centred[wearings.counts > 0]
    basis = _principal_axes(worn, settings.components)
    if blind_to is not None:
        unrelated = null_space(blind_to[wearings.counts > 0].T @ worn @ basis)
        basis = basis @ unrelated.astype(np.float32)
    vectors = (centred @ basis).astype(np.float64)
    weights = wearings.together.sum(axis=1)
    members = [np.flatnonzero(wearings.parts == part.code) for part in PARTS]

    scatters = np.stack([(vectors[rows].T * weights[rows]) @ vectors[rows] for rows in members])
    totals = np.array([weights[rows].sum() for rows in members])
    pooled = scatters.sum(axis=0) / totals.sum()
    ridge = (settings.ridge * pooled.diagonal().mean() + _TINY) * np.eye(len(pooled))
    if drift is not None:
        ridge += settings.steadiness * (drift @ basis).T @ (drift @ basis)
    covariances = (scatters + _FEW_PAIRS * pooled) / (totals + _FEW_PAIRS)[:, None, None] + ridge

    for rows, covariance in zip(members, covariances, strict=True):
        vectors[rows] = vectors[rows] @ np.linalg.inv(covariance)
    sums, pairs = _sums_over_pairs(vectors, wearings.together, members)
    # What whole pools have in common, such as a backdrop, is as true of random outfits.
    stand_ins = _pool_means(vectors, wearings.pools, weights)
    sums -= _sums_over_pairs(stand_ins, wearings.together, members)[0]

    shared = _strengths(sums, pairs, pooled + ridge) * sums.sum(axis=(0, 1)) / pairs.sum()
    matrices = (sums + settings.sharing * shared) / (pairs + settings.sharing)[..., None, None]
    matrices += settings.likeness * np.linalg.inv(pooled + ridge)
    return Form(basis, settings.weight * matrices)


def fold(
    members: Sequence[tuple[float, Form | Affinity]], inputs: Floats, wearings: Wearings, rank: int
) -> Affinity:
    """One affinity, centred on these items, that best matches a weighted sum of several."""
    means = wearings.means(inputs)
    projection = np.hstack([form.projection for _, form in members])
    width = projection.shape[1]
    matrices = np.zeros((len(PARTS), len(PARTS), width, width))
    start = 0
    for weight, form in members:
        block = slice(start, start := start + form.projection.shape[1])
        matrices[..., block, block] = weight * form.matrices

    # In whitened coordinates, the size of a matrix is the spread of the terms that it gives.
    vectors = (inputs - means[wearings.parts])[wearings.counts > 0] @ projection
    variances, axes = np.linalg.eigh(vectors.T.astype(np.float64) @ vectors / len(vectors))
    # The floor keeps directions that these items never take, such as a color they lack.
    spreads = np.sqrt(variances.clip(0) + 0.1 * variances.mean() + _TINY)
    whitened = (axes * spreads).T @ matrices @ (axes * spreads)
    kept = _principal_axes(whitened.reshape(-1, width), rank)
    reduction = axes / spreads @ kept
    squares = np.square(vectors @ reduction).sum(axis=1)
    length = np.sqrt(np.average(squares, weights=wearings.counts[wearings.counts > 0])) or 1
    affinity = Affinity(
        means,
        (projection @ reduction / length).astype(np.float32),
        (kept.T @ whitened @ kept * length**2).astype(np.float32),
        centres=np.zeros((len(PARTS), kept.shape[1]), np.float32),
    )
    return replace(affinity, centres=wearings.means(affinity.vectors(wearings.parts, inputs)))


def _principal_axes(rows: Floats | Matrix, count: int) -> Floats:
    """(D, count) at most: the directions in which (N, D) rows reach furthest."""
    axes = np.linalg.eigh((rows.T @ rows).astype(np.float64)).eigenvectors
    return axes[:, ::-1][:, :count].astype(np.float32)


def _pool_means(vectors: Matrix, pools: Ints, weights: Matrix) -> Matrix:
    """(N, D) the weighted mean of each item's pool."""
    membership = sparse.csr_array((weights, (pools, np.arange(len(pools)))))
    means: Matrix = membership @ vectors / (membership.sum(axis=1)[:, None] + _TINY)
    return means[pools]


def _sums_over_pairs(
    vectors: Matrix, together: sparse.csr_array, members: Sequence[Ints]
) -> tuple[Matrix, Matrix]:
    """For every two parts, the (6, 6, D, D) sum of outer products and the (6, 6) pairs in it."""
    width = vectors.shape[1]
    sums = np.zeros((len(PARTS), len(PARTS), width, width))
    pairs = np.zeros((len(PARTS), len(PARTS)))
    for (p, first), (q, second) in product(enumerate(members), repeat=2):
        meetings = together[first][:, second]
        sums[p, q] = vectors[first].T @ (meetings @ vectors[second])
        pairs[p, q] = meetings.sum()
    return sums, pairs


def _strengths(sums: Matrix, pairs: Matrix, covariance: Matrix) -> Matrix:
    """(6, 6, 1, 1) how closely two parts follow the pattern of the others, with a mean of 1.

    A top answers to its skirt more than to its earrings. Each two parts are left out of the
    pattern that they are compared with, or their own noise would count as agreement.
    """
    mirrored = 1 - np.eye(len(PARTS))
    own = sums + mirrored[..., None, None] * sums.transpose(1, 0, 2, 3)
    other_pairs = np.maximum(pairs.sum() - (1 + mirrored) * pairs, 1)
    pattern = covariance @ (sums.sum(axis=(0, 1)) - own) @ covariance
    agreement = np.einsum("pqij,pqij->pq", sums, pattern) / other_pairs
    strengths = np.ones_like(pairs)
    if agreement.sum() > _TINY:
        strengths = (agreement * pairs.sum() / agreement.sum() + _FEW_PAIRS) / (pairs + _FEW_PAIRS)
    return strengths.clip(0, 3)[..., None, None]
