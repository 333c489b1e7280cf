import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sartor.errors import SartorError
from sartor.features import Recipe
from sartor.vision.recipes import (
    DEFAULT_RECIPE,
    RESNET_18,
    RESNET_50,
    SIGLIP,
    edges_recipe,
    photo_recipe,
)
from sartor.vision.views import embed, grey_view, view_of

MASK = np.zeros((120, 100), bool)
MASK[20:100, 30:70] = True
colors = st.tuples(*[st.integers(0, 255)] * 3)


def picture(cloth, backdrop=(255, 255, 255)):
    return np.where(MASK[..., None], cloth, backdrop).astype(np.uint8)


@given(colors, colors)
def test_a_plain_item_looks_the_same_in_any_color_on_any_backdrop(cloth, backdrop):
    black = grey_view(picture((0, 0, 0)), MASK)
    np.testing.assert_array_equal(grey_view(picture(cloth, backdrop), MASK), black)


def test_a_white_item_on_white_keeps_its_silhouette():
    view = grey_view(picture((255, 255, 255)), MASK)
    assert (view[64, 64], view[64, 0]) == (128, 255)


def test_a_pattern_stays_while_its_lightness_goes():
    stripes = (np.arange(120) // 10 % 2 * 60)[:, None, None]
    dark, light = (grey_view(picture(stripes + [base] * 3), MASK) for base in (10, 190))
    np.testing.assert_array_equal(dark, light)
    assert np.ptp(dark[10:-10, 64]) > 50


@pytest.mark.parametrize(
    ("recipe", "width"),
    [
        (DEFAULT_RECIPE, 768),
        (edges_recipe(), 512),
        (photo_recipe(RESNET_50), 2048),
        (Recipe("grey", RESNET_18, 128), 512),
    ],
)
def test_each_recipe_gives_its_backbones_vector(recipe, width):
    vector = embed(view_of(picture((200, 30, 30)), MASK, recipe), recipe)
    assert (vector.shape, vector.dtype) == ((width,), np.float32)
    assert np.linalg.norm(vector) > 0.99


def test_a_view_that_siglip_cannot_read_is_refused():
    recipe = edges_recipe(SIGLIP)
    with pytest.raises(SartorError, match=RESNET_18):
        embed(view_of(picture((200, 30, 30)), MASK, recipe), recipe)
