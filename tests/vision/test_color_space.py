import numpy as np
import pytest
from skimage.color import deltaE_ciede2000, rgb2lab

from sartor.vision.color_space import ciede2000, from_linear, to_lab, to_linear

COLORS = np.random.default_rng(0).random((2, 2000, 3))


def test_lab_agrees_with_scikit_image():
    assert np.abs(to_lab(COLORS) - rgb2lab(COLORS)).max() < 0.03


@pytest.mark.parametrize("tolerance", [1, 2])
def test_distance_agrees_with_scikit_image(tolerance):
    first, second = to_lab(COLORS)
    first[:50, 1:] = 0
    expected = deltaE_ciede2000(first, second, kL=tolerance)
    assert ciede2000(first, second, lightness_tolerance=tolerance) == pytest.approx(expected)


def test_transfer_curve_is_undone():
    assert np.allclose(from_linear(to_linear(COLORS)), COLORS)
