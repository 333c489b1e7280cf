"""What every grader promises, and what an additive one promises besides."""

from dataclasses import replace
from itertools import product
from math import factorial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sartor import load_model
from sartor.features import Features, pad_outfits
from sartor.graders.explaining import explain_outfits
from sartor.graders.grader import Encoded
from sartor.outfit import MAX_ITEMS, PARTS, Item
from tests import planted

COUNT = 48
EVERY = pytest.mark.parametrize("name", ["shipped", "pairwise", "paper", "baseline"])
ADDITIVE = pytest.mark.parametrize("name", ["shipped", "pairwise"])


def outfits(most=MAX_ITEMS):
    return st.lists(st.integers(0, COUNT - 1), min_size=2, max_size=most, unique=True)


def grader_and_features(name, seed=0):
    grader = load_model() if name == "shipped" else planted.model(name)[0]
    width = len(grader.weights.shape.projection) if name == "shipped" else planted.EMBEDDING
    rng = np.random.default_rng(seed)
    palettes = np.dstack([rng.random((COUNT, 3, 3)), rng.dirichlet([4, 2, 1], COUNT)])
    shapes = rng.normal(size=(COUNT, width)) / np.sqrt(width)
    return grader, Features(np.arange(COUNT) % len(PARTS), np.float32(palettes), np.float32(shapes))


def explained(name, outfit):
    grader, features = grader_and_features(name)
    items = [Item(f"i{i}", PARTS[p], (), photo=f"{i:02}") for i, p in enumerate(features.parts)]
    return explain_outfits(grader, items, grader.encode(features), pad_outfits([outfit]))[0]


@EVERY
@given(outfit=outfits(), random=st.randoms())
def test_the_order_of_items_changes_nothing(name, outfit, random):
    def by_id(explanation):
        ids = [item.id for item in explanation.items]
        influences = {
            (id, feature): value
            for id, influence in zip(ids, explanation.influences, strict=True)
            for feature, value in (influence.to_dict() if influence else {}).items()
        }
        reasons = [
            r and (ids[r.item], r.feature) for r in (explanation.weakest, explanation.strongest)
        ]
        return influences, reasons

    shuffled = random.sample(outfit, len(outfit))
    first, second = explained(name, outfit), explained(name, shuffled)
    assert [item.id for item in second.items] == [f"i{row}" for row in shuffled]
    assert second.logit == pytest.approx(first.logit, abs=1e-4)
    assert by_id(second)[0] == pytest.approx(by_id(first)[0], abs=1e-4)
    assert by_id(second)[1] == by_id(first)[1]
    assert second.summary == first.summary


@EVERY
@given(batch=st.lists(outfits(10), min_size=2, max_size=5))
def test_an_outfit_is_graded_alike_alone_and_in_a_batch(name, batch):
    grader, features = grader_and_features(name)
    encoded = grader.encode(features)
    together = grader.grade(encoded, pad_outfits(batch))
    assert grader.logits(encoded, pad_outfits(batch)) == pytest.approx(together.logits, abs=1e-4)
    for row, outfit in enumerate(batch):
        alone = grader.grade(grader.encode(features.take(outfit)), np.arange(len(outfit))[None])
        assert alone.logits[0] == pytest.approx(together.logits[row], abs=1e-4)
        influences, padding = np.split(together.influences[row], [len(outfit)])
        np.testing.assert_allclose(influences, alone.influences[0], atol=1e-4)
        assert np.isnan(padding).all()


@pytest.mark.parametrize("name", ["shipped", "pairwise", "paper"])
def test_colors_and_shape_are_encoded_apart(name):
    grader, features = grader_and_features(name)
    _, others = grader_and_features(name, seed=1)
    before = grader.encode(features)
    recolored = grader.encode(replace(features, palettes=others.palettes)).vectors != before.vectors
    recut = grader.encode(replace(features, shapes=others.shapes)).vectors != before.vectors
    assert recolored[:, : before.split].any()
    assert not recolored[:, before.split :].any()
    assert recut[:, before.split :].any()
    assert not recut[:, : before.split].any()


@ADDITIVE
@given(outfit=outfits())
def test_the_base_and_the_influences_add_up_to_the_logit(name, outfit):
    explanation = explained(name, outfit)
    grader, features = grader_and_features(name)
    (logit,) = grader.logits(grader.encode(features), pad_outfits([outfit]))
    for shares in (explanation.influences, explanation.pairs):
        total = explanation.base + sum(share.total for share in shares)
        assert total == pytest.approx(explanation.logit, abs=1e-4)
    assert explanation.logit == pytest.approx(logit, abs=1e-4)


@ADDITIVE
@given(outfit=outfits(5))
def test_influences_are_the_shapley_values_found_by_brute_force(name, outfit):
    grader, features = grader_and_features(name)
    encoded, size = grader.encode(features.take(outfit)), len(outfit)
    players = 2 * size
    coalitions = np.array(list(product([0, 1], repeat=players)))
    # An absent item-feature takes its part's training mean, which is the zero vector.
    widths = [encoded.split, encoded.vectors.shape[1] - encoded.split]
    present = coalitions.reshape(-1, 2).repeat(widths, axis=1)
    vectors = np.float32(np.tile(encoded.vectors, (len(coalitions), 1)) * present)
    games = Encoded(np.tile(encoded.parts, len(coalitions)), vectors, encoded.split)
    worth = grader.logits(games, np.arange(len(games)).reshape(-1, size)).astype(float)

    shapley = np.zeros(players)
    for number, coalition in enumerate(coalitions):
        for player in np.flatnonzero(coalition == 0):
            orders = factorial(coalition.sum()) * factorial(players - coalition.sum() - 1)
            gain = worth[number + 2 ** (players - 1 - player)] - worth[number]
            shapley[player] += gain * orders / factorial(players)
    grades = grader.grade(encoded, np.arange(size)[None])
    assert grades.influences.ravel() == pytest.approx(shapley, abs=1e-4)
    assert grades.bases[0] == pytest.approx(worth[0], abs=1e-6)


@ADDITIVE
@given(outfit=outfits())
def test_probes_and_make_up_give_the_same_logit(name, outfit):
    grader, features = grader_and_features(name)
    encoded = grader.encode(features.take(outfit))
    terms = np.einsum("ijd,jd->ij", grader.probes(encoded)[:, encoded.parts], encoded.vectors)
    base, weight = grader.make_up(np.bincount(encoded.parts, minlength=len(PARTS))[None])
    logit = grader.logits(encoded, np.arange(len(outfit))[None])
    np.testing.assert_allclose(terms, terms.T, atol=1e-4)
    assert base + weight * np.triu(terms, 1).sum() == pytest.approx(logit, abs=1e-4)


@EVERY
def test_an_outfit_larger_than_any_in_training_is_flagged(name):
    largest = grader_and_features(name)[0].config.largest_outfit
    flagged = [
        any("trained on none" in warning for warning in explained(name, range(size)).warnings)
        for size in (largest, largest + 1)
    ]
    assert flagged == [False, True]
