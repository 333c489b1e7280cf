import pytest

import sartor
from benchmarks.enumeration import is_wearable
from benchmarks.synthetic import random_items
from sartor.api.demo import DEMO_OUTFIT, DEMO_PHOTOS
from sartor.outfit import Part
from sartor.styling.fixing import LEAST_GAIN

FULL_OUTFIT = ["denim-jacket", "pink-camisole", "burgundy-skirt", "orange-sandals", "green-bag"]


def test_the_top_10_swaps_are_those_of_grading_every_candidate(shop, grader):
    catalog = shop(random_items(200))
    outfits = [
        [f"{part}-0-{n}" for part in ("upper", "lower", "feet", "accessory")] for n in range(9)
    ]
    before = min(sartor.grade(catalog, outfits, model=grader), key=lambda outfit: outfit.logit)
    swapped = (
        [candidate if item is old else item for item in before.items]
        for old in before.items
        for candidate in catalog.items(old.part)
    )
    wearable = [[item.id for item in outfit] for outfit in swapped if is_wearable(outfit)]
    best = {}
    for after in sorted(sartor.grade(catalog, wearable, model=grader), key=lambda one: -one.logit):
        best.setdefault(tuple(item.group for item in after.items), after.items)

    fixes = sartor.fix(before.items, catalog=catalog, model=grader, actions=["swap"], n=10)
    assert [fix.after.items for fix in fixes] == list(best.values())[:10]


def test_every_fix_helps_and_the_best_is_first(drawn, grader):
    fixes = sartor.fix(FULL_OUTFIT, catalog=drawn, model=grader, n=20)
    scores = [fix.after.score for fix in fixes]
    assert scores == sorted(scores, reverse=True)
    assert scores[-1] >= fixes[0].before.score + LEAST_GAIN
    for fix in fixes:
        if fix.action != "recolor":
            regraded = sartor.explain(fix.after.items, catalog=drawn, model=grader)
            assert fix.after.logit == pytest.approx(regraded.logit, abs=1e-3)


def test_a_short_list_holds_the_best_change_of_each_action(drawn):
    def leaders(fixes):
        return {fix.action: fix.change for fix in reversed(fixes)}

    short, long = (sartor.fix(FULL_OUTFIT, catalog=drawn, n=n) for n in (3, 50))
    assert len(leaders(long)) > 1
    assert leaders(short) == leaders(long)


def test_only_a_spare_item_that_works_against_the_outfit_is_dropped(shop, item, grader):
    names = ("dress", "boots", "coat", "bag")
    catalog = shop(item(f"{name}:{n}") for name in names for n in range(40))
    outfits = ([f"{name}:{n}" for name in names] for n in range(40))
    drops = [
        fix
        for outfit in outfits
        for fix in sartor.fix(outfit, catalog=catalog, model=grader, actions="drop")
    ]
    assert {fix.item.category for fix in drops} == {"coat", "bag"}
    for fix in drops:
        assert fix.before.influences[fix.position].total < 0
        assert fix.item not in fix.after.items


def test_a_recoloring_scores_as_the_item_would_in_that_color(tmp_path):
    outfit = ["burgundy-skirt", "pink-camisole", "orange-sandals"]
    with sartor.Catalog(tmp_path, create=True) as catalog:
        for id, part in zip(outfit, (Part.LOWER, Part.UPPER, Part.FEET), strict=True):
            catalog.add(DEMO_PHOTOS / f"{id}.webp", part=part)
        fix = sartor.fix(outfit, catalog=catalog, actions=["recolor"])[0]
        catalog.correct(fix.item.id, color=fix.color.name)
        assert sartor.explain(outfit, catalog=catalog).logit == pytest.approx(
            fix.after.logit, abs=1e-4
        )
    assert fix.color.name != fix.item.colors[0].name
    assert fix.after.items[fix.position].colors[0] == fix.color


@pytest.mark.parametrize(
    ("name", "colors"),
    [
        ("earrings", {"gold", "silver"}),
        ("jeans", {"light blue", "blue", "navy", "black", "grey", "white", "cream"}),
    ],
)
def test_an_item_is_recolored_only_in_colors_that_it_comes_in(shop, item, paper, name, colors):
    catalog = shop(item(f"{each}:{n}") for each in (name, "top") for n in range(12))
    options = {"catalog": catalog, "model": paper, "pin": [1], "actions": ["recolor"]}
    fixes = [fix for n in range(12) for fix in sartor.fix([f"{name}:{n}", f"top:{n}"], **options)]
    assert set() < {fix.color.name for fix in fixes} <= colors


def test_photos_are_fixed_without_a_catalogue_and_pinned_in_any_spelling():
    photos = [DEMO_PHOTOS / f"{id}.webp" for id in FULL_OUTFIT]
    fixes = sartor.fix(photos, pin=[photos[0], "pink-camisole", 2], n=10)
    assert set() < {fix.item.id for fix in fixes} <= {"orange-sandals", "green-bag"}
    assert "swap" not in {fix.action for fix in fixes}


def test_a_swap_keeps_the_gender_of_the_only_item_that_has_one(shop, item):
    dresses = [item(f"dress:{n}", gender=("female", "male")[n % 2]) for n in range(30)]
    catalog = shop([*dresses, item("boots")])
    swaps = [
        fix
        for dress in dresses[:10:2]
        for fix in sartor.fix([dress, "boots"], catalog=catalog, actions=["swap"], n=30)
    ]
    assert {fix.replacement.attributes["gender"] for fix in swaps} == {"female"}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"pin": ["tan-tote"]}, "Cannot pin 'tan-tote'"),
        ({"pin": [9]}, "Cannot pin 9"),
        ({"actions": ["dye"]}, "swap, drop, recolor"),
        ({"actions": ["swap"], "catalog": None}, "need a catalogue"),
    ],
)
def test_a_mistaken_option_is_refused(drawn, options, message):
    with pytest.raises(sartor.SartorError, match=message):
        sartor.fix(DEMO_OUTFIT, **{"catalog": drawn} | options)
