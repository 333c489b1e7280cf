import csv
import io
import json

import numpy as np
import pytest
from PIL import Image, ImageOps
from skimage import data as pictures

from sartor.api.demo import DEMO_PHOTOS
from sartor.errors import PhotoError
from sartor.garments import GARMENTS
from sartor.outfit import Flag, Part
from sartor.vision.photo import load_photo
from sartor.vision.recipes import edges_recipe
from sartor.vision.recognition import Recognition, Recognizer
from sartor.vision.sight import find_item, item_picture, make_item, see, see_many
from scripts.photos import closet_photos


def drawn(name):
    return load_photo(DEMO_PHOTOS / f"{name}.webp")


@pytest.fixture(scope="module")
def blazer():
    return see(drawn("navy-blazer"))


@pytest.fixture(scope="module")
def cat():
    return see(load_photo(pictures.chelsea(), name="cat.png"))


def test_every_drawn_item_gets_its_part():
    with (DEMO_PHOTOS / "items.csv").open() as file:
        parts = {DEMO_PHOTOS / row["image"]: row["part"] for row in csv.DictReader(file)}
    assert [make_item(sight, id="x").part for sight in see_many(parts)] == list(parts.values())


@pytest.mark.parametrize(
    ("name", "category", "traits"),
    [
        ("cream-sweater", "sweater", ("knitted",)),
        ("burgundy-skirt", "skirt", ("pleated",)),
        ("navy-blazer", "blazer", ("tailored",)),
        ("white-trainers", "trainers", ()),
        ("straw-hat", "hat", ()),
    ],
)
def test_an_item_is_put_into_words(name, category, traits):
    item = make_item(see(drawn(name)), id=name)
    assert (item.category, item.traits, item.flags) == (category, traits, ())


def test_phone_photos_get_their_parts(data):
    photos = closet_photos("train")[::25]
    items = [make_item(sight, id="x") for sight in see_many(photo.path for photo in photos)]
    assert np.mean([item.part == x.part for item, x in zip(items, photos, strict=True)]) > 0.9


@pytest.mark.parametrize("kind", ["PNG", "WEBP", "AVIF", "TIFF", "GIF", "turned JPEG"])
def test_the_file_format_does_not_change_the_part(kind):
    image = ImageOps.expand(Image.fromarray(drawn("blue-jeans").pixels), 20, "white")
    exif, file = Image.Exif(), io.BytesIO()
    if kind == "turned JPEG":
        image, exif[0x0112] = image.transpose(Image.Transpose.ROTATE_90), 6
    image.save(file, kind.split()[-1], exif=exif)
    assert see(load_photo(file.getvalue())).recognition.part == Part.LOWER


def test_a_stated_part_wins_and_limits_the_category(blazer):
    item = make_item(blazer, id="x", part=Part.UPPER)
    assert (item.part, item.confidence) == (Part.UPPER, None)
    assert item.category in [garment.name for garment in GARMENTS if garment.part == Part.UPPER]


def test_a_stated_category_gives_the_part_unless_it_is_strange(blazer):
    assert make_item(blazer, id="x", category="Cardigans").part == Part.UPPER
    strange = make_item(blazer, id="x", category="New in")
    assert (strange.part, strange.category) == (Part.OUTER, "New in")


def test_a_photo_of_no_garment_is_refused_by_name(cat):
    with pytest.raises(PhotoError, match=r"No garment .* cat\.png"):
        make_item(cat, id="cat")


def test_stating_the_part_overrides_a_refusal_without_inventing_words(cat):
    item = make_item(cat, id="cat", part=Part.ACCESSORY)
    assert (item.part, item.category, item.traits) == (Part.ACCESSORY, None, ())


def test_a_person_is_flagged_and_cropping_takes_the_flags_place():
    photo = load_photo(pictures.astronaut())
    assert Flag.PERSON in make_item(see(photo), id="x").flags
    cropped = see(photo, crop_to=Part.UPPER).flags
    assert Flag.CROPPED_TO_PART in cropped
    assert Flag.PERSON not in cropped


def test_cropping_keeps_that_parts_band_of_the_figure():
    figure = np.zeros((200, 80, 4), np.uint8)
    figure[:100, 20:60], figure[100:, 20:60] = (200, 0, 0, 255), (0, 0, 200, 255)
    names = {
        part: make_item(see(load_photo(figure), crop_to=part), id="x", part=part).colors[0].name
        for part in (Part.UPPER, Part.LOWER)
    }
    assert "red" in names[Part.UPPER]
    assert "blue" in names[Part.LOWER]


def test_the_whole_frame_can_stand_for_the_item():
    photo = drawn("black-dress")
    assert find_item(photo, whole_frame=True).mask.all()
    assert not find_item(photo).mask.all()


def test_an_items_picture_holds_nothing_of_its_backdrop():
    pixels = np.asarray(item_picture(load_photo(drawn("black-dress").pixels)))
    hidden = pixels[pixels[..., 3] == 0]
    assert len(hidden)
    assert not hidden.any()


def test_another_recipe_recognises_only_when_asked(blazer):
    photo = drawn("navy-blazer")
    assert see(photo, edges_recipe(), recognize=False).recognition is None
    assert see(photo, edges_recipe(), recognize=True).recognition == blazer.recognition


def test_a_photos_features_do_not_depend_on_its_company(blazer, monkeypatch):
    monkeypatch.setenv("SARTOR_THREADS", "3")
    path = DEMO_PHOTOS / "navy-blazer.webp"
    first, _, broken, last = see_many([path, pictures.coffee(), b"not a photo", path])
    assert isinstance(broken, PhotoError)
    for sight in (first, last):
        np.testing.assert_array_equal(sight.shape, blazer.shape)
        np.testing.assert_array_equal(sight.palette, blazer.palette)


def test_a_recognition_survives_json(blazer):
    text = json.dumps(blazer.recognition.to_dict())
    assert Recognition.from_dict(json.loads(text)) == blazer.recognition


def test_the_shipped_recognizer_knows_todays_categories():
    recognizer = Recognizer.shipped()
    known = zip(recognizer.categories, recognizer.category_parts, strict=True)
    assert list(known) == [(garment.name, garment.part.code) for garment in GARMENTS]
