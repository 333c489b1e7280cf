from concurrent.futures import ThreadPoolExecutor

import cv2
import numpy as np
import pytest
from PIL import Image, ImageDraw

from sartor.vision.cutout import WEIGHTS, cut_out
from sartor.vision.photo import load_photo
from scripts import backdrops
from scripts.staging import paste, phone_photo

LEFT_HALF = [(110, 60), (30, 120), (60, 165), (90, 140), (90, 330)]
SHIRT = LEFT_HALF + [(300 - x, y) for x, y in reversed(LEFT_HALF)]


def drawn_shirt(color, backdrop):
    mask = cv2.fillPoly(np.zeros((400, 300), np.uint8), [np.array(SHIRT)], 1) > 0
    return np.where(mask[..., None], color, backdrop).astype(np.uint8), mask


def iou(found, truth):
    return (found & truth).sum() / (found | truth).sum()


def test_white_shirt_is_found_on_white():
    pixels, truth = drawn_shirt((250, 250, 250), (244, 244, 244))
    cutout = cut_out(load_photo(pixels))
    assert iou(cutout.mask, truth) > 0.95
    assert not cutout.doubtful


def test_shirt_is_found_in_phone_photos():
    rng = np.random.default_rng(0)
    staged = [phone_photo(*drawn_shirt((40, 70, 150), (255, 255, 255)), rng) for _ in range(20)]
    assert (
        np.mean([iou(cut_out(load_photo(pixels)).mask, truth) for pixels, truth in staged]) > 0.93
    )


def test_gap_inside_a_handle_is_removed():
    image = Image.new("RGB", (300, 400), (240, 240, 238))
    draw = ImageDraw.Draw(image)
    draw.arc((95, 90, 205, 310), 180, 360, (90, 50, 30), 9)
    draw.rounded_rectangle((60, 195, 240, 330), 12, (90, 50, 30))
    mask = cut_out(load_photo(image)).mask
    assert mask[[94, 150, 260], 150].tolist() == [True, False, True]


def test_small_item_is_cut_as_finely_as_a_large_one():
    pixels, truth = drawn_shirt((150, 40, 40), (235, 235, 235))
    pixels = np.pad(pixels[::4, ::4], ((300, 80), (40, 245), (0, 0)), mode="edge")
    truth = np.pad(truth[::4, ::4], ((300, 80), (40, 245)))
    assert iou(cut_out(load_photo(pixels)).mask, truth) > 0.95


def test_own_alpha_is_used_without_its_shadow():
    pixels, truth = drawn_shirt((255, 255, 255), (0, 0, 0))
    alpha = np.where(truth, 255, 90 * np.roll(truth, (12, 12), (0, 1))).astype(np.uint8)
    assert np.array_equal(cut_out(load_photo(np.dstack([pixels, alpha]))).mask, truth)


@pytest.mark.parametrize("corner", [0, 12])
def test_alpha_that_cuts_nothing_out_is_cut_as_usual(corner):
    pixels, truth = drawn_shirt((40, 70, 150), (200, 190, 170))
    alpha = np.full(truth.shape, 255, np.uint8)
    alpha[:corner, :corner] = 0
    assert iou(cut_out(load_photo(np.dstack([pixels, alpha]))).mask, truth) > 0.95


def test_photo_of_no_item_is_doubtful_and_still_has_a_mask():
    wall = np.linspace(120, 200, 300, dtype=np.uint8)[None, :, None].repeat(400, 0).repeat(3, 2)
    cutout = cut_out(load_photo(wall))
    assert cutout.doubtful
    assert cutout.mask.any()


@pytest.mark.parametrize("shape", [(1, 400), (400, 1), (2, 2)])
def test_sliver_of_a_picture_has_a_mask(shape):
    pixels = np.random.default_rng(0).integers(0, 256, (*shape, 3), np.uint8)
    mask = cut_out(load_photo(pixels)).mask
    assert mask.shape == shape
    assert mask.any()


def test_mask_does_not_depend_on_other_photos_or_threads():
    rng = np.random.default_rng(1)
    shirt = drawn_shirt((200, 60, 60), (255, 255, 255))
    photos = [load_photo(phone_photo(*shirt, rng)[0]) for _ in range(8)]
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(cut_out, photos[::-1]))[::-1]
    for photo, cutout in zip(photos, together, strict=True):
        assert np.array_equal(cut_out(photo).mask, cutout.mask)


@pytest.mark.parametrize("draw", [backdrops.home_backdrop, backdrops.studio_backdrop])
def test_real_products_are_cut_out(draw, data):
    rng, scores = np.random.default_rng(0), []
    for path in sorted(data.glob("cutouts/*.png")):
        item = load_photo(path)
        pixels, truth = paste(item.pixels, item.alpha >= 128, draw((400, 320), rng), rng)
        scores.append(iou(cut_out(load_photo(pixels)).mask, truth))
    assert np.mean(scores) >= 0.93


def test_network_stays_small():
    assert WEIGHTS.stat().st_size < 5_000_000
