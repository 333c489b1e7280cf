import pytest

from sartor.garments import GARMENTS, find_garment


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Shirt dress with belt", "dress"),
        ("T-Shirt", "t-shirt"),
        ("Ankle Boots", "boots"),
        ("Belt bag", "bag"),
        ("Dresses", "dress"),
        ("Puffer coat", "puffer jacket"),
        ("Sweater Vest", "sweater"),
    ],
)
def test_the_head_noun_names_the_garment(text, name):
    assert find_garment(text).name == name


@pytest.mark.parametrize("text", [None, "", "Gift card", "Laptop"])
def test_other_words_name_no_garment(text):
    assert find_garment(text) is None


def test_no_word_stands_for_two_garments():
    words = [word for garment in GARMENTS for word in (garment.name, *garment.synonyms)]
    assert len(words) == len(set(words))
