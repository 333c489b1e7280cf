import pytest

from sartor.catalog.sources.taxonomy import classify

CLOTHING = "Apparel & Accessories > Clothing"


@pytest.mark.parametrize(
    ("standard", "own", "title", "expected"),
    [
        ("2271", None, "Aurora", ("full", "dress")),
        ("2271.0", None, "Shirt with belt", ("full", "dress")),
        ("187", None, "Chelsea boots", ("feet", "boots")),
        (f"{CLOTHING} > Outerwear > Coats & Jackets", None, "Aurora", ("outer", None)),
        (f"{CLOTHING} > Underwear & Socks > Socks", None, None, ("accessory", "socks")),
        ("Luggage & Bags > Backpacks", None, None, ("accessory", "backpack")),
        ("166", "Women > Knitwear > New in", "Aurora", ("upper", "sweater")),
        ("Kläder och accessoarer", None, "Skjorta", (None, None)),
        (None, None, "Candle print shirt", ("upper", "shirt")),
        (None, None, "Skirt and top", (None, None)),
        (None, None, "Trench coat w/ belt", ("outer", "trench coat")),
        (None, None, "Dress w/belt and bag", ("full", "dress")),
        (None, None, "T-shirt Cap Sleeve", ("upper", "t-shirt")),
        (None, None, "Dress Tie Waist", ("full", "dress")),
        (None, None, "High top sneakers", ("feet", "trainers")),
        (None, None, "high tops", ("feet", "trainers")),
        (None, "Women > Swim & Beach > Dresses", "Aurora", ("full", "dress")),
        (None, "Women > Swim & Beach > Tops", "Aurora", None),
        ("594", None, "Dress form", None),
        ("Home & Garden > Decor", None, "Table skirt", None),
        (f"{CLOTHING} > Swimwear", None, "Tank top", None),
        (None, "Home > Candles", "Aurora", None),
        (None, "Accessories", "Key ring", None),
        (None, None, "Coat hanger", None),
    ],
)
def test_words_give_the_part_and_garment_or_rule_a_product_out(standard, own, title, expected):
    kind = classify(standard, own, title)
    assert (kind and (kind[0], kind[1] and kind[1].name)) == expected


def test_each_of_googles_ids_reads_as_its_path_does(data):
    lines = (data / "feeds/google-taxonomy-apparel.txt").read_text().splitlines()
    assert len(lines) > 200
    for id, path in (line.split(" - ", 1) for line in lines):
        assert classify(id, None, None) == classify(path, None, None), path
