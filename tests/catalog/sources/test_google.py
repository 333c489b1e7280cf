import pytest

from sartor.errors import SartorError

COLUMNS = """id item_group_id title color size availability price link image_link gender
google_product_category"""
ROWS = [
    ("1", "g", "Linen shirt", "Navy", "S", "out of stock", "10 SEK", "l1", "n", "Female", "212"),
    ("2", "g", "Linen shirt", "White", "S", "out_of_stock", "10 SEK", "l2", "w", "female", "212"),
    ("3", "", "Desk lamp", "", "", "in stock", "5.00 SEK", "l3", "x", "", "594"),
    ("4", "g", "Linen shirt", "navy", "M", "in_stock", "12.00 SEK", "l4", "n", "female", "212"),
]  # fmt: skip
PRODUCTS = [
    dict(zip(COLUMNS.split(), row, strict=True)) | {"image_link": f"https://shop.test/{row[8]}"}
    for row in ROWS
]


def as_text(products):
    header = "\t".join(products[0]).replace("image_link", "image link")
    return "\n".join([header, *("\t".join(product.values()) for product in products)]) + "\n"


def as_rss(products, more=""):
    items = "".join(
        "<item>" + "".join(f"<g:{tag}>{text}</g:{tag}>" for tag, text in product.items())
        + f"<g:shipping><g:price>1 SEK</g:price></g:shipping>{more}</item>"
        for product in products
    )  # fmt: skip
    return f'<rss xmlns:g="http://base.google.com/ns/1.0"><channel>{items}</channel></rss>'


@pytest.mark.parametrize("feed", [as_text, as_rss])
def test_sizes_merge_and_colorways_share_a_group(read, feed):
    entries = read(feed(PRODUCTS))
    navy, white = entries["g-navy"].listing, entries["g-white"].listing
    assert (list(entries), entries.passed_over) == (["g-navy", "g-white"], {"not clothing": 1})
    assert (navy.available, white.available) == (True, False)
    assert (navy.part, navy.category, navy.group, white.group) == ("upper", "shirt", "g", "g")
    shown = {"price": "12.00 SEK", "link": "l4", "gender": "female", "sizes": "M", "skus": "1, 4"}
    assert shown.items() <= navy.attributes.items()
    assert entries["g-navy"].photos == ("https://shop.test/n",)


def test_an_id_does_not_depend_on_the_sizes_listed(read):
    assert list(read(as_text(PRODUCTS[3:]))) == ["g-navy"]


def test_further_images_follow_the_first_and_files_are_ignored(read):
    urls = ("https://shop.test/w_1,h_2/b", "https://shop.test/c")
    more = "".join(f"<g:additional_image_link>{url}</g:additional_image_link>" for url in urls)
    feed = as_rss([PRODUCTS[0] | {"image_link": "/home/me/private.jpg"}], more)
    assert read(feed)["g-navy"].photos == urls


@pytest.mark.parametrize(
    ("feed", "message"),
    [
        (as_text(PRODUCTS)[:-30], "line 5: the file stops in the middle"),
        (as_rss(PRODUCTS)[:-30], "cut short"),
        ('<!DOCTYPE r [<!ENTITY a "aaaa">]><rss>&a;</rss>', "entities"),
        ("<html><body>Not found</body></html>", "holds no items"),
        (as_text([PRODUCTS[0] | {"availability": "soon"}]), "line 2: availability is 'soon'"),
        (as_rss([PRODUCTS[0], PRODUCTS[2] | {"id": ""}]), "item 2: `id` is blank"),
    ],
    ids=["cut text", "cut xml", "entities", "error page", "availability", "no id"],
)
def test_a_broken_feed_is_refused(read, feed, message):
    with pytest.raises(SartorError, match=message):
        read(feed)
