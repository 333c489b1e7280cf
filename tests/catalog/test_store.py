import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import numpy as np
import pytest
from PIL import Image

from sartor.catalog.database import FILE, FORMAT
from sartor.catalog.store import Catalog
from sartor.errors import SartorError, UnknownItemError
from sartor.outfit import Part
from sartor.vision.photo import load_photo
from sartor.vision.recipes import DEFAULT_RECIPE, edges_recipe
from sartor.vision.sight import see


def execute(folder, statement):
    with closing(sqlite3.connect(folder / FILE)) as connection, connection:
        connection.execute(statement)


def test_a_folder_of_other_files_is_never_written_into(tmp_path):
    (tmp_path / "thesis.txt").write_text("mine")
    for create in (True, False):
        with pytest.raises(SartorError, match="not a catalogue"):
            Catalog(tmp_path, create=create)
    assert [path.name for path in tmp_path.iterdir()] == ["thesis.txt"]


def test_a_newer_format_is_refused(wardrobe):
    execute(wardrobe.folder, f"PRAGMA user_version = {FORMAT + 1}")
    with pytest.raises(SartorError, match=f"format {FORMAT + 1}.*Upgrade"):
        Catalog(wardrobe.folder)


def test_a_damaged_or_foreign_database_gives_a_message(tmp_path):
    execute(tmp_path, "CREATE TABLE recipes (name)")
    with pytest.raises(SartorError, match="another program"):
        Catalog(tmp_path)
    (tmp_path / FILE).write_bytes(b"no database" * 100)
    with pytest.raises(SartorError, match="cannot be used"):
        Catalog(tmp_path)


def test_a_catalogue_whose_creation_was_interrupted_opens_empty(tmp_path):
    (tmp_path / FILE).touch()
    catalog = Catalog(tmp_path)
    assert len(catalog) == len(catalog.rack(None, DEFAULT_RECIPE)) == 0


def test_many_can_create_one_catalogue_at_once(tmp_path):
    with ThreadPoolExecutor(8) as pool:
        for attempt in range(10):
            folders = [tmp_path / str(attempt)] * 8
            assert set(pool.map(lambda folder: len(Catalog(folder, create=True)), folders)) == {0}


def test_a_rack_follows_the_ids_given(wardrobe):
    whole = wardrobe.rack(None, DEFAULT_RECIPE)
    rows = [2, 0, 2]
    rack = wardrobe.rack([whole.items[row].id for row in rows], DEFAULT_RECIPE)
    assert rack.items == whole.take(rows).items
    assert rack.features.parts.tolist() == [item.part.code for item in rack.items]
    np.testing.assert_array_equal(rack.features.shapes, whole.features.shapes[rows])


def test_an_unknown_id_is_named(wardrobe):
    assert "white" in wardrobe
    assert "hat" not in wardrobe
    with pytest.raises(UnknownItemError, match="'hat'"):
        wardrobe.get(["white", "hat"])


def test_the_whole_catalogue_is_read_in_blocks(wardrobe, monkeypatch):
    monkeypatch.setattr("sartor.catalog.store.BLOCK", 2)
    assert [len(rack) for rack in wardrobe.racks(DEFAULT_RECIPE)] == [2, 1]
    assert [item.id for item in wardrobe.items(Part.UPPER)] == ["white"]


def test_another_recipe_is_computed_once_and_kept_apart(wardrobe, looks):
    before = wardrobe.rack(["white"], DEFAULT_RECIPE).features.shapes
    edges = wardrobe.rack(["white"], edges_recipe()).features.shapes
    again = Catalog(wardrobe.folder).rack(["white"], edges_recipe()).features.shapes
    assert len(looks) == 1
    assert edges.shape == (1, 512)
    np.testing.assert_array_equal(edges, again)
    np.testing.assert_array_equal(wardrobe.rack(["white"], DEFAULT_RECIPE).features.shapes, before)


@pytest.mark.parametrize(("suffix", "side"), [("jpg", 300), ("jpg", 1200), ("png", 700)])
def test_features_rebuilt_from_the_copy_equal_the_originals(wardrobe, tmp_path, draw, suffix, side):
    picture = Image.open(draw(tmp_path / "drawn.png", "floral-dress")).resize((side, side))
    path = tmp_path / f"dress.{suffix}"
    (picture if suffix == "png" else picture.convert("RGB")).save(path)
    original = see(load_photo(path))
    wardrobe.add(path, part=Part.FULL)
    path.unlink()
    execute(wardrobe.folder, "DELETE FROM features")
    rebuilt = wardrobe.rack(["dress"], DEFAULT_RECIPE).features
    np.testing.assert_array_equal(rebuilt.shapes[0], original.shape)
    np.testing.assert_array_equal(rebuilt.palettes[0], original.palette)


def test_a_lost_copy_is_reported_by_item(wardrobe):
    wardrobe.photo_path(*wardrobe.get(["jeans"])).unlink()
    with pytest.raises(SartorError, match=r"'jeans'.*lost"):
        wardrobe.rack(["jeans"], edges_recipe())


