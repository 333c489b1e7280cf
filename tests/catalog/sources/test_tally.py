import pytest

from sartor.catalog.sources.entry import Entry
from sartor.catalog.sources.formats import open_source
from sartor.errors import SartorError

URL = "https://shop.example/a.jpg"


def google(products):
    yield "id,item_group_id,color,size,google_product_category,image_link\n"
    for name, category, colors in products:
        for color in colors:
            yield f"{name}{color}S,{name},{color},S,{category},{URL}\n"
            yield f"{name}{color}M,{name},{color.upper()},M,,{URL}\n"


def shopify(products):
    yield "Handle,Title,Product Category,Option1 Name,Option1 Value,Option2 Name,Option2 Value,"
    yield "Image Src\n"
    for name, category, (first, *others) in products:
        yield f"{name},Thing,{category},Size,S,Colour,{first},{URL}\n"
        yield from (f"{name},,,,M,,{color},\n" for color in (first, *others))
        yield f"{name},,,,,,,{URL}\n"


def rss(products):
    header, *rows = (line.strip().split(",") for line in google(products))
    yield "<rss><channel>"
    for row in rows:
        cells = (f"<{name}>{cell}</{name}>" for name, cell in zip(header, row, strict=True))
        yield f"<item>{''.join(cells)}</item>"
    yield "</channel></rss>"


@pytest.fixture(autouse=True)
def room_for_three(monkeypatch):
    for module in ("database", "sources.tally"):
        monkeypatch.setattr(f"sartor.catalog.{module}.MAX_CATALOG_ITEMS", 3)


@pytest.mark.parametrize("form", [google, shopify, rss])
def test_sizes_images_and_other_goods_do_not_count_towards_the_limit(tmp_path, form):
    products = [("a", "212", ["red", "blue"]), ("b", "Electronics", ["red"]), ("c", "212", ["red"])]
    (tmp_path / "feed").write_text("".join(form(products)))
    assert sum(isinstance(each, Entry) for each in open_source(tmp_path / "feed").entries) == 3


@pytest.mark.parametrize("form", [google, shopify, rss])
def test_too_many_colorways_are_refused_before_the_rest_is_read(tmp_path, form):
    products = [(name, "212", ["red", "blue"]) for name in "abc"]
    (tmp_path / "feed").write_text("".join(form(products)) + '"<a broken end')
    with pytest.raises(SartorError, match="at most 3 items"):
        next(iter(open_source(tmp_path / "feed").entries))
