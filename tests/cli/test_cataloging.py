import json
import shutil
from importlib.resources import files

import pytest


@pytest.fixture
def source(tmp_path):
    shutil.copy(files("sartor") / "demo/white-shirt.webp", tmp_path / "shirt.webp")
    path = tmp_path / "items.csv"
    path.write_text("image,part,title\nshirt.webp,upper,[red]\x1b[2JShirt\nlost.jpg,feet,\n")
    return path


def test_a_catalogue_is_indexed_listed_corrected_and_emptied(run, source, tmp_path):
    catalog = tmp_path / "catalog"
    status, out, err = run("index", source, catalog)
    assert status == 0
    assert "1 added, 1 skipped" in out
    assert "line 3" in err
    assert "lost.jpg" in err

    table = run("items", catalog)[1]
    assert "[red]" in table
    assert "\x1b" not in table

    assert run("edit", catalog, "shirt", "--part", "Outer", "--unavailable")[0] == 0
    [item] = json.loads(run("items", catalog, "--json")[1])
    assert (item["part"], item["available"]) == ("outer", False)
    assert json.loads(run("items", catalog, "--part", "upper", "--json")[1]) == []
    run("items", catalog, "--export", tmp_path / "out.jsonl")
    assert json.loads((tmp_path / "out.jsonl").read_text()) == item

    assert run("remove", catalog, "shirt")[0] == 0
    status, out, _ = run("index", source, catalog, "--json")
    assert (status, json.loads(out)["total"]) == (2, 0)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("index", "nowhere", "catalog"), "no file or folder nowhere"),
        (("index", ".", "catalog", "--model", "."), "not a model folder"),
        (("index", ".", "catalog", "--engine", "spark"), "Unknown engine"),
        (("items", "nowhere"), "not a catalogue"),
        (("edit", "catalog", "shirt"), "Say what to change"),
    ],
)
def test_a_mistake_gives_one_message(run, monkeypatch, tmp_path, arguments, message):
    monkeypatch.chdir(tmp_path)
    status, out, err = run(*arguments)
    assert (status, out.strip()) == (2, "")
    assert message in err
    assert not any(tmp_path.iterdir())
