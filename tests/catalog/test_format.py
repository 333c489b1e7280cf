"""A catalogue that an earlier release stored keeps opening."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

from sartor.catalog.database import FILE
from sartor.catalog.store import Catalog
from sartor.features import Recipe
from sartor.outfit import Part
from sartor.vision.photo import load_photo

STORED = Path(__file__).with_name("format_1")
RECIPE = Recipe("grey", "google/siglip-base-patch16-224", 128, version=1)


@pytest.fixture
def stored(tmp_path):
    shutil.copytree(STORED / "photos", tmp_path / "photos")
    with closing(sqlite3.connect(tmp_path / FILE)) as connection:
        connection.executescript((STORED / "catalog.sql").read_text(encoding="utf-8"))
    with Catalog(tmp_path) as catalog:
        yield catalog


def test_format_1_opens_with_its_corrections_and_saved_outfits(stored):
    shirt, jeans = stored.items()
    assert (shirt.id, shirt.part, shirt.category) == ("shirt", Part.OUTER, "blazer")
    assert (shirt.title, shirt.colors[0].name, shirt.group) == ("Sunday best", "navy", "oxford")
    assert shirt.attributes["price"] == "49.00 EUR"
    assert (jeans.part, jeans.available) == (Part.LOWER, False)
    assert stored.look("jeans").whole_frame
    assert stored.saved_outfits() == {
        "outfit-1": ("shirt", "jeans"),
        "outfit-2": ("jeans", "shirt"),
    }


def test_format_1_keeps_its_photos_and_features(stored, looks):
    rack = stored.rack(None, RECIPE)
    assert (rack.features.shapes.shape, looks) == ((2, 768), [])
    np.testing.assert_allclose(rack.features.palettes[..., 3].sum(axis=1), 1, atol=1e-5)
    for item in rack.items:
        assert load_photo(stored.photo_path(item)).pixels.shape == (64, 64, 3)


def test_format_1_takes_a_new_correction_and_keeps_the_earlier_ones(stored):
    shirt = stored.correct("shirt", available=False)
    assert (shirt.available, shirt.part, shirt.title) == (False, Part.OUTER, "Sunday best")
    assert shirt.colors[0].name == "navy"
    assert stored.correct("shirt", color="").colors[0].name == "white"
