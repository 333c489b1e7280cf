import gc
import weakref

import pytest

import sartor
from benchmarks.enumeration import is_wearable
from sartor.api.demo import DEMO_PHOTOS
from sartor.outfit import Part


@pytest.fixture(scope="module")
def feed(shop, item):
    """Every garment for each gender, in two colorways, and once more sold out."""
    return shop(
        item(
            f"{name}:{gender}-{number}",
            gender=gender,
            group=f"{name}-{gender}" if number < 2 else None,
            available=number < 2,
            brand=("Acme", "Other")[number % 2],
            sizes=("S, M", "XS")[number % 2],
        )
        for name in ("coat", "shirt", "jeans", "boots", "bag")
        for gender in ("female", "male", "unisex")
        for number in range(3)
    )


def recommended(catalog, grader=None, **options):
    """The outfits of all three verbs."""
    options |= {"catalog": catalog, "model": grader, "n": 30}
    outfit = ["shirt:male-0", "jeans:unisex-0", "boots:male-0"]
    return [
        *sartor.suggest(**options, variety=0),
        *sartor.complete(outfit, **options),
        *sartor.complete(outfit[1:2], **options),
        *(fix.after for fix in sartor.fix(outfit, actions=["swap"], **options)),
    ]


def test_nothing_sold_out_is_recommended_and_genders_are_not_mixed(feed, grader):
    outfits = recommended(feed, grader)
    items = [item for outfit in outfits for item in outfit.items]
    assert all(item.available for item in items)
    assert all(is_wearable(outfit.items) for outfit in outfits)
    assert {item.attributes["gender"] for item in items} == {"female", "male", "unisex"}


def test_a_sold_out_item_can_be_completed_but_not_included(feed):
    assert sartor.complete(["shirt:male-2"], catalog=feed)
    with pytest.raises(sartor.SartorError, match="not available"):
        sartor.suggest(feed, include=["shirt:male-2"])


def test_an_outfit_never_holds_two_colorways_of_one_product(shop, item, grader):
    catalog = shop([item("top", group="set"), item("skirt", group="set"), item("jeans")])
    found = sartor.suggest(catalog, model=grader) + sartor.complete("top", catalog=catalog)
    assert [[item.id for item in outfit.items] for outfit in found] == [["top", "jeans"]] * 2


@pytest.mark.parametrize("where", [{"Brand ": " acme"}, {"sizes": "s"}, {"sizes": ["M", "L"]}])
def test_where_keeps_to_the_items_with_that_value(feed, where):
    items = [item for outfit in recommended(feed, where=where) for item in outfit.items]
    assert {item.attributes["brand"] for item in items} == {"Acme"}


def test_where_names_the_columns_when_given_an_unknown_one(feed):
    with pytest.raises(sartor.SartorError, match=r"no column 'maker'.*brand, category"):
        sartor.suggest(feed, where={"maker": "Acme"})


def test_another_writers_changes_are_seen_and_only_they_are_encoded(tmp_path, monkeypatch):
    grader, sizes = sartor.load_model(), []
    server, other = sartor.Catalog(tmp_path, create=True), sartor.Catalog(tmp_path)

    def add(id, part):
        other.add(DEMO_PHOTOS / f"{id}.webp", part=part)

    def shoes():
        return {
            one.items[1].id for one in sartor.complete("black-dress", catalog=server, part="feet")
        }

    add("black-dress", Part.FULL)
    assert shoes() == set()
    for id in ("black-heels", "brown-boots", "white-trainers", "orange-sandals"):
        add(id, Part.FEET)
    assert len(shoes()) == 4

    encode = type(grader).encode
    monkeypatch.setattr(type(grader), "encode", lambda g, f: sizes.append(len(f)) or encode(g, f))
    other.correct("black-heels", available=False)
    other.correct("brown-boots", part=Part.ACCESSORY)
    other.remove(["white-trainers"])
    assert shoes() == {"orange-sandals"}
    assert max(sizes) == 2


def test_a_catalogue_is_not_kept_alive_by_its_encoded_items(shop, item):
    catalog = shop(map(item, ["dress", "boots"]))
    sartor.suggest(catalog)
    alive = weakref.ref(catalog)
    del catalog
    gc.collect()
    assert alive() is None


def test_where_reads_a_gender_as_indexing_does(feed):
    outfits = sartor.suggest(feed, where={"gender": "Women"})
    assert {item.attributes["gender"] for outfit in outfits for item in outfit.items} == {"female"}
