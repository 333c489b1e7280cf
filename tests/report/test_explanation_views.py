import re
from dataclasses import replace
from io import StringIO
from itertools import combinations

import pytest
from PIL import Image
from rich.console import Console

from sartor.outfit import (
    MAX_ITEMS,
    Explanation,
    Feature,
    Influence,
    Item,
    Pair,
    Part,
    Reason,
    Swatch,
)
from sartor.report.flatlay import LABEL, SIDE, lay_out
from sartor.report.page import explanation_fragment, explanation_page
from sartor.report.terminal import explanation_view

SANDALS = Item("sandals", Part.FEET, (Swatch("#e8552d", "orange", 1),), category="sandals")
SKIRT = Item("skirt", Part.LOWER, (Swatch("#701c32", "burgundy", 1),), category="skirt")
SHIRT = Item("shirt", Part.UPPER, (Swatch("#ffffff", "white", 1),), category="shirt")
EXPLANATION = Explanation(
    items=(SANDALS, SKIRT, SHIRT),
    logit=-0.78,
    influences=(Influence(-0.6, 0), Influence(-0.3, 0.3), Influence(0, 0.15)),
    base=-0.33,
    pairs=(Pair((0, 1), -0.6, 0), Pair((0, 2), 0.01, 0), Pair((1, 2), 0, 0.3)),
    weakest=Reason(0, Feature.COLORS),
    strongest=Reason(1, Feature.SHAPE),
    summary="The orange of the sandals works against the burgundy skirt.",
    percentile=99.9,
    warnings=("A cut-out is doubtful.",),
)
BLACK_BOX = replace(
    EXPLANATION, influences=(None,) * 3, pairs=None, weakest=None, strongest=None, percentile=None
)


def printed(explanation):
    console = Console(file=StringIO(), width=80, color_system=None)
    console.print(explanation_view(explanation))
    return console.file.getvalue()


def test_the_terminal_reads_without_color():
    text = printed(EXPLANATION)
    for words in ("31/100", "99%", EXPLANATION.summary, "orange 100%", "A cut-out is doubtful."):
        assert words in text
    bars = re.findall(r"(█*)│(█*)▌? +([+-][\d.]+)(?:  ← (\w+))?", text)
    assert [(len(left), len(right), value, mark) for left, right, value, mark in bars[:4]] == [
        (14, 0, "-0.60", "weakest"),
        (0, 0, "+0.00", ""),
        (7, 0, "-0.30", ""),
        (0, 7, "+0.30", "strongest"),
    ]


def test_a_users_text_stays_text():
    text = "[bold]<i>\x1b[2J"
    items = (replace(SANDALS, id=text, category=text), SKIRT, SHIRT)
    explanation = replace(EXPLANATION, items=items, summary=text, warnings=(text,))
    assert printed(explanation).count("[bold]<i> [2J") == 4
    assert "<i>" not in explanation_page(explanation)


def test_a_grader_without_reasons_shows_no_bars():
    assert "│" not in printed(BLACK_BOX)
    assert 'class="bar' not in explanation_page(BLACK_BOX)


def test_the_page_needs_no_other_file():
    page = explanation_page(EXPLANATION, [Image.new("RGBA", (900, 600), "red"), None, None])
    addresses = re.findall(r'(?:src|href)="(.*?)"', page)
    assert any(address.startswith("data:image/webp") for address in addresses)
    assert all(address.startswith("data:") for address in addresses)


def test_notable_pairs_are_drawn_and_told_in_words():
    page = explanation_page(EXPLANATION)
    assert re.findall(r'class="thread (\w+)"', page) == ["hurts", "helps"]
    assert "orange sandals and burgundy skirt clash" in page


def test_the_notebook_view_styles_nothing_but_itself():
    fragment = explanation_fragment(EXPLANATION)
    assert fragment == EXPLANATION._repr_html_()
    [style] = re.findall(r"<style>(.*)</style>", fragment, re.DOTALL)
    style, blocks = re.sub(r"/\*.*?\*/", "", style), 1
    while blocks:
        style, blocks = re.subn(r"\{[^{}]*\}", "", style)
    assert style.split() == [".sartor"]


@pytest.mark.parametrize("count", [4, 5, 6])
def test_the_labels_of_crossing_threads_do_not_overlap(count):
    pairs = (Pair((0, count // 2), 0.5, 0), Pair((1, 1 + count // 2), -0.4, 0))
    one, other = lay_out(replace(BLACK_BOX, items=(SHIRT,) * count, pairs=pairs)).threads
    gap = one.label - other.label
    assert abs(gap.real) >= LABEL.real or abs(gap.imag) >= LABEL.imag


@pytest.mark.parametrize("count", [2, 3, 4, 5, 8, MAX_ITEMS])
def test_items_lie_apart_and_inside_the_picture(count):
    places = lay_out(replace(BLACK_BOX, items=(SHIRT,) * count)).places
    for place in places:
        for middle in (place.center.real, place.center.imag):
            assert place.size / 2 <= middle <= SIDE - place.size / 2
    assert all(abs(one.center - other.center) > one.size for one, other in combinations(places, 2))
