import json
import math
import shutil
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

import sartor
from sartor.api.demo import DEMO_PHOTOS

IDS = ["white-shirt", "burgundy-skirt", "orange-sandals"]
PHOTOS = [DEMO_PHOTOS / f"{id}.webp" for id in IDS]


@pytest.fixture(scope="module")
def catalog(tmp_path_factory):
    folder = tmp_path_factory.mktemp("explaining")
    (folder / "photos").mkdir()
    for photo in PHOTOS:
        shutil.copy(photo, folder / "photos")
    sartor.index(folder / "photos", folder / "catalog")
    return folder / "catalog"


def test_real_phone_photos_are_explained_with_nothing_typed_in(run, data):
    rows = [line.split(",") for line in (data / "closet/items.csv").read_text().splitlines()]
    parts = ["upper", "lower", "feet"]
    photos = [next(data / "closet" / row[1] for row in rows if row[2] == part) for part in parts]
    status, out, _ = run("explain", *photos, "--json")
    result = json.loads(out)
    assert status == 0
    assert [item["part"] for item in result["items"]] == parts
    assert result["score"] == pytest.approx(100 / (1 + math.exp(-result["logit"])))
    assert [pair["items"] for pair in result["pairs"]] == [[0, 1], [0, 2], [1, 2]]
    influences = [value for item in result["items"] for value in item["influence"].values()]
    weakest = result["items"][result["weakest"]["item"]]["influence"][result["weakest"]["feature"]]
    assert weakest == min(influences)
    assert result == sartor.explain(photos).to_dict()


def test_paths_bytes_images_arrays_and_ids_give_one_score(catalog):
    expected = sartor.explain(PHOTOS).logit
    others = [PHOTOS[0].read_bytes(), Image.open(PHOTOS[1]), np.asarray(Image.open(PHOTOS[2]))]
    assert sartor.explain(others).logit == pytest.approx(expected, abs=0.02)
    mixed = sartor.explain([IDS[0], PHOTOS[1], IDS[2]], catalog=catalog)
    assert [item.id for item in mixed.items] == IDS
    assert mixed.logit == pytest.approx(expected, abs=1e-3)


def test_a_stated_part_wins_for_photos_and_ids(catalog):
    stated = [f"Outer={PHOTOS[0]}", ("full", PHOTOS[1]), f"accessory={IDS[2]}"]
    explanation = sartor.explain(stated, catalog=catalog)
    assert [item.part for item in explanation.items] == ["outer", "full", "accessory"]
    assert explanation.logit != sartor.explain(IDS, catalog=catalog).logit


def test_two_pairs_of_shoes_are_remarked_on(catalog):
    assert sartor.explain(IDS, catalog=catalog).warnings == ()
    (warning,) = sartor.explain([*IDS, DEMO_PHOTOS / "brown-boots.webp"], catalog=catalog).warnings
    assert "not usually worn together" in warning


def test_a_file_with_an_equals_sign_in_its_name_is_a_photo(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(PHOTOS[0], "size=m.webp")
    assert sartor.explain(["size=m.webp", PHOTOS[1]]).items[0].id == "size=m"


def test_the_page_holds_the_pictures_and_the_summary(run, catalog, tmp_path):
    page = tmp_path / "new" / "outfit.html"
    _, out, _ = run("explain", IDS[0], PHOTOS[1], "--catalog", catalog, "--html", page, "--json")
    assert json.loads(out)["summary"] in page.read_text(encoding="utf-8")
    assert page.read_text(encoding="utf-8").count("data:image/webp") >= 2


@pytest.mark.parametrize(
    ("items", "message"),
    [
        ([PHOTOS[0]], "2 to 32 items; this one has 1"),
        (["missing.jpg"] * 33, "this one has 33"),
        ([PHOTOS[0], "missing.jpg"], "missing.jpg"),
        ([PHOTOS[0], "upper="], "names no photo"),
        ([PHOTOS[0], __file__], "test_explaining.py"),
        ([PHOTOS[0], f"torso={PHOTOS[1]}"], "Unknown part 'torso'"),
        ([*PHOTOS, PHOTOS[0]], "'white-shirt' is in the outfit more than once"),
        ([*PHOTOS, "--model", "nowhere"], "not a model folder"),
        ([*IDS, "--catalog", "nowhere"], "nowhere"),
    ],
)
def test_a_mistake_gives_one_message_and_status_2(run, items, message):
    status, out, err = run("explain", *items)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert message in err


def test_html_taken_for_a_flag_does_not_destroy_a_photo(run, tmp_path):
    photo = tmp_path / "shirt.webp"
    shutil.copy(PHOTOS[0], photo)
    assert run("explain", "--html", photo, *PHOTOS[1:])[0] == 2
    assert photo.read_bytes() == PHOTOS[0].read_bytes()


def test_grade_explains_each_line_in_order(run, catalog, tmp_path):
    outfits = [IDS, IDS[:0:-1], IDS[:2]]
    lines = tmp_path / "outfits.jsonl"
    lines.write_text("".join(json.dumps({"items": ids}) + "\n" for ids in outfits))
    status, out, _ = run("grade", catalog, lines, "--json")
    results = [json.loads(line) for line in out.splitlines()]
    assert status == 0
    assert [[item["id"] for item in result["items"]] for result in results] == outfits
    expected = [sartor.explain(ids, catalog=catalog).logit for ids in outfits]
    assert [result["logit"] for result in results] == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize(("last", "message"), [([IDS[0]], "Outfit 2"), ([*IDS, "hat"], "'hat'")])
def test_grade_checks_every_outfit_before_the_first_result(catalog, last, message):
    with pytest.raises(sartor.SartorError, match=message):
        sartor.grade(catalog, [IDS, last])


@pytest.mark.parametrize(
    ("code", "unwanted"),
    [
        ("import sartor.cli.main", {"numpy", "PIL", "fastapi"}),
        (f"import sartor; sartor.explain({list(map(str, PHOTOS))})", {"torch", "scipy", "sklearn"}),
    ],
)
def test_no_library_loads_before_it_is_needed(code, unwanted):
    command = [sys.executable, "-c", f"{code}; import sys; print(*sys.modules)"]
    loaded = set(subprocess.run(command, capture_output=True, text=True, check=True).stdout.split())
    assert "sartor" in loaded
    assert not loaded & unwanted
