import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from sartor.vision.framing import frame

ITEM = np.random.default_rng(0).integers(0, 200, (40, 20, 3), np.uint8)


def scene(top, left, backdrop):
    pixels, mask = np.full((100, 120, 3), backdrop, np.uint8), np.zeros((100, 120), bool)
    mask[top : top + 40, left : left + 20] = np.tri(40, 20, dtype=bool)
    pixels[mask] = ITEM[np.tri(40, 20, dtype=bool)]
    return pixels, mask


@given(st.integers(0, 60), st.integers(0, 100), st.integers(0, 255), st.sampled_from([24, 96]))
def test_backdrop_and_place_do_not_reach_the_frame(top, left, backdrop, size):
    for found, expected in zip(
        frame(*scene(top, left, backdrop), size), frame(*scene(0, 0, 0), size), strict=True
    ):
        assert np.array_equal(found, expected)


def test_item_is_centred_in_proportion_on_white():
    pixels, mask = frame(ITEM, np.ones((40, 20), bool), 100)
    rows, columns = np.nonzero(mask)
    assert (rows.min(), rows.max(), columns.min(), columns.max()) == (3, 96, 26, 72)
    assert (pixels[~mask] == 255).all()


def test_empty_mask_gives_a_white_frame():
    pixels, mask = frame(ITEM, np.zeros((40, 20), bool), 16)
    assert (pixels == 255).all()
    assert not mask.any()
