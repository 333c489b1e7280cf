from dataclasses import replace
from itertools import product

import numpy as np
import pytest

from benchmarks.enumeration import worn_together
from sartor.garments import GARMENTS
from sartor.outfit import Part
from sartor.styling.rules import Rules, count_optional, role_of, ways_to_dress


def codes(parts):
    return np.array([Part(part).code for part in parts.split()], np.int64)


@pytest.mark.parametrize(
    ("first", "second", "clash"),
    [
        ("jeans", "skirt", True),
        ("boots", "sandals", True),
        ("bag", "clutch", True),
        ("cap", "beanie", True),
        ("coat", "blazer", True),
        ("dress", "jeans", True),
        ("dress", "shirt", True),
        ("shirt", "t-shirt", True),
        ("hoodie", "sweater", True),
        ("shirt", "sweater", False),
        ("dress", "cardigan", False),
        ("bag", "hat", False),
        ("ring", "bracelet", False),
    ],
)
def test_what_is_not_worn_together(item, first, second, clash):
    roles = role_of(item(first)), role_of(item(second))
    assert Rules().clashes[roles] == Rules().clashes[roles[::-1]] == clash


def test_the_rules_agree_with_their_plain_description_for_every_pair_of_garments(item):
    rules = Rules()
    for first, second in product([item(garment.name) for garment in GARMENTS], repeat=2):
        assert rules.clashes[role_of(first), role_of(second)] != worn_together(first, second)


@pytest.mark.parametrize(
    ("full", "lower", "clash"),
    [("dress", "leggings", False), ("dress", "skirt", True), ("jumpsuit", "jeans", True)],
)
def test_dress_over_trousers_allows_nothing_else(item, full, lower, clash):
    rules = Rules(dress_over_trousers=True)
    assert rules.clashes[role_of(item(full)), role_of(item(lower))] == clash


def test_a_title_stands_in_for_a_category_that_names_no_garment(item):
    tote = replace(item("hat"), category="New in", title="Canvas tote")
    assert role_of(tote) == role_of(item("bag"))


@pytest.mark.parametrize(
    ("worn", "ways"),
    [
        ("upper lower feet", [""]),
        ("full accessory", ["feet"]),
        ("upper feet", ["lower", "full"]),
        ("outer", ["upper lower feet", "full feet"]),
    ],
)
def test_what_an_outfit_lacks(worn, ways):
    assert [" ".join(way) for way in ways_to_dress(codes(worn))] == ways


@pytest.mark.parametrize(
    ("worn", "optional"),
    [("upper lower feet", 0), ("full upper", 1), ("outer upper upper lower feet accessory", 3)],
)
def test_all_but_the_body_and_the_feet_is_optional(worn, optional):
    assert count_optional(codes(worn)[None]) == [optional]
