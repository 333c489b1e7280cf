"""A shop's feed from day to day, with its photos on a loopback server."""

from threading import Barrier

import pytest
import skimage.data
from PIL import Image

from sartor.api.cataloging import edit, index, items
from sartor.catalog.store import Catalog
from sartor.errors import SartorError
from sartor.outfit import Part

COLUMNS = ("id", "title", "image_link", "additional_image_link", "availability", "price")


class Shop:
    def __init__(self, folder, server, draw):
        self.folder, self.server, self.draw = folder, server, draw
        self.catalog = folder / "catalog"

    def photo(self, name, garment="white-shirt", take=0):
        path = self.draw(self.folder / "photo.png", garment, take)
        self.server.routes[f"/{name}"] = path.read_bytes()
        return self.server.url(f"/{name}")

    def scene(self, name):
        """One of scikit-image's photos: `astronaut` is a person, and `chelsea` a cat."""
        Image.fromarray(getattr(skimage.data, name)()).save(self.folder / "scene.jpg")
        self.server.routes[f"/{name}"] = (self.folder / "scene.jpg").read_bytes()
        return self.server.url(f"/{name}")

    def row(self, id, **cells):
        return {"id": id, "title": "Shirt", "image_link": self.photo(id), "price": "9 EUR"} | cells

    def index(self, rows, name="feed.tsv", **options):
        lines = [COLUMNS, *([row.get(column, "") for column in COLUMNS] for row in rows)]
        (self.folder / name).write_text("".join("\t".join(line) + "\n" for line in lines))
        self.server.hits.clear()
        return index(self.folder / name, self.catalog, **{"allow_private": True} | options)

    def on_sale(self):
        return [item.id for item in items(self.catalog) if item.available]


@pytest.fixture
def shop(tmp_path, server, draw):
    return Shop(tmp_path, server, draw)


def test_private_addresses_are_refused_by_default(shop):
    summary = shop.index([shop.row("a")], allow_private=False)
    assert "--allow-private" in summary.skipped[0].reason
    assert not shop.server.hits


def test_a_re_index_downloads_only_new_photos(shop):
    a, b, c = map(shop.row, "abc")
    shop.index([a, b, c])
    a |= {"price": "5 EUR"}
    b |= {"image_link": shop.photo("b2", "cream-sweater")}
    summary = shop.index([a, b, c])
    assert (summary.updated, summary.unchanged, list(shop.server.hits)) == (2, 1, ["/b2"])
    first, second, _ = (item.to_dict() for item in items(shop.catalog))
    assert (first["price"], second["image"]) == ("5 EUR", b["image_link"])


def test_an_item_that_leaves_and_returns_keeps_its_corrections(shop):
    a, b = map(shop.row, "ab")
    shop.index([a, b])
    edit(shop.catalog, "b", color="navy")
    assert shop.index([a]).left == 1
    assert shop.on_sale() == ["a"]
    shop.index([a, b])
    assert (shop.on_sale(), shop.server.hits) == (["a", "b"], {})
    assert items(shop.catalog)[1].colors[0].name == "navy"


def test_an_empty_or_much_shorter_feed_retires_nothing(shop):
    rows = list(map(shop.row, "abcdefgh"))
    shop.index(rows)
    with pytest.raises(SartorError, match="no items"):
        shop.index([])
    with pytest.warns(UserWarning, match="lacks 6 of the 8"):
        shop.index(rows[:2])
    assert len(shop.on_sale()) == 8
    shop.index(rows[:2], allow_shrink=True)
    assert shop.on_sale() == ["a", "b"]


def test_a_renamed_export_continues_its_feed_but_another_shop_does_not(shop):
    a, b, c = map(shop.row, "abc")
    shop.index([a, b, c])
    summary = shop.index([a, b], name="feed (1).tsv")
    assert (summary.unchanged, summary.left, shop.server.hits) == (2, 1, {})
    theirs = {"title": "Blazer", "image_link": shop.photo("theirs", "navy-blazer")}
    shop.index([a | theirs], name="other.tsv")
    assert shop.on_sale() == ["a", "b", "a-2"]


def test_an_item_sells_out_even_if_its_new_photo_cannot_be_fetched(shop):
    shop.index([shop.row("a")])
    row = shop.row("a", availability="out_of_stock", image_link=shop.server.url("/gone"))
    assert "404" in shop.index([row]).skipped[0].reason
    assert shop.on_sale() == []


def test_marking_an_item_available_does_not_hide_its_next_sell_out(shop):
    sold_out = shop.row("a", availability="out of stock")
    shop.index([sold_out])
    edit(shop.catalog, "a", available=True)
    shop.index([sold_out | {"price": "1 EUR"}])
    assert shop.on_sale() == ["a"]
    shop.index([shop.row("a")])
    shop.index([sold_out])
    assert shop.on_sale() == []


def test_a_photo_of_the_product_alone_is_preferred(shop):
    others = [shop.scene("chelsea"), shop.photo("shoes", "brown-boots")]
    urls = ",".join([*others, shop.photo("flat"), shop.photo("back")])
    shop.index([shop.row("a", image_link=shop.scene("astronaut"), additional_image_link=urls)])
    [item] = items(shop.catalog)
    assert (item.attributes["image"], item.flags) == (shop.server.url("/flat"), ())
    assert "/back" not in shop.server.hits


def test_a_person_is_cropped_to_the_part_and_follows_its_correction(shop):
    summary = shop.index([shop.row("a", image_link=shop.scene("astronaut"))])
    assert summary.flags["cropped_to_part"] == 1
    catalog = Catalog(shop.catalog)
    assert catalog.look("a").crop_to is Part.UPPER
    catalog.correct("a", whole_frame=True)
    catalog.correct("a", part=Part.LOWER, whole_frame=False)
    assert catalog.look("a").crop_to is Part.LOWER


def test_what_only_the_photo_shows_to_be_no_garment_is_fetched_once(shop):
    rows = [shop.row("a"), shop.row("v", title="Aurora", image_link=shop.scene("chelsea"))]
    assert shop.index(rows).passed_over == {"not clothing": 1}
    assert shop.index(rows).passed_over == {"not clothing": 1}
    assert not shop.server.hits


def test_photos_download_at_the_same_time(shop):
    rows, together = list(map(shop.row, "abcd")), Barrier(4, timeout=5)
    content = shop.server.routes["/a"]

    def answer_together(handler):
        together.wait()
        handler.answer(200, content)

    shop.server.routes = dict.fromkeys(shop.server.routes, answer_together)
    assert shop.index(rows).added == 4


def test_a_renamed_export_with_new_image_urls_continues_its_feed(shop):
    a, b, c = map(shop.row, "abc")
    shop.index([a, b, c])
    a |= {"image_link": shop.photo("a?v=2")}
    b |= {"image_link": shop.photo("b?v=2", take=1)}
    assert shop.index([a, b], name="tuesday.tsv").total == 3
    assert shop.on_sale() == ["a", "b"]


def test_a_feed_cut_inside_its_last_column_changes_nothing(shop):
    shop.index(list(map(shop.row, "abc")))
    feed, before = shop.folder / "feed.tsv", items(shop.catalog)
    lines = feed.read_text().splitlines()
    feed.write_text("\n".join(lines))
    assert index(feed, shop.catalog).unchanged == 3
    feed.write_text("\n".join(lines[:3])[:-2])
    with pytest.raises(SartorError, match="cut short"):
        index(feed, shop.catalog)
    assert items(shop.catalog) == before
    assert index(feed, shop.catalog, allow_shrink=True).left == 1
