import csv
from itertools import combinations

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from sartor.features import ABSENT, pad_outfits
from sartor.outfit import Item, Part
from sartor.training.corpus import outfit_sizes, worn_rows
from sartor.training.splits import folds, split_outfits

# Neighbours are colorways of one product, and some other items share a photo.
ITEMS = [Item(str(n), Part.UPPER, (), photo=str(n % 53), group=str(n // 2)) for n in range(60)]
OUTFITS = st.lists(
    st.lists(st.integers(0, 59), min_size=2, max_size=5, unique=True), min_size=1, max_size=40
)


def marks(outfits, items=ITEMS):
    worn = [items[row] for row in worn_rows(outfits)]
    return {f"group {item.group}" for item in worn} | {f"photo {item.photo}" for item in worn}


@given(OUTFITS)
def test_splits_share_no_product_and_hold_parts_of_the_outfits_given(outfits):
    splits = split_outfits(ITEMS, pad_outfits(outfits), (0.6, 0.2, 0.2))
    assert not any(marks(one) & marks(other) for one, other in combinations(splits, 2))
    for row in np.concatenate(splits):
        kept = row[: outfit_sizes(row)].tolist()
        assert len(kept) >= 2
        assert ABSENT not in kept
        assert any(set(kept) <= set(outfit) for outfit in outfits)


@given(OUTFITS)
def test_a_fold_shares_no_product_with_what_is_fitted(outfits):
    assert not any(marks(fit) & marks(held) for fit, held in folds(ITEMS, pad_outfits(outfits), 3))


def test_real_outfits_linked_by_popular_items_are_split_evenly_with_little_loss(data):
    with (data / "mango/items.csv").open() as file:
        rows = list(csv.DictReader(file))
    items = [
        Item(r["id"], Part(r["part"]), (), r["id"], group=r["group"], attributes=r) for r in rows
    ]
    row_of, worn = {item.id: row for row, item in enumerate(items)}, {}
    with (data / "mango/all-outfits.csv").open() as file:
        for line in csv.DictReader(file):
            worn.setdefault(line["outfit"], []).append(row_of[line["item"]])
    outfits = pad_outfits(list(worn.values()))

    splits = split_outfits(items, outfits, (0.7, 0.15, 0.15))
    assert not any(marks(a, items) & marks(b, items) for a, b in combinations(splits, 2))
    assert sum(outfit_sizes(split).sum() for split in splits) > 0.75 * outfit_sizes(outfits).sum()
    for split in splits:
        assert len(split) > 0.08 * len(outfits)
        older = np.mean([items[row].attributes["collection"] == "2019" for row in split[:, 0]])
        assert 0.3 < older < 0.7
