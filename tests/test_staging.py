import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from scripts import backdrops
from scripts.staging import paste, phone_photo

MASK = np.pad(np.tri(60, 40, dtype=bool), 10)
RED_ON_WHITE = np.where(MASK[..., None], (255, 0, 0), 255).astype(np.uint8)


@given(st.integers(0, 2**32))
def test_pasted_mask_is_true_and_the_old_backdrop_stays_behind(seed):
    blue = np.full((120, 90, 3), (0, 0, 255), np.uint8)
    pixels, mask = paste(RED_ON_WHITE, MASK, blue, np.random.default_rng(seed))
    assert mask.any()
    assert (mask == (pixels[..., 0] > 127)).mean() > 0.999
    assert (pixels[..., 1] < 20).mean() > 0.995


@given(st.integers(0, 2**32))
def test_same_seed_gives_the_same_phone_photo(seed):
    first, second = (phone_photo(RED_ON_WHITE, MASK, np.random.default_rng(seed)) for _ in range(2))
    assert (first[0].shape, first[0].dtype) == ((400, 300, 3), np.uint8)
    assert np.array_equal(first[0], second[0])


def test_bare_patch_holds_none_of_the_item():
    patch = backdrops.bare_patch(RED_ON_WHITE, MASK)
    assert len(patch) > 15
    assert (backdrops.tiled_backdrop(patch, (50, 40), np.random.default_rng(0)) == 255).all()
