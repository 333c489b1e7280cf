import csv
import io
import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sartor.catalog.sources.outfits import read_outfits
from sartor.errors import SartorError
from sartor.outfit import Explanation, Influence, Item, Part, Swatch
from sartor.report.export import export, write_outfits
from sartor.styling.fixing import Action, Fix

NAVY = (Swatch("#102040", "navy", 1.0),)
SHIRT = Item("shirt", Part.UPPER, NAVY, title="=1+1", attributes={"@price": "9 €"})
JEANS = Item("-jeans", Part.LOWER, NAVY, attributes={"link": "https://shop.test/jeans"})
OUTFIT = Explanation((SHIRT, JEANS), 0, (Influence(-0.5, 1), None), None, None, None, None, "Fine.")


def rows(path):
    return list(csv.DictReader(io.StringIO(path.read_text("utf-8-sig"))))


def test_items_keep_every_column_and_none_is_a_formula(tmp_path):
    export(iter([SHIRT, JEANS]), tmp_path / "items.csv")
    shirt, jeans = rows(tmp_path / "items.csv")
    assert (shirt["title"], shirt["'@price"], shirt["link"]) == ("'=1+1", "9 €", "")
    assert (jeans["id"], jeans["link"]) == ("'-jeans", "https://shop.test/jeans")


def test_json_lines_are_left_as_they_are(tmp_path):
    export([SHIRT, OUTFIT], tmp_path / "all.jsonl")
    lines = (tmp_path / "all.jsonl").read_text().splitlines()
    assert list(map(json.loads, lines)) == [SHIRT.to_dict(), OUTFIT.to_dict()]


def test_recommendations_read_back_as_outfits_and_numbers_stay_numbers(tmp_path):
    export([OUTFIT, OUTFIT], tmp_path / "looks.csv")
    assert [row.items for row in read_outfits(tmp_path / "looks.csv")] == [("shirt", "-jeans")] * 2
    assert rows(tmp_path / "looks.csv")[0]["influence_colors"] == "-0.5"


def test_a_fix_is_one_row_with_its_replacement(tmp_path):
    export([Fix(Action.SWAP, 1, OUTFIT, OUTFIT)], tmp_path / "fixes.csv")
    [row] = rows(tmp_path / "fixes.csv")
    assert (row["action"], row["replacement"], row["after"]) == ("swap", "'-jeans", "50.0")


@given(st.text('=+-@a ,;\t\r\n"'), st.sampled_from(",;\t"))
def test_no_text_becomes_a_formula_under_any_separator(text, separator):
    file = io.StringIO(newline="")
    write_outfits({text: [text]}, file)
    for row in csv.reader(io.StringIO(file.getvalue(), newline=""), delimiter=separator):
        assert not any(re.match(r"\s*[=+\-@]", cell) for cell in row)


def test_a_failed_export_leaves_the_old_file(tmp_path):
    def failing():
        yield SHIRT
        raise SartorError("stopped")

    export([JEANS], tmp_path / "items.jsonl")
    with pytest.raises(SartorError, match="stopped"):
        export(failing(), tmp_path / "items.jsonl")
    assert [json.loads(path.read_text()) for path in tmp_path.iterdir()] == [JEANS.to_dict()]


def test_an_unknown_suffix_is_refused(tmp_path):
    with pytest.raises(SartorError, match=r"\.csv or \.jsonl"):
        export([SHIRT], tmp_path / "items.xlsx")


@pytest.mark.parametrize("name", ["out.csv", "out.jsonl"])
@pytest.mark.parametrize("earlier", [[], [JEANS], [OUTFIT], [Fix(Action.SWAP, 1, OUTFIT, OUTFIT)]])
def test_an_earlier_export_is_replaced(tmp_path, name, earlier):
    export(earlier, tmp_path / name)
    export([SHIRT], tmp_path / name)
    assert "jeans" not in (tmp_path / name).read_text("utf-8")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("items.csv", "id,part,category,title,image\n"),
        ("outfits.csv", "outfit,item\n"),
        ("outfits.jsonl", '{"items": ["a", "b"]}\n'),
    ],
)
def test_no_other_file_is_replaced(tmp_path, name, text):
    (tmp_path / name).write_text(text)
    with pytest.raises(SartorError, match="not an earlier export"):
        export([SHIRT], tmp_path / name)
    assert (tmp_path / name).read_text() == text
