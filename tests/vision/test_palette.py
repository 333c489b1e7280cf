import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.cluster import KMeans

from sartor.vision.palette import find_palette
from sartor.vision.photo import load_photo

RED, WHITE, NAVY = (200, 30, 40), (250, 250, 250), (20, 30, 80)


def bands(colors, heights):
    return np.repeat(np.array(colors, np.uint8), heights, axis=0)[:, None].repeat(50, axis=1)


def whole(pixels):
    return find_palette(pixels, np.ones(pixels.shape[:2], bool))


@pytest.mark.parametrize("heights", [(50, 30, 20), (90, 6, 4)])
def test_known_colors_come_back_in_order_of_share(heights):
    palette = whole(bands([NAVY, RED, WHITE], heights[::-1]))
    assert palette[:, :3] * 255 == pytest.approx(np.array([WHITE, RED, NAVY]), abs=0.01)
    assert palette[:, 3] == pytest.approx(np.array(heights) / 100, abs=0.005)


def test_small_label_on_shaded_cloth_keeps_its_small_share():
    shades = [(level, level, level) for level in range(10, 50)]
    palette = whole(bands([*shades, WHITE], [5] * 40 + [4]))
    assert palette[2] * (255, 255, 255, 1) == pytest.approx((*WHITE, 0.02), abs=0.005)


def test_pixels_are_chosen_by_mask_not_by_color():
    pixels = bands([WHITE, RED], [40, 60])
    palette = find_palette(pixels, (pixels == WHITE).all(axis=2))
    assert palette * (255, 255, 255, 1) == pytest.approx(np.array([(*WHITE, s) for s in (1, 0, 0)]))


def test_fine_stripes_keep_their_shares():
    pixels = np.tile(np.array([NAVY, WHITE], np.uint8), (120, 50, 1))
    assert whole(pixels)[:2, 3] == pytest.approx(0.5, abs=0.03)


@given(st.integers(0, 2**32), st.integers(1, 12), st.integers(1, 256))
def test_any_item_has_three_ordered_centroids_and_always_the_same(seed, side, levels):
    pixels = np.random.default_rng(seed).integers(0, levels, (side, side, 3), np.uint8)
    palette = whole(pixels)
    assert (palette.shape, palette.dtype) == ((3, 4), np.float32)
    assert ((palette >= 0) & (palette <= 1)).all()
    assert palette[:, 3].sum() == pytest.approx(1)
    assert (np.diff(palette[:, 3]) <= 0).all()
    assert np.array_equal(palette, whole(pixels))


def test_centroids_fit_real_photos_as_well_as_scikit_learns(data):
    for path in sorted(data.glob("closet/images/*.jpg"))[:6]:
        pixels = load_photo(path).pixels
        colors = pixels.reshape(-1, 3)[::29] / 255
        centroids = whole(pixels)[:, :3]
        inertia = ((colors[:, None] - centroids) ** 2).sum(axis=2).min(axis=1).sum()
        assert inertia < 1.1 * KMeans(3, n_init=3, random_state=0).fit(colors).inertia_
