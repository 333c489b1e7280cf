import numpy as np
import pytest

from sartor.features import ABSENT, pad_outfits
from sartor.outfit import Item, Part
from sartor.training.negatives import Pools


def item(part, kind="", collection=""):
    return Item("", part, (), attributes={"kind": kind, "collection": collection})


def test_a_stand_in_has_the_same_part_kind_and_collection_and_is_of_the_split():
    kinds = [
        (Part.UPPER, "a", "1"),
        (Part.LOWER, "a", "1"),
        (Part.UPPER, "b", "1"),
        (Part.UPPER, "a", "2"),
    ]
    items = [item(*kind) for kind in kinds * 4]
    outfits = pad_outfits([[0, 1, 2, 3], [4, 5, 6, 7], [8, 9]] * 20)
    drawn = Pools(items, outfits).negatives(outfits, np.random.default_rng(0))
    np.testing.assert_array_equal(
        np.where(drawn == ABSENT, ABSENT, drawn % 4),
        np.where(outfits == ABSENT, ABSENT, outfits % 4),
    )
    assert set(drawn.flat) == set(outfits.flat)
    assert (drawn != outfits).mean() > 0.3


def test_a_popular_item_is_as_common_among_negatives():
    items = [item(Part.FEET), item(Part.FEET), item(Part.UPPER)]
    outfits = pad_outfits([[0, 2]] * 900 + [[1, 2]] * 100)
    samples, real = Pools(items, outfits).samples(outfits, np.random.default_rng(0))
    assert (real.sum(), (~real).sum()) == (1000, 2000)
    assert np.mean(samples[~real, 0] == 0) == pytest.approx(0.9, abs=0.02)


def test_a_negative_holds_no_item_twice():
    outfits = pad_outfits([[0, 1], [2, 3]] * 100)
    pools = Pools([item(Part.ACCESSORY)] * 4, outfits)
    first, second = pools.negatives(outfits, np.random.default_rng(0)).T
    assert (first != second).all()


def test_another_item_is_drawn_only_where_there_is_one():
    outfits = pad_outfits([[0, 2], [1, 2]])
    pools = Pools([item(Part.FEET), item(Part.FEET), item(Part.UPPER)], outfits)
    drawn = pools.draw_other(np.array([0, 2]), outfits[[0, 0]], np.random.default_rng(0))
    assert drawn.tolist() == [1, ABSENT]
