import pytest

CLASSIC = (
    "Handle,Title,Type,Tags,Status,Option1 Name,Option1 Value,Option2 Name,Option2 Value,"
    "Variant Price,Variant Inventory Tracker,Variant Inventory Qty,Variant Inventory Policy,"
    "Image Src,Image Position,Variant Image"
)
NEWER = (
    "URL handle,Title,Type,Tags,Status,Option1 name,Option1 value,Option2 name,Option2 value,"
    "Price,Inventory tracker,Inventory quantity,Continue selling when out of stock,"
    "Product image URL,Image position,Variant image URL"
)
ROWS = """
tee,Box tee,Tops,"new, Women",active,Size,S,Colour,Red,20,shopify,0,deny,@red,1,@red
tee,,,,,,M,,Red,22,shopify,3,deny,@navy,2,@red
tee,,,,,,S,,Navy,20,shopify,0,DENY,@back,3,@navy
tee,,,,,,S,,Green,20,shopify,0,CONTINUE,,,
boot,Chelsea,Boots,men,active,Title,Default Title,,,90,,0,deny,@side,2,
tee,,,,,,,,,,,,,@tee_navy_flat,4,
boot,,,,,,,,,,,,,@front,1,
coat,Wool coat,,,draft,Title,Default Title,,,90,,,deny,@coat,1,
card,Gift card,,,active,Title,Default Title,,,50,,,deny,@card,1,
""".replace("@", "https://shop.test/")


@pytest.mark.parametrize("header", [CLASSIC, NEWER], ids=["classic", "newer"])
def test_both_dialects_give_one_item_a_colorway(read, header):
    entries = read(header + ROWS)
    found = {
        id: (entry.listing.available, [url.rpartition("/")[2] for url in entry.photos])
        for id, entry in entries.items()
    }
    assert found == {
        "tee-red": (True, ["red"]),
        "tee-navy": (False, ["navy", "tee_navy_flat"]),
        "tee-green": (True, []),
        "boot": (True, ["front", "side"]),
        "coat": (False, ["coat"]),
    }
    red = entries["tee-red"].listing
    assert (red.title, red.category, red.group) == ("Box tee", "t-shirt", "tee")
    shown = {"price": "22", "gender": "female", "link": "/products/tee", "color": "Red"}
    assert shown.items() <= red.attributes.items()
    assert entries.passed_over == {"not clothing": 1}


def test_shopifys_own_sample_is_read(read, data):
    entries = read(data / "feeds/shopify-apparel.csv")
    assert len(entries) == 20
    assert entries["classic-varsity-top"].listing.attributes["sizes"] == "Small, Medium, Large"
    parts = {id: entry.listing.part for id, entry in entries.items()}
    assert (parts["black-leather-bag"], parts["striped-skirt-and-top"]) == ("accessory", None)
    assert {entry.listing.attributes["gender"] for entry in entries.values()} == {"male", "female"}
