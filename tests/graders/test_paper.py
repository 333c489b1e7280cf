from dataclasses import replace

import numpy as np
import pytest
import torch
from captum.attr import InputXGradient
from hypothesis import given
from hypothesis import strategies as st
from safetensors.torch import save_file
from torch import nn

from sartor.errors import SartorError
from sartor.features import ABSENT, pad_outfits
from sartor.graders.folder import ModelConfig
from sartor.graders.grader import Encoded
from sartor.graders.paper import PaperGrader, PaperLayout, PaperNetwork, raw_colors
from sartor.graders.slots import SLOTS
from sartor.outfit import Part
from sartor.vision.recipes import edges_recipe
from tests import planted

FEATURES = planted.corpus().rack.features


def untrained(folder, temperature=1.0, **sizes):
    config = ModelConfig("paper", edges_recipe(), temperature, 8, 0, {"layout": sizes}, folder)
    save_file(PaperNetwork(PaperLayout(**sizes)).state_dict(), folder / "model.safetensors")
    return config


def linear(*rows):
    layer = nn.Linear(len(rows[0]), len(rows), bias=False).requires_grad_(False)
    layer.weight[:] = torch.tensor(rows)
    return layer


def test_ifiv_of_a_network_worked_by_hand(tmp_path):
    """With an upper (a, b) and a lower (c, d), the hidden layer is relu(a + 2b - c + d, -a - c)."""
    grader = PaperGrader(
        untrained(tmp_path, 2.0, embedding=1, colors=1, shape=1, width=2, hidden=2)
    )
    network = grader.network
    network.item_encoders = nn.ModuleList(nn.Identity() for _ in SLOTS)
    network.blocks[Part.UPPER.code] = linear([1, 2], [-1, 0])
    network.blocks[Part.LOWER.code] = linear([-1, 1], [-1, 0])
    network.head = nn.Sequential(nn.ReLU(), linear([3, 5], [1, 7]))
    vectors = np.float32([[0, 1, 0, 0, 2, 0, 0, 0], [0, 3, 0, 0, 4, 0, 0, 0]])
    encoded = Encoded(np.array([Part.UPPER.code, Part.LOWER.code]), vectors, split=4)
    outfit = np.array([[0, 1]])

    # The hidden layer is (6, 0), and the logits (18, 6) before the temperature halves them.
    grades = grader.grade(encoded, outfit)
    assert grades.logits.tolist() == [6]
    assert grades.influences.tolist() == [[[1, 4], [-3, 4]]]
    assert grader.influences(encoded, outfit, "positive").tolist() == [[[1.5, 6], [-4.5, 6]]]
    assert grader.influences(encoded, outfit, "negative").tolist() == [[[0.5, 2], [-1.5, 2]]]


@pytest.mark.parametrize("feature", [0, 1])
def test_ifiv_is_the_slope_of_the_logit_as_a_feature_is_scaled(feature):
    grader, _ = planted.model()
    encoded, outfits = grader.encode(FEATURES), planted.corpus().valid
    columns = np.s_[1 : encoded.split] if feature == 0 else np.s_[encoded.split : -1]

    def logits(scale):
        vectors = encoded.vectors.copy()
        vectors[outfits[:, 1], columns] *= scale
        return grader.logits(replace(encoded, vectors=vectors), outfits)

    influences = grader.grade(encoded, outfits).influences[:, 1, feature]
    # A step may cross the kink of a ReLU, but hardly ever in both directions.
    errors = [np.abs((logits(1 + step) - logits(1)) / step - influences) for step in (-1e-3, 1e-3)]
    assert np.minimum(*errors).max() < 0.05 * np.abs(influences).mean()


