from collections import Counter
from itertools import combinations

import numpy as np
import pytest

import sartor
from benchmarks.enumeration import is_wearable, wearable_outfits
from benchmarks.synthetic import random_items
from sartor.api.demo import DEMO_PHOTOS
from sartor.outfit import Part
from sartor.styling.beam import partial_beam_search
from sartor.styling.options import COST, VARIETY
from sartor.styling.rules import Rules
from sartor.styling.suggesting import find_outfits, open_closet
from sartor.styling.wardrobe import Wardrobe


def ids(outfit):
    return frozenset(item.id for item in outfit.items)


def true_best(catalog, grader, cost, count):
    rack = catalog.rack(None, grader.config.recipe)
    outfits, optional = wearable_outfits(rack.items)
    values = grader.logits(grader.encode(rack.features), outfits) - cost * optional
    best = outfits[np.argsort(-values)[:count]]
    return [frozenset(rack.items[row].id for row in outfit if row >= 0) for outfit in best]


@pytest.mark.parametrize("cost", [0, COST])
@pytest.mark.parametrize("seed", range(4))
def test_without_variety_the_list_is_that_of_enumeration(shop, seed, cost):
    catalog = shop(random_items(28, seed=seed))
    found = sartor.suggest(catalog, variety=0, cost=cost)
    assert list(map(ids, found)) == true_best(catalog, sartor.load_model(), cost, 5)


def test_beam_search_finds_the_best_outfit_of_a_small_closet_for_the_papers_grader(
    shop, item, paper
):
    names = [
        "coat",
        "shirt",
        "top",
        "jeans",
        "skirt",
        "dress",
        "boots",
        "heels",
        "bag",
        "hat",
        "belt",
    ]
    catalog = shop(map(item, names))
    found = sartor.suggest(catalog, model=paper, variety=0, n=1)
    assert list(map(ids, found)) == true_best(catalog, paper, COST, 1)


def test_the_search_is_at_least_as_good_as_beam_search(shop):
    grader = sartor.load_model()
    wardrobe = Wardrobe(shop(random_items(70)), grader)
    closet = open_closet(wardrobe, Rules(), include=None, exclude=(), cost=COST)
    ours, theirs = find_outfits(closet, 10), partial_beam_search(closet)
    assert np.all(ours.values[:10] >= theirs.values[:10] - 1e-4)


@pytest.mark.parametrize("size", [40, 400])
def test_outfits_are_wearable_and_distinct_even_when_piling_on_is_free(shop, grader, size):
    found = sartor.suggest(shop(random_items(size)), model=grader, cost=0, n=6)
    assert len(set(map(ids, found))) == 6
    assert all(is_wearable(outfit.items) for outfit in found)


def test_a_high_cost_leaves_only_what_is_needed(drawn):
    for outfit in sartor.suggest(drawn, cost=50):
        assert {item.part for item in outfit.items} <= {
            Part.UPPER,
            Part.LOWER,
            Part.FULL,
            Part.FEET,
        }
        assert len(outfit.items) <= 3


def test_variety_keeps_the_best_outfit_and_repeats_items_less(shop):
    catalog = shop(random_items(100))
    plain, varied, strict = (sartor.suggest(catalog, variety=v) for v in (0, VARIETY, 100))
    worn = [Counter(i.id for o in found for i in o.items) for found in (plain, varied, strict)]
    assert ids(varied[0]) == ids(plain[0])
    assert len(worn[1]) > len(worn[0])
    assert max(worn[2].values()) == 1


def test_a_varied_list_holds_no_two_outfits_that_are_one_change_apart(drawn, grader):
    for one, other in combinations(map(ids, sartor.suggest(drawn, model=grader, n=7)), 2):
        assert max(len(one - other), len(other - one)) > 1


def test_the_one_outfit_is_found_among_many_clothes_of_a_gender_without_shoes(shop, item):
    his = [item(f"{name}:{n}", gender="male") for name in ("shirt", "jeans") for n in range(200)]
    hers = [item(name, gender="female") for name in ("top", "skirt", "boots")]
    assert list(map(ids, sartor.suggest(shop(his + hers)))) == [{"top", "skirt", "boots"}]


def test_a_list_longer_than_the_closet_allows_holds_each_outfit_once(shop, item, grader):
    catalog = shop(map(item, ["shirt", "jeans", "skirt", "bag"]))
    found = sartor.suggest(catalog, model=grader, n=50)
    assert len(found) == len(set(map(ids, found))) == 4


def test_every_outfit_has_the_included_and_none_of_the_excluded(drawn, grader):
    photo = ("accessory", DEMO_PHOTOS / "straw-hat.webp")
    shoes = ["black-heels", "brown-boots", "white-trainers"]
    for outfit in sartor.suggest(drawn, model=grader, include=["blue-jeans", photo], exclude=shoes):
        assert ids(outfit) >= {"blue-jeans", "straw-hat", "orange-sandals"}
        assert is_wearable(outfit.items)


def test_a_whole_included_outfit_is_itself_a_suggestion(drawn, grader):
    whole = {"black-dress", "black-heels"}
    assert ids(sartor.suggest(drawn, model=grader, include=list(whole), cost=100)[0]) == whole


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"include": ["black-heels", "brown-boots"]}, "not worn together"),
        ({"include": ["blue-jeans"], "exclude": ["blue-jeans"]}, "both included and excluded"),
        ({"exclude": ["no-such-thing"]}, "no item 'no-such-thing'"),
        ({"variety": float("nan")}, "variety must be"),
        ({"where": {"part": ["upper", "feet"]}}, "no wearable outfit.*on offer: upper, feet"),
        ({"where": {"part": "none"}}, "on offer: none"),
    ],
)
def test_an_impossible_request_is_refused(drawn, grader, options, message):
    with pytest.raises(sartor.SartorError, match=message):
        sartor.suggest(drawn, model=grader, **options)