def test_adding_never_overwrites_another_photo(wardrobe, tmp_path, draw):
    [white] = wardrobe.get(["white"])
    photo = draw(tmp_path / "white.png", "cream-sweater")
    with pytest.raises(SartorError, match="taken"):
        wardrobe.add(photo, id="white", part=Part.UPPER)
    added = wardrobe.add(photo, part=Part.UPPER)
    assert added.id == "white-2"
    assert wardrobe.add(photo.read_bytes(), part=Part.UPPER) == added
    assert (wardrobe.get(["white"]), len(wardrobe)) == ([white], 4)


def test_corrections_reach_the_item_and_its_features(wardrobe):
    before = wardrobe.rack(["white"], DEFAULT_RECIPE)
    item = wardrobe.correct("white", part=Part.OUTER, color="navy", available=False)
    after = wardrobe.rack(["white"], DEFAULT_RECIPE)
    assert after.items == (item,)
    assert (item.part, item.colors[0].name, item.available) == (Part.OUTER, "navy", False)
    assert item.category != "shirt"
    assert after.features.parts[0] == Part.OUTER.code
    assert after.features.palettes[0, 0, :3].max() < 0.5 < before.features.palettes[0, 0, :3].min()
    assert wardrobe.correct("white", color="").colors == before.items[0].colors


def test_a_corrected_category_brings_its_part(wardrobe):
    item = wardrobe.correct("white", category="blazer")
    assert (item.part, item.category) == (Part.OUTER, "blazer")


def test_a_refused_correction_changes_nothing(wardrobe):
    before = wardrobe.get(["white"])
    with pytest.raises(SartorError, match="blurple"):
        wardrobe.correct("white", part=Part.OUTER, color="blurple")
    assert wardrobe.get(["white"]) == before


def test_a_cut_out_can_be_undone_and_redone(wardrobe):
    before = wardrobe.rack(["boots"], DEFAULT_RECIPE)
    whole = wardrobe.correct("boots", whole_frame=True)
    assert wardrobe.look("boots").whole_frame
    assert "white" in [swatch.name for swatch in whole.colors]
    shapes = wardrobe.rack(["boots"], DEFAULT_RECIPE).features.shapes
    assert not np.array_equal(shapes, before.features.shapes)
    assert wardrobe.correct("boots", whole_frame=False) == before.items[0]


def test_removal_is_all_or_nothing_and_deletes_only_unshared_copies(wardrobe, indexed_once):
    twin = wardrobe.add(indexed_once / "photos/shirts/white.png", id="twin", part=Part.UPPER)
    with pytest.raises(UnknownItemError):
        wardrobe.remove(["white", "hat"])
    assert len(wardrobe) == 4
    wardrobe.remove(["white"])
    assert wardrobe.photo_path(twin).exists()
    wardrobe.remove(["twin"])
    assert not wardrobe.photo_path(twin).exists()
    assert len(wardrobe) == 2


def test_another_connection_sees_what_changed(wardrobe):
    other = Catalog(wardrobe.folder)
    revision = other.revision
    wardrobe.rack(["white"], edges_recipe())
    assert other.revision == revision
    wardrobe.correct("jeans", title="Old jeans")
    wardrobe.remove(["boots"])
    assert other.revision > revision
    assert other.changed_since(revision) == ["jeans", "boots"]


def test_browsing_filters_counts_and_pages(wardrobe):
    def ids(**filters):
        total, items = wardrobe.browse(**filters)
        return total, [item.id for item in items]

    wardrobe.correct("jeans", title="100% Élégant")
    assert ids(limit=1, offset=1) == (3, ["jeans"])
    assert ids(limit=1, newest_first=True) == (3, ["white"])
    assert ids(part=Part.FEET) == (1, ["boots"])
    assert ids(color="white") == ids(color=" White") == (1, ["white"])
    wardrobe.correct("boots", color="grey")
    assert ids(color="Gray") == (1, ["boots"])
    assert ids(search="ÉLÉGANT jeans") == ids(search="%") == (1, ["jeans"])


def test_saved_outfits_are_kept_once_and_lose_removed_items(wardrobe):
    name = wardrobe.save_outfit(["white", "jeans", "boots"])
    assert wardrobe.save_outfit(["boots", "white", "jeans"]) == name
    with pytest.raises(UnknownItemError):
        wardrobe.save_outfit(["white", "hat"])
    wardrobe.remove(["jeans"])
    assert wardrobe.saved_outfits() == {name: ("white", "boots")}
    wardrobe.delete_outfit(name)
    assert wardrobe.saved_outfits() == {}


def test_a_new_photo_of_the_same_name_does_not_join_a_removed_items_outfits(
    wardrobe, tmp_path, draw
):
    name = wardrobe.save_outfit(["white", "jeans", "boots"])
    wardrobe.remove(["boots"])
    wardrobe.add(draw(tmp_path / "boots.png", "black-heels"), part="feet")
    assert wardrobe.saved_outfits() == {name: ("white", "jeans")}
