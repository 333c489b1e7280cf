import json
import shutil

import numpy as np
import pytest
from PIL import Image

import sartor
from sartor.api.demo import DEMO_PHOTOS

DRESS, BOOTS = DEMO_PHOTOS / "black-dress.webp", DEMO_PHOTOS / "brown-boots.webp"


def copy(source, target):
    target.parent.mkdir(exist_ok=True)
    return shutil.copy(source, target)


def test_the_command_lists_items_and_writes_their_pictures(run, tmp_path):
    status, out, _ = run("inspect", DRESS, f"accessory={BOOTS}", "--out", tmp_path, "--json")
    assert status == 0
    assert [(item["id"], item["part"]) for item in json.loads(out)] == [
        ("black-dress", "full"),
        ("brown-boots", "accessory"),
    ]
    assert len(list(tmp_path.iterdir())) == 5
    assert Image.open(tmp_path / "contact-sheet.png").height > 300
    assert Image.open(tmp_path / "black-dress.edges.png").getextrema() == (0, 255)


def test_the_terminal_view_says_what_was_seen(run):
    _, out, _ = run("inspect", DEMO_PHOTOS / "burgundy-skirt.webp")
    assert all(word in out for word in ("lower", "% sure", "skirt", "pleated", "● burgundy"))


def test_the_mask_covers_the_whole_upright_frame(tmp_path):
    pixels = np.zeros((90, 60, 4), np.uint8)
    pixels[10:40, 5:30] = (20, 40, 160, 255)
    sartor.inspect([("upper", pixels)], out=tmp_path)
    np.testing.assert_array_equal(Image.open(tmp_path / "photo-1.mask.png"), pixels[..., 3])


def test_photos_of_one_name_keep_their_own_files(tmp_path):
    photos = [copy(DRESS, tmp_path / "a/x.webp"), copy(BOOTS, tmp_path / "b/X.webp")]
    items = sartor.inspect(photos, out=tmp_path / "out")
    assert [item.id for item in items] == ["x", "X-2"]
    first, second = ((tmp_path / "out" / f"{item.id}.mask.png").read_bytes() for item in items)
    assert first != second


def test_an_original_is_never_overwritten(tmp_path):
    photos = [copy(DRESS, tmp_path / "x.webp"), copy(BOOTS, tmp_path / "x.mask.png")]
    with pytest.raises(sartor.SartorError, match="another --out"):
        sartor.inspect(photos, out=tmp_path)
    assert photos[1].read_bytes() == BOOTS.read_bytes()


def test_a_catalogue_item_shows_its_corrections_and_stays_in_the_folder(tmp_path):
    with sartor.Catalog(tmp_path / "closet", create=True) as catalog:
        catalog.add(DRESS, id="../sale/1")
        catalog.correct("../sale/1", whole_frame=True)
        [item] = sartor.inspect(["../sale/1"], catalog=catalog, out=tmp_path / "out")
    assert item.id == "../sale/1"
    assert Image.open(tmp_path / "out" / ".._sale_1.mask.png").getextrema() == (255, 255)


def test_a_missing_photo_gives_one_message(run, tmp_path):
    status, out, error = run("inspect", tmp_path / "gone.jpg", "--out", tmp_path / "out")
    assert (status, out, len(error.splitlines())) == (2, "", 1)
    assert "gone.jpg" in error