def test_logits_and_ifiv_match_captum_on_the_network_as_the_paper_draws_it():
    grader, _ = planted.model()
    network, valid = grader.network, planted.corpus().valid
    encoded, outfits = grader.encode(FEATURES), valid[(valid != ABSENT).all(axis=1)]
    slots = grader.slots(encoded, outfits)
    in_order = np.take_along_axis(outfits, slots.argsort(axis=1), axis=1)
    filled = np.sort(slots[0]).tolist()
    h = torch.cat([block.weight for block in network.blocks], dim=1)

    def logit(*encodings):
        items = [torch.zeros(len(outfits), planted.LAYOUT.width) for _ in SLOTS]
        for slot, x in zip(filled, encodings, strict=True):
            items[slot] = network.item_encoders[slot](x)
        positive, negative = network.head(torch.cat(items, dim=1) @ h.T).T
        return (positive - negative) / grader.config.temperature

    inputs = tuple(
        network.encode(slot, FEATURES.take(rows)).requires_grad_()
        for slot, rows in zip(filled, in_order.T, strict=True)
    )
    products = torch.stack(InputXGradient(logit).attribute(inputs), dim=1).detach()
    grades = grader.grade(encoded, in_order)
    np.testing.assert_allclose(grades.logits, logit(*inputs).detach(), atol=1e-4)
    np.testing.assert_allclose(grades.influences, products.unflatten(2, (2, -1)).sum(3), atol=1e-4)


@pytest.mark.parametrize("name", ["paper", "colors", "baseline"])
@given(st.lists(st.integers(0, 99), min_size=2, max_size=32, unique=True), st.randoms())
def test_item_order_changes_nothing_even_past_the_slots(name, rows, random):
    grader, _ = planted.model(name)
    order = random.sample(range(len(rows)), len(rows))
    outfit = pad_outfits([range(len(rows))])
    first = grader.grade(grader.encode(FEATURES.take(rows)), outfit)
    second = grader.grade(grader.encode(FEATURES.take(np.array(rows)[order])), outfit)
    np.testing.assert_allclose(second.logits, first.logits, atol=1e-4)
    np.testing.assert_allclose(second.influences, first.influences[:, order], atol=1e-4)


def test_an_item_without_a_slot_has_no_influence_and_no_effect():
    grader, _ = planted.model()
    encoded = grader.encode(FEATURES)
    uppers = np.flatnonzero(FEATURES.parts == Part.UPPER.code)[:2]
    outfit = np.array([1, *uppers])
    grades = grader.grade(encoded, outfit[None])
    known = ~np.isnan(grades.influences[0, :, 0])
    assert known.sum() == 2
    assert grades.logits == pytest.approx(grader.logits(encoded, outfit[None, known]))


def test_recoloring_changes_neither_an_items_shape_columns_nor_its_slot():
    grader, _ = planted.model()
    recolored = replace(FEATURES, palettes=FEATURES.palettes[::-1])
    before, after, outfits = (
        grader.encode(FEATURES),
        grader.encode(recolored),
        planted.corpus().valid,
    )
    np.testing.assert_array_equal(
        before.vectors[:, before.split :], after.vectors[:, after.split :]
    )
    np.testing.assert_array_equal(grader.slots(before, outfits), grader.slots(after, outfits))


def test_the_grader_on_colors_alone_ignores_shapes():
    grader, _ = planted.model("colors")
    reshaped, outfits = replace(FEATURES, shapes=FEATURES.shapes[::-1]), planted.corpus().valid
    grades = grader.grade(grader.encode(reshaped), outfits)
    np.testing.assert_array_equal(grades.logits, grader.logits(grader.encode(FEATURES), outfits))
    assert not np.nan_to_num(grades.influences[..., 1]).any()


def test_a_part_that_training_never_met_does_not_move_the_score():
    grader, _ = planted.model()
    features = replace(FEATURES.take([0, 1, 2]), parts=np.array([1, 2, Part.OUTER.code]))
    with_coat, without = grader.logits(grader.encode(features), pad_outfits([[0, 1, 2], [0, 1]]))
    assert with_coat == pytest.approx(without)


def test_black_is_not_the_zero_vector_of_an_absent_part():
    black = replace(FEATURES, palettes=np.zeros_like(FEATURES.palettes))
    assert raw_colors(black)[0].tolist() == [1] * 9


def test_weights_that_do_not_match_the_config_are_refused(tmp_path):
    config = untrained(tmp_path, embedding=4)
    with pytest.raises(SartorError, match="do not match"):
        PaperGrader(replace(config, settings={"layout": {"embedding": 5}}))
