import csv
import json
import subprocess
import sys

import pytest

import sartor
from sartor.api.demo import DEMO_OUTFIT, DEMO_PHOTOS
from sartor.outfit import Part


def test_the_commands_print_the_json_of_the_python_api(run, drawn):
    def printed(*arguments):
        status, output, _ = run(*arguments, "-n", 2, "--json")
        assert status == 0
        return json.loads(output)

    def as_json(results):
        return [result.to_dict() for result in results]

    assert printed(
        "fix", *DEMO_OUTFIT, "--catalog", drawn.folder, "--pin", DEMO_OUTFIT[0]
    ) == as_json(sartor.fix(DEMO_OUTFIT, catalog=drawn, pin=[0], n=2))
    assert printed(
        "complete", "blue-jeans", "--catalog", drawn.folder, "--part", "upper"
    ) == as_json(sartor.complete(["blue-jeans"], catalog=drawn, part="upper", n=2))
    assert printed("suggest", drawn.folder, "--include", "tan-tote", "--variety", 0) == as_json(
        sartor.suggest(drawn, include=["tan-tote"], variety=0, n=2)
    )


def test_a_recommendation_shows_and_exports_the_shops_columns_as_text(run, shop, item, tmp_path):
    columns = {"price": "=1+1", "link": "https://shop.example/[bold]\x1b[2J", "image": "b.jpg"}
    catalog = shop([item("dress"), item("boots", **columns)])
    path = tmp_path / "looks.csv"
    _, output, _ = run("complete", "dress", "--catalog", catalog.folder, "--export", path)
    assert "=1+1  https://shop.example/[bold] [2J" in output
    with path.open(encoding="utf-8-sig", newline="") as file:
        _, boots = csv.DictReader(file)
    assert (boots["item"], boots["price"], boots["image"]) == ("boots", "'=1+1", "b.jpg")


def test_repeating_a_column_accepts_each_value(run, drawn):
    where = ["--where", "category=boots", "--where", "category=heels"]
    _, output, _ = run("complete", "black-dress", "--catalog", drawn.folder, *where, "--json")
    assert {one["items"][1]["id"] for one in json.loads(output)} == {"brown-boots", "black-heels"}


@pytest.mark.parametrize(
    ("options", "message"),
    [(["--where", "navy"], "COLUMN=VALUE"), (["--export", "a.xls"], ".csv"), (["-n", 0], "1 to")],
)
def test_a_mistake_gives_one_message(run, drawn, options, message):
    status, output, errors = run("suggest", drawn.folder, *options)
    assert (status, output.strip()) == (2, "")
    assert message in errors


def test_the_demo_finds_a_flaw_and_mends_it_without_pytorch(tmp_path):
    program = "import sys; sys.modules['torch'] = None; from sartor.cli.main import main; main()"
    command = [sys.executable, "-c", program, "demo", "--json", "--photos", tmp_path / "photos"]
    shown = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    assert shown["explanation"]["score"] < 50 < shown["fixes"][0]["after"]["score"]
    assert shown["fixes"][0]["position"] == shown["explanation"]["weakest"]["item"]
    assert len(list((tmp_path / "photos").iterdir())) == len(list(DEMO_PHOTOS.glob("*.webp")))


def test_the_demo_copies_no_pictures_among_someones_files(run, tmp_path):
    (tmp_path / "blue-jeans.webp").write_text("mine")
    assert run("demo", "--photos", tmp_path)[0] == 2
    assert (tmp_path / "blue-jeans.webp").read_text() == "mine"


def test_the_drawn_closet_has_every_part_in_under_a_megabyte(drawn):
    assert {item.part for item in drawn.items()} == set(Part)
    assert sum(path.stat().st_size for path in DEMO_PHOTOS.iterdir()) < 1_000_000
