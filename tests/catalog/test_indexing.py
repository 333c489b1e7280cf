import gzip
import os
import shutil

import numpy as np
import pytest
from PIL import Image

from sartor.api.cataloging import edit, index, items, remove
from sartor.catalog.store import Catalog
from sartor.errors import SartorError
from sartor.outfit import Part
from sartor.vision.recipes import DEFAULT_RECIPE, edges_recipe


@pytest.fixture
def photos(tmp_path, draw):
    draw(tmp_path / "photos/upper/shirt.png", "white-shirt")
    draw(tmp_path / "photos/lower/jeans.png", "blue-jeans")
    return tmp_path / "photos"


@pytest.fixture
def catalog(tmp_path):
    return tmp_path / "catalog"


def by_id(catalog):
    return {item.id: item for item in items(catalog)}


def counts(summary):
    return summary.added, summary.updated, summary.unchanged, summary.left


def test_a_second_index_looks_only_at_what_changed(photos, catalog, draw, looks):
    assert counts(index(photos, catalog)) == (2, 0, 0, 0)
    revision, old = Catalog(catalog).revision, by_id(catalog)["jeans"]
    looks.clear()
    assert counts(index(photos, catalog)) == (0, 0, 2, 0)
    assert (looks, Catalog(catalog).revision) == ([], revision)

    draw(photos / "lower/jeans.png", "burgundy-skirt")
    os.utime(photos / "upper/shirt.png", (1, 1))
    assert counts(index(photos, catalog)) == (0, 2, 0, 0)
    assert [look.photo for look in looks] == [by_id(catalog)["jeans"].photo]
    assert not Catalog(catalog).photo_path(old).exists()


def test_bad_photos_are_listed_and_the_rest_go_on(photos, catalog):
    (photos / "empty.jpg").touch()
    (photos / "cut.png").write_bytes((photos / "upper/shirt.png").read_bytes()[:300])
    (photos / "text.jpg").write_text("not a photo")
    Image.new("RGB", (50, 50), "white").save(photos / "blank.png")
    Image.fromarray(np.array([[0], [255]], np.uint8)).save(photos / "upper/tiny.png")
    summary = index(photos, catalog)
    assert [skip.place for skip in summary.skipped] == [
        "blank.png",
        "cut.png",
        "empty.jpg",
        "text.jpg",
    ]
    assert {"shirt", "jeans"} <= by_id(catalog).keys()


def test_an_unreachable_backbone_stops_the_index_with_one_message(photos, catalog, tmp_path):
    with pytest.raises(SartorError, match="nowhere"):
        index(photos, catalog, recipe=edges_recipe(str(tmp_path / "nowhere")))
    assert counts(index(photos, catalog)) == (2, 0, 0, 0)


def test_a_part_is_recognised_when_none_is_stated(tmp_path, catalog, draw):
    draw(tmp_path / "new/IMG_1.png", "blue-jeans")
    index(tmp_path / "new", catalog, recipe=edges_recipe())
    [item] = items(catalog)
    assert item.part is Part.LOWER
    assert item.confidence > 0.5


def test_files_and_sources_that_share_a_name_all_keep_their_items(tmp_path, catalog, draw):
    names = ["a/lower/1.png", "a/upper/1.jpg", "a/upper/1.png", "b/upper/1.png"]
    for take, name in enumerate(names):
        draw(tmp_path / name, take=take)
    assert index(tmp_path / "a", catalog).renamed == {
        "upper/1.jpg": "upper-1",
        "upper/1.png": "upper-1.png",
    }
    index(tmp_path / "b", catalog)
    before = by_id(catalog)
    assert len({item.photo for item in before.values()}) == 4
    assert counts(index(tmp_path / "a", catalog)) == (0, 0, 3, 0)
    assert by_id(catalog) == before


def test_a_stated_id_is_not_taken_by_a_files_name(photos, catalog):
    table = photos / "list.csv"
    table.write_text("id,image,part\n,upper/shirt.png,upper\nshirt,lower/jeans.png,lower\n")
    index(table, catalog)
    assert {id: item.part for id, item in by_id(catalog).items()} == {
        "shirt-2": "upper",
        "shirt": "lower",
    }


def test_a_moved_folder_or_file_keeps_its_items_and_corrections(photos, catalog, looks):
    index(photos, catalog)
    edit(catalog, "shirt", color="navy")
    looks.clear()
    moved = photos.rename(photos.with_name("moved"))
    assert index(moved, catalog).total == 2
    (moved / "upper").rename(moved / "outer")
    assert index(moved, catalog).total == 2
    shirt = by_id(catalog)["shirt"]
    assert (shirt.part, shirt.colors[0].name, shirt.available) == (Part.OUTER, "navy", True)
    assert looks == []


def test_a_catalogue_inside_its_source_does_not_index_its_own_copies(photos):
    index(photos, photos / "catalog")
    assert counts(index(photos, photos / "catalog")) == (0, 0, 2, 0)
    for source in (photos / "catalog", photos / "catalog/photos"):
        with pytest.raises(SartorError, match="is a catalogue"):
            index(source, photos / "catalog")


def test_a_mistake_leaves_no_trace(photos, catalog):
    with pytest.raises(SartorError, match="not empty"):
        index(photos, photos)
    (photos / "list.csv").write_text("image,part\nupper/shirt.png,upper\nlower/jeans.png,legs\n")
    with pytest.raises(SartorError, match="line 3"):
        index(photos / "list.csv", catalog)
    assert not catalog.exists()
    assert sorted(path.name for path in photos.iterdir()) == ["list.csv", "lower", "upper"]


