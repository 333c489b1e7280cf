import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sartor.errors import SartorError
from sartor.vision.color_names import NAMED_COLORS, color_name, parse_color, recolor, swatches


def palette(*rows):
    return np.array([(*parse_color(code), share) for code, share in rows], np.float32)


SHADED_RED = palette(("#c02028", 0.5), ("#a01820", 0.3), ("#d83840", 0.2))
NAVY_AND_WHITE = palette(("#f4f4f4", 0.4), ("#1c2848", 0.35), ("#283458", 0.25))


@pytest.mark.parametrize(
    ("code", "name"),
    [
        ("#0a0a0a", "black"),
        ("#fcfcfc", "white"),
        ("#808080", "grey"),
        ("#d01c24", "red"),
        ("#6d1a2d", "burgundy"),
        ("#e8552d", "orange"),
        ("#f5d820", "yellow"),
        ("#228b22", "green"),
        ("#2050c8", "blue"),
        ("#14204a", "navy"),
        ("#7030a0", "purple"),
        ("#8b4513", "brown"),
        ("#d9c7a9", "beige"),
    ],
)
def test_colors_get_their_everyday_names(code, name):
    assert color_name(parse_color(code)) == name


def test_every_name_stands_for_a_color_of_that_name():
    assert [color_name(rgb) for rgb in NAMED_COLORS.values()] == list(NAMED_COLORS)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [(" Navy ", "navy"), ("LIGHT-GRAY", "light grey"), ("maroon", "burgundy"), ("#F00", "ff0000")],
)
def test_color_is_read_as_people_type_it(typed, meant):
    assert parse_color(typed) == parse_color(meant)


@pytest.mark.parametrize("text", ["", "blurple", "#12345", "bad"])
def test_unknown_color_lists_the_names(text):
    with pytest.raises(SartorError, match="navy"):
        parse_color(text)


def test_light_and_shade_of_one_cloth_are_one_swatch():
    assert [(swatch.name, swatch.share) for swatch in swatches(SHADED_RED)] == [("red", 1)]


def test_main_color_is_the_largest_after_merging():
    found = [(swatch.name, round(swatch.share, 2)) for swatch in swatches(NAVY_AND_WHITE)]
    assert found == [("navy", 0.6), ("white", 0.4)]


def test_main_color_does_not_jump_where_a_second_color_starts_to_merge():
    found = [
        swatches(palette(("#404040", 0.7), (f"#{level:02x}4040", 0.3), ("#404040", 0)))
        for level in range(64, 110)
    ]
    assert {len(colors) for colors in found} == {1, 2}
    assert np.abs(np.diff([parse_color(colors[0].hex)[0] for colors in found])).max() < 0.005


@pytest.mark.parametrize(
    "names",
    [
        ("black", "grey"),
        ("black", "navy"),
        ("white", "grey"),
        ("blue", "light blue"),
        ("red", "burgundy"),
        ("red", "orange"),
    ],
)
def test_two_tone_garment_keeps_both_colors(names):
    found = swatches(palette((names[0], 0.65), (names[1], 0.35), (names[0], 0)))
    assert tuple(swatch.name for swatch in found) == names


def test_label_or_button_is_not_listed():
    found = swatches(palette(("black", 0.98), ("white", 0.02), ("red", 0)))
    assert [swatch.name for swatch in found] == ["black"]


@given(st.sampled_from(list(NAMED_COLORS)))
def test_recolored_garment_has_the_color_asked_for(name):
    (swatch,) = swatches(recolor(SHADED_RED, NAMED_COLORS[name]))
    assert swatch.name == name
    assert parse_color(swatch.hex) == pytest.approx(NAMED_COLORS[name], abs=0.005)


def test_recoloring_keeps_shading_shares_and_other_colors():
    recolored = recolor(NAVY_AND_WHITE, NAMED_COLORS["green"])
    assert [swatch.name for swatch in swatches(recolored)] == ["green", "white"]
    assert np.array_equal(recolored[0], NAVY_AND_WHITE[0])
    assert np.array_equal(recolored[:, 3], NAVY_AND_WHITE[:, 3])
    assert (recolored[1, :3] < recolored[2, :3]).all()
