"""Ranking every candidate for one place in an outfit."""

import math
from collections.abc import Iterator

import numpy as np

from sartor.features import Floats, Ints
from sartor.graders.grader import AdditiveGrader, Encoded, Grader, is_additive
from sartor.outfit import MIN_ITEMS, PARTS
from sartor.styling.rail import Rail
from sartor.styling.rules import Mask, count_parts

_LOWEST = np.finfo(np.float32).min


def logits_with(grader: Grader, encoded: Encoded, outfits: Ints, candidates: Encoded) -> Floats:
    """(B, N): the logit of each of (B, L) outfits, unpadded, with each candidate of one part."""
    rows, places = np.unique(outfits, return_inverse=True)
    worn = encoded.take(rows)
    if is_additive(grader):
        return _added_up(grader, worn, places, candidates)
    added = np.tile(len(worn) + np.arange(len(candidates)), len(places))
    grown = np.column_stack([places.repeat(len(candidates), axis=0), added])
    logits = grader.logits(Encoded.concatenate([worn, candidates]), grown)
    return logits.reshape(len(places), len(candidates))


def _added_up(grader: AdditiveGrader, worn: Encoded, outfits: Ints, candidates: Encoded) -> Floats:
    """A candidate adds only its own pair terms, and they sum to one inner product."""
    part = candidates.parts[0]
    counts = count_parts(worn.parts[outfits])
    base, weight = grader.make_up(counts + (np.arange(len(PARTS)) == part))
    if outfits.shape[1] >= MIN_ITEMS:
        old_base, old_weight = grader.make_up(counts)
        base = base + (weight * (grader.logits(worn, outfits) - old_base) / old_weight).astype(
            np.float32
        )
    probe = grader.probes(worn)[:, part][outfits].sum(axis=1) * weight[:, None]
    logits: Floats = probe @ candidates.vectors.T
    logits += base[:, None]
    return logits


def highest(values: Floats, count: int) -> Ints:
    """The places of the `count` highest of (N,) values, highest first, leaving out -inf."""
    # The count-th highest of a sample is a floor for the answer, and spares sorting the rest.
    sample = values[:: math.isqrt(len(values) // count) + 1]
    floor = np.partition(sample, -count)[-count] if len(sample) >= count else _LOWEST
    places = np.flatnonzero(values >= max(floor, _LOWEST))
    return places[np.argsort(-values[places], kind="stable")[:count]]


def best_additions(
    grader: Grader, worn: Rail, rail: Rail, allowed: Mask, count: int
) -> tuple[Ints, Floats]:
    """The rows and logits of the best allowed items to add, in one colorway of each product."""
    if not allowed.any():
        return np.empty(0, np.int64), np.empty(0, np.float32)
    outfit = np.arange(len(worn))[None]
    logits = logits_with(grader, worn.encoded, outfit, rail.encoded)[0]
    np.putmask(logits, ~allowed, -np.inf)
    seen, rows = set(worn.products.tolist()), []
    for row in _descending(logits, count):
        if (product := int(rail.products[row])) not in seen:
            seen.add(product)
            rows.append(row)
        if len(rows) == count:
            break
    return np.array(rows, np.int64), logits[rows]


def _descending(values: Floats, expected: int) -> Iterator[int]:
    """The places of the values, highest first, sorted only as far as they are read."""
    done, wanted = 0, 4 * expected
    while len(places := highest(values, wanted)) > done:
        yield from places[done:].tolist()
        done, wanted = len(places), 8 * wanted
