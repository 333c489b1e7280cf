from itertools import product

import pytest

import sartor
from benchmarks.enumeration import is_wearable
from benchmarks.synthetic import random_items
from sartor.api.demo import DEMO_PHOTOS
from sartor.outfit import Part


@pytest.fixture(scope="module")
def large(shop):
    return shop(random_items(200))


def added(explanations, given):
    return [tuple(item.id for item in outfit.items[len(given) :]) for outfit in explanations]


def graded_best(catalog, grader, given, choices):
    """The top 10 wearable additions, by grading each, in the best colorway of each product."""
    worn = catalog.get(given)
    outfits = [[*worn, *choice] for choice in choices if is_wearable([*worn, *choice])]
    graded = sartor.grade(catalog, [[i.id for i in outfit] for outfit in outfits], model=grader)
    best = {}
    for outfit in sorted(graded, key=lambda outfit: -outfit.logit):
        best.setdefault(tuple(item.group for item in outfit.items), outfit)
    return added(list(best.values())[:10], given)


@pytest.mark.parametrize(
    ("given", "part", "lacking"),
    [
        (["upper-0-0", "lower-0-0"], None, [Part.FEET]),
        (["lower-0-2", "feet-0-0", "accessory-0-0"], None, [Part.UPPER]),
        (["full-0-0", "feet-0-0", "accessory-0-0"], "accessory", [Part.ACCESSORY]),
        (["upper-0-0", "outer-0-0"], None, [Part.LOWER, Part.FEET]),
    ],
)
def test_the_top_10_is_that_of_grading_every_candidate(large, grader, given, part, lacking):
    found = sartor.complete(given, catalog=large, model=grader, part=part, n=10)
    choices = product(*(list(large.items(part)) for part in lacking))
    assert len(found) == 10
    assert added(found, given) == graded_best(large, grader, given, choices)


def test_a_lone_accessory_is_given_a_whole_outfit(drawn):
    found = sartor.complete("tan-tote", catalog=drawn, n=1000)
    assert all(is_wearable(outfit.items) for outfit in found)
    assert len(found) == (4 * 4 + 2) * 4


def test_an_outfit_that_lacks_nothing_is_offered_what_it_has_room_for(drawn):
    given = ["white-shirt", "blue-jeans", "brown-boots", "tan-tote", "navy-blazer"]
    found = sartor.complete(given, catalog=drawn, n=20)
    assert set(added(found, given)) == {("cream-sweater",), ("gold-earrings",), ("straw-hat",)}


def test_nothing_is_added_that_the_grader_has_no_slot_for(drawn, paper):
    given = ["white-shirt", "blue-jeans", "brown-boots"]
    found = sartor.complete(given, catalog=drawn, model=paper, n=20)
    assert {outfit.items[-1].part for outfit in found} == {Part.OUTER, Part.ACCESSORY}


def test_what_the_catalogue_has_is_added_when_it_cannot_supply_all(shop, item):
    catalog = shop(map(item, ["shirt", "boots", "bag"]))
    assert added(sartor.complete(["shirt"], catalog=catalog), ["shirt"]) == [("boots",)]


def test_a_photo_from_outside_the_catalogue_is_completed(drawn):
    photo = (DEMO_PHOTOS / "black-dress.webp").read_bytes()
    found = sartor.complete([("full", photo)], catalog=drawn)
    by_id = sartor.complete(["black-dress"], catalog=drawn)
    assert added(found, [photo]) == added(by_id, [photo])


def test_trousers_join_a_dress_only_when_allowed(drawn):
    with pytest.raises(sartor.SartorError, match="no room for an item of part 'lower'"):
        sartor.complete(["black-dress"], catalog=drawn, part="lower")
    found = sartor.complete(["black-dress"], catalog=drawn, part="Lower", dress_over_trousers=True)
    assert {outfit.items[1].category for outfit in found} == {"jeans", "trousers"}


@pytest.mark.parametrize(("given", "n"), [([], 5), (["blue-jeans"] * 32, 5), (["blue-jeans"], 0)])
def test_sizes_past_the_limits_are_refused(drawn, given, n):
    with pytest.raises(sartor.SartorError, match="1 to"):
        sartor.complete(given, catalog=drawn, n=n)