def test_corrections_and_removals_outlast_a_changed_source(photos, catalog, draw):
    index(photos, catalog)
    edit(catalog, "shirt", part="outer", color="navy", available=False, whole_frame=True)
    remove(catalog, "jeans")
    draw(photos / "upper/shirt.png", "cream-sweater")
    summary = index(photos, catalog)
    [shirt] = items(catalog)
    assert (shirt.part, shirt.colors[0].name, shirt.available) == (Part.OUTER, "navy", False)
    assert Catalog(catalog).look("shirt").whole_frame
    assert (summary.updated, summary.passed_over) == (1, {"removed earlier": 1})
    assert index(photos, catalog, restore=True).added == 1


def test_a_correction_made_during_an_index_is_kept(photos, catalog, draw):
    index(photos, catalog)
    draw(photos / "upper/shirt.png", take=1)
    draw(photos / "lower/jeans.png", take=2)

    def meddle(stage, done, total):
        if (stage, done) == ("Reading photos", 0):
            edit(catalog, "shirt", title="Best shirt")
            remove(catalog, "jeans")

    index(photos, catalog, progress=meddle)
    assert [item.title for item in items(catalog)] == ["Best shirt"]


def test_another_models_features_come_from_the_copies(photos, catalog, looks):
    index(photos, catalog)
    before = items(catalog)
    assert index(photos, catalog, recipe=edges_recipe()).updated == 2
    shutil.rmtree(photos)
    looks.clear()
    for recipe in (DEFAULT_RECIPE, edges_recipe()):
        assert list(Catalog(catalog).rack(None, recipe).items) == before
    assert looks == []


def test_an_index_replaces_a_lost_copy(photos, catalog):
    index(photos, catalog)
    copy = Catalog(catalog).photo_path(by_id(catalog)["shirt"])
    copy.unlink()
    assert counts(index(photos, catalog)) == (0, 1, 1, 0)
    assert copy.exists()


def test_too_many_items_are_refused_before_any_photo_is_read(
    photos, wardrobe, catalog, looks, monkeypatch
):
    monkeypatch.setattr("sartor.catalog.database.MAX_CATALOG_ITEMS", 3)
    (photos / "upper/shirt.png").rename(photos / "upper/top.png")
    with pytest.raises(SartorError, match="at most 3 items"):
        index(photos, wardrobe)
    assert (looks, len(wardrobe)) == ([], 3)


def test_a_csv_past_the_real_limit_is_refused_unread(tmp_path, catalog):
    (tmp_path / "huge.csv").write_text("image\n" + "a.jpg\n" * 2_000_001)
    with pytest.raises(SartorError, match="at most 2,000,000 items"):
        index(tmp_path / "huge.csv", catalog)


def test_real_maryland_files_index_as_they_come(data, tmp_path, catalog):
    source = tmp_path / "maryland"
    shutil.copytree(data / "polyvore/maryland", source, ignore=lambda _, names: [
        name for name in names if name.isdecimal() and name != "125301887"
    ])  # fmt: skip
    summary = index(source, catalog, recipe=edges_recipe())
    assert summary.passed_over["not clothing"] > 0
    assert [item.part for item in items(catalog)][:4] == ["upper", "lower", "feet", "accessory"]
    assert summary.skipped


def test_a_renamed_folder_keeps_its_removals_and_loses_its_deleted_photos(photos, catalog, draw):
    draw(photos / "feet/boots.png", "brown-boots")
    index(photos, catalog)
    remove(catalog, "jeans")
    (photos / "feet/boots.png").unlink()
    moved = photos.rename(photos.with_name("moved"))
    index(moved, catalog)
    (moved / "lower").rename(moved / "bottoms")
    index(moved, catalog)
    assert {item.id: item.available for item in items(catalog)} == {"shirt": True, "boots": False}


def test_other_photos_with_the_names_of_a_deleted_folder_replace_nothing(photos, catalog, draw):
    index(photos, catalog)
    before = items(catalog)
    shutil.rmtree(photos)
    draw(photos.with_name("new") / "upper/shirt.png", "cream-sweater")
    assert index(photos.with_name("new"), catalog).added == 1
    assert items(catalog)[:2] == before


def test_only_the_removed_item_itself_returns_to_its_saved_outfits(photos, catalog, draw):
    index(photos, catalog)
    name = Catalog(catalog).save_outfit(["shirt", "jeans"])
    remove(catalog, "shirt")
    draw(photos / "outer/shirt.png", "navy-blazer")
    assert index(photos, catalog).added == 1
    assert Catalog(catalog).saved_outfits() == {}
    index(photos, catalog, restore=True)
    assert Catalog(catalog).saved_outfits() == {name: ("shirt", "jeans")}
    assert by_id(catalog)["shirt"].part is Part.UPPER


def test_an_export_that_became_a_source_is_not_replaced(photos, catalog, run):
    index(photos, catalog)
    table = photos / "list.csv"
    run("items", catalog, "--export", table)
    index(table, catalog)
    before = table.read_bytes()
    assert run("items", catalog, "--part", "upper", "--export", table)[0] == 2
    assert table.read_bytes() == before


def test_a_url_or_a_compressed_feed_is_refused_as_such(tmp_path, catalog):
    (tmp_path / "feed.gz").write_bytes(gzip.compress(b"id,image_link\n"))
    for source, cause in [("https://shop.test/feed", "URL"), (tmp_path / "feed.gz", "gunzip")]:
        with pytest.raises(SartorError, match=cause):
            index(source, catalog)
