import cv2
import numpy as np

from sartor.vision.edges import edge_image


def test_edge_image_is_the_papers_formula():
    rng = np.random.default_rng(0)
    pixels = cv2.resize(rng.integers(0, 256, (6, 6, 3), np.uint8), (24, 24))
    grey = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)
    canny = cv2.Canny(grey, 100, 200)
    edges = edge_image(pixels)
    assert canny.any()
    for row, column in np.ndindex(22, 22):
        around = grey[row : row + 3, column : column + 3].astype(int)
        response = 8 * around[1, 1] - (around.sum() - around[1, 1])
        total = int(canny[row + 1, column + 1]) + response
        assert edges[row + 1, column + 1] == 255 - min(max(total, 0), 255)


def test_flat_color_has_no_edges():
    assert (edge_image(np.full((9, 9, 3), (200, 30, 30), np.uint8)) == 255).all()
