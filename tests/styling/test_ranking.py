import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import sartor
from sartor.outfit import PARTS
from sartor.styling.ranking import highest, logits_with


@given(st.lists(st.sampled_from([-np.inf, *range(9)]), max_size=400), st.integers(1, 30))
def test_highest_is_the_start_of_a_stable_sort_without_the_excluded(values, count):
    order = sorted(range(len(values)), key=lambda place: -values[place])
    expected = [place for place in order if values[place] > -np.inf][:count]
    assert highest(np.array(values, np.float32), count).tolist() == expected


@pytest.mark.parametrize("size", [1, 2, 6])
def test_one_product_gives_the_logits_of_grading_each_candidate(drawn, size):
    grader = sartor.load_model()
    encoded = grader.encode(drawn.rack(None, grader.config.recipe).features)
    outfits = np.random.default_rng(0).integers(len(encoded), size=(5, size))
    for part in PARTS:
        rows = np.flatnonzero(encoded.parts == part.code)
        graded = [grader.logits(encoded, np.insert(outfits, 0, row, axis=1)) for row in rows]
        ranked = logits_with(grader, encoded, outfits, encoded.take(rows))
        np.testing.assert_allclose(ranked, np.transpose(graded), atol=1e-4)
