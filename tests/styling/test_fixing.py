import numpy as np
import pytest

import sartor
from benchmarks.enumeration import is_wearable
from benchmarks.synthetic import random_items
from sartor.api.demo import DEMO_OUTFIT, DEMO_PHOTOS
from sartor.graders.grader import Encoded, Grades
from sartor.outfit import Part
from sartor.styling.fixing import LEAST_GAIN

FULL_OUTFIT = ["denim-jacket", "pink-camisole", "burgundy-skirt", "orange-sandals", "green-bag"]
ONE_LIGHT = ["navy-blazer", "black-dress", "black-heels", "straw-hat"]


class Tonal:
    """Likes light with light and dark with dark, so that its advice can be worked out by hand."""

    def __init__(self, each_item=0.0):
        self.config, self.each_item = sartor.load_model().config, each_item

    def encode(self, features):
        return Encoded(features.parts, features.palettes[:, 0, :3].mean(1, keepdims=True) - 0.5, 1)

    def grade(self, encoded, outfits):
        tones = encoded.vectors[outfits, 0]
        colors = 4 * tones[:, :, None] * tones[:, None] * (1 - np.eye(outfits.shape[1]))
        pairs = np.stack([colors, 0 * colors], axis=-1)
        bases = np.full(len(outfits), self.each_item * (outfits.shape[1] - 4))
        terms = pairs[:, *np.triu_indices(outfits.shape[1], 1)].reshape(-1, 2)
        return Grades(bases + colors.sum((1, 2)) / 2, pairs.sum(2) / 2, bases, terms)

    def logits(self, encoded, outfits):
        return self.grade(encoded, outfits).logits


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


def test_a_short_list_holds_the_best_change_of_each_action_with_its_reason(drawn):
    fixes = sartor.fix(ONE_LIGHT, catalog=drawn, model=Tonal(), n=3)
    assert {fix.item.id for fix in fixes} == {"straw-hat"}
    drop, recolor, swap = sorted(fixes, key=lambda fix: fix.action)
    assert (drop.action, recolor.color.name, swap.replacement.id) == ("drop", "black", "black-bag")
    assert swap.reason.startswith("Ends the clash with the black")
    assert [item.id for item in drop.after.items] == ONE_LIGHT[:3]


def test_a_drop_is_not_advised_merely_because_smaller_outfits_score_higher(drawn):
    dark = ["navy-blazer", "black-dress", "black-heels", "black-bag"]
    grader = Tonal(each_item=-5)
    before, after = (sartor.explain(one, catalog=drawn, model=grader) for one in (dark, dark[:3]))
    assert after.score > before.score + LEAST_GAIN
    assert not sartor.fix(dark, catalog=drawn, model=grader, actions="drop")


@pytest.mark.parametrize(
    ("outfit", "dropped"),
    [
        (["black-dress", "black-heels", "cream-sweater"], ["cream-sweater"]),
        (["black-trousers", "black-heels", "cream-sweater"], []),
        (["black-bag", "black-heels", "white-shirt"], []),
        (["black-dress", "black-bag", "white-trainers"], []),
        (["black-dress", "straw-hat"], []),
    ],
)
def test_only_an_item_that_the_outfit_can_spare_is_dropped(drawn, outfit, dropped):
    fixes = sartor.fix(outfit, catalog=drawn, model=Tonal(), pin=outfit[:-1], actions="drop")
    assert [fix.item.id for fix in fixes] == dropped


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


def test_an_item_is_recolored_only_in_colors_that_it_comes_in(drawn):
    outfit = ["black-dress", "black-heels", "gold-earrings", "tan-tote"]
    fixes = sartor.fix(outfit, catalog=drawn, model=Tonal(), actions="recolor")
    colors = {fix.item.id: fix.color.name for fix in fixes}
    assert colors["tan-tote"] == "black"
    assert colors.get("gold-earrings") in (None, "silver")


def test_photos_are_fixed_without_a_catalogue_and_pinned_in_any_spelling():
    photos = [
        DEMO_PHOTOS / f"{id}.webp" for id in ("black-heels", *FULL_OUTFIT[1:3], "white-shirt")
    ]
    fixes = sartor.fix(photos, model=Tonal(), pin=[photos[0], "pink-camisole", 2], n=10)
    assert {fix.item.id for fix in fixes} == {"white-shirt"}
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
