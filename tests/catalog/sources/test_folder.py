import os

import pytest


@pytest.mark.parametrize(
    ("folder", "part", "category"),
    [
        ("upper", "upper", None),
        ("Accessories", "accessory", None),
        ("Shoes/summer", "feet", None),
        ("tops/cardigans", "upper", "cardigan"),
        ("summer_dresses", "full", "dress"),
        ("Coats & jackets", "outer", None),
        ("shirts and trousers", None, None),
        ("2026", None, None),
        ("T-Shirts", "upper", "t-shirt"),
        ("01 Dress", "full", "dress"),
        ("Tops (summer)", "upper", None),
        ("high tops", "feet", "trainers"),
        ("Dress code", None, None),
        ("Top picks", None, None),
        ("Cape Town", None, None),
        ("Gym bag", None, None),
        ("Goes with jeans", None, None),
    ],
)
def test_a_folders_name_gives_the_part_or_category(read, write, tmp_path, folder, part, category):
    write(b"", f"closet/{folder}/a.jpg")
    listing = read(tmp_path / "closet")["a"].listing
    assert (listing.part, listing.category) == (part, category)


def test_litter_is_passed_over_and_a_photo_is_found_by_content(read, write, tmp_path, draw):
    for name in ("._a.jpg", ".DS_Store", "Thumbs.db", "clip.mov", ".trash/b.jpg", "__MACOSX/c.jpg"):
        write(b"litter", f"closet/{name}")
    draw(tmp_path / "closet/export.dat")
    entries = read(tmp_path / "closet")
    assert (list(entries), entries.passed_over) == (["export"], {"not photos": 1})


def test_a_link_back_to_the_top_is_not_followed_round(read, write, tmp_path):
    write(b"", "closet/a.jpg")
    (tmp_path / "closet/again").symlink_to(tmp_path / "closet")
    assert [entry.key for entry in read(tmp_path / "closet").values()] == ["a.jpg"]


def test_odd_file_names_give_ids_that_can_be_typed(read, write, tmp_path):
    write(b"", "closet/cafe\u0301.jpg")
    write(b"", os.fsdecode(b"closet/old\xe9.jpg"))
    assert list(read(tmp_path / "closet")) == ["caf\u00e9", "old\\xe9"]


def test_what_inspect_writes_is_passed_over(read, tmp_path, draw, run):
    photo = draw(tmp_path / "closet/shirt.png")
    run("inspect", f"upper={photo}", "--out", tmp_path / "closet/seen")
    entries = read(tmp_path / "closet")
    assert (list(entries), entries.passed_over) == (["shirt"], {"written by sartor inspect": 3})
