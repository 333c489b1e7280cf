import csv
import io

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from sartor.catalog.record import Listing
from sartor.errors import SartorError
from sartor.outfit import Part

CLEAN = 'id,image,part,title\n007,a.jpg,upper,"Café shirt, white"\nb,sub/b.jpg,feet,Aurora\n'
SAVED = {
    "byte order mark": "\ufeff" + CLEAN,
    "windows": CLEAN.replace("\n", "\r\n").replace("sub/", "sub\\"),
    "old mac": CLEAN.replace("\n", "\r"),
    "no last newline": CLEAN.rstrip(),
    "semicolons": "id;image;part;title\n007;a.jpg;upper;Café shirt, white\nb;sub/b.jpg;feet;Aurora",
    "tabs": CLEAN.replace(",", "\t").replace("\t white", ", white"),
    "title above": "Spring, image list,,\n\nsep=,\n" + CLEAN,
    "letter case": CLEAN.replace("id,image", "ID, Image ").replace("upper", "Upper"),
    "spaces": CLEAN.replace("upper,", " upper , "),
    "empty rows and columns": CLEAN.replace("\n", ",,\n,,,,,\n\n"),
    "header twice": CLEAN.replace("\nb,", "\nid,image,part,title\nb,"),
    "row twice": CLEAN + "b,sub/b.jpg,feet,Aurora\n",
    "everyday words": CLEAN.replace("upper", "Tops").replace("feet", "shoes"),
    "pasted from a chat": f"```csv\n{CLEAN}```\n",
}


@pytest.mark.parametrize("name", SAVED)
def test_a_file_as_people_save_it_reads_like_a_clean_one(read, tmp_path, name):
    entries = read(SAVED[name])
    assert [
        (id, entry.photos, entry.listing.part, entry.listing.title) for id, entry in entries.items()
    ] == [
        ("007", (f"{tmp_path}/a.jpg",), Part.UPPER, "Café shirt, white"),
        ("b", (f"{tmp_path}/sub/b.jpg",), Part.FEET, "Aurora"),
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "It is empty"),
        ("id,photo\na,a.jpg\n", "no header row with `image`.*id,photo"),
        ("BMW dealers' list\nid,image\n", "holds no items"),
        ("id,image,ID\na,a.jpg,b\n", "two columns are named 'id'"),
        (CLEAN.encode("cp1252"), "line 2: this is not UTF-8"),
        (CLEAN.encode("utf-16"), "line 1: this is not UTF-8"),
        (b"PK\x03\x04\x14\x00\x06\x00\x08\x00\xa4\x9b", "not UTF-8"),
        (b"\x89PNG\r\n\x1a\n" + bytes(30), "is one photo"),
        (CLEAN.replace('"', ""), "line 2: 5 cells, but the header has 4"),
        ('image,title\na.jpg,"Big\nb.jpg,Small\n', "line 2: a quote is not closed"),
        ('image,title\na.jpg,"Big\nb.jpg,"Small\nc.jpg,C\n', "line 2: a quote is not closed"),
        (CLEAN.replace("feet", "legs"), "line 3: unknown part 'legs'"),
        ("image,available\na.jpg,maybe\n", "line 2: available is 'maybe'"),
        ("id,image\n1.23457E+12,a.jpg\n", "line 2.*a spreadsheet has rounded"),
        ("id,image\na,a.jpg\na,b.jpg\n", "line 3: 'a' is also listed.*line 2"),
    ],
)
def test_a_doubtful_file_is_refused_with_the_row_and_cause(read, content, message):
    with pytest.raises(SartorError, match=message):
        read(content)


def test_every_column_is_taken_or_kept(read):
    [entry] = read(
        "image,category,available,group,Gender,Brand Name\n"
        "https://shop.test/red%20boot.jpg?v=2,Ankle Boots,Sold out,g,Women's,Acme\n"
    ).values()
    attributes = {"gender": "female", "brand_name": "Acme", "image": entry.photos[0]}
    assert entry.ids == ("red boot",)
    assert entry.listing == Listing(Part.FEET, "Ankle Boots", None, False, "g", attributes)


def test_a_title_gives_the_part_and_an_absolute_path_is_not_shown(read):
    entry = read("image,title\n/home/me/a.jpg,Dress - cap sleeves\n")["a"]
    assert entry.listing == Listing(Part.FULL, "dress", "Dress - cap sleeves")


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.text('a é,;|\t"\n').map(lambda text: f"<{text}>"), st.sampled_from(",;\t|"))
def test_any_title_survives_any_separator(read, title, separator):
    file = io.StringIO()
    csv.writer(file, delimiter=separator).writerows([("image", "title"), ("a.jpg", title)])
    assert read(file.getvalue())["a"].listing.title == title
