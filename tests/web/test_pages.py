import re
import sys
from urllib.parse import parse_qs, urlsplit

import pytest
from fastapi.testclient import TestClient
from PIL import Image
from playwright.sync_api import expect
from skimage.data import chelsea

import sartor
from sartor.api.demo import DEMO_OUTFIT, DEMO_PHOTOS
from sartor.web.app import create_app
from sartor.web.rendering import board_query
from scripts.running import running_chromium, running_server

PATIENCE = 60_000
BOARD = f"/?{board_query(DEMO_OUTFIT)}"


@pytest.fixture(scope="module")
def browser():
    expect.set_options(timeout=PATIENCE)
    with running_chromium() as browser:
        yield browser


@pytest.fixture
def page(browser, server, client):
    """A page that must raise no error, break no policy and load nothing from elsewhere."""
    faults = []
    with browser.new_context(base_url=server.url, reduced_motion="reduce") as context:
        context.set_default_timeout(PATIENCE)
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda line: "Security Policy" in line.text and faults.append(line.text))
        page.on("request", lambda sent: "127.0.0.1" in sent.url or faults.append(sent.url))
        yield page
    assert faults == []


@pytest.fixture
def own_closet(tmp_path):
    """A server started without a catalogue, as by a new user."""
    if sys.platform != "linux":
        pytest.skip("XDG_DATA_HOME may not move the user's real closet out of the way")
    with running_server(XDG_DATA_HOME=str(tmp_path)) as server:
        yield server.url


def worn(page):
    return parse_qs(urlsplit(page.url).query).get("item", [])


def tab_to(page, target):
    for _ in range(80):
        page.keyboard.press("Tab")
        if target.evaluate("element => element === document.activeElement"):
            return
    pytest.fail(f"Tab never reaches {target}")


def test_an_empty_closet_offers_the_demo_which_can_be_removed(page, own_closet):
    page.goto(own_closet)
    page.get_by_role("button", name="Try the demo closet").click()
    expect(page.locator(".influences li")).to_have_count(len(DEMO_OUTFIT))
    page.get_by_role("link", name="Closet").click()
    page.wait_for_load_state()
    page.get_by_role("button", name="Remove the demo items").click()
    expect(page.get_by_role("button", name="Try the demo closet")).to_be_visible()


def test_the_journey_from_upload_to_an_applied_fix(page, copy_closet, tmp_path):
    folder, names = copy_closet(), ["white-shirt", "burgundy-skirt", "orange-sandals"]
    with sartor.Catalog(folder) as catalog:
        worst = sartor.complete(names, catalog=catalog, part="accessory", n=100)[-1].items[-1]
        catalog.remove(names)
    (tmp_path / "notes.jpg").write_text("not a photo")
    with running_server(folder) as server:
        page.goto(f"{server.url}/closet")
        with page.expect_file_chooser() as chooser:
            page.get_by_role("button", name="Add photos").click()
        chooser.value.set_files(
            [tmp_path / "notes.jpg", *(DEMO_PHOTOS / f"{n}.webp" for n in names)]
        )
        expect(page.locator("#uploads")).to_contain_text("Added 3 of 4 photos.")
        expect(page.locator("#uploads li")).to_contain_text("notes.jpg")

        page.get_by_role("link", name="Board").click()
        page.wait_for_load_state()
        for name in [*names, worst.id]:
            page.locator(f"#item-{name}").click()
        expect(page.locator(".influences .bar")).to_have_count(8)
        expect(page.locator(".tag.weakest")).to_be_visible()
        before = worn(page), int(page.locator(".score strong").inner_text())

        fix = page.locator("#ideas[aria-busy=false] #fixes .look").first
        promised = fix.locator("strong").inner_text()
        fix.click()
        expect(page.locator(".score strong")).to_have_text(promised)
        assert worn(page) != before[0]
        assert int(promised) > before[1]

        page.get_by_role("button", name="Save outfit").click()
        expect(page.locator("#toast")).to_contain_text("Saved")
        page.go_back()
        expect(page.locator(".score strong")).to_have_text(str(before[1]))
        page.get_by_role("link", name="Outfits").click()
        page.wait_for_load_state()
        expect(page.locator("#saved strong")).to_have_text(promised)


def test_a_dropped_photo_is_corrected_filtered_and_removed(page, client, new_photo):
    page.goto("/closet")
    page.evaluate(
        """bytes => {
            const dataTransfer = new DataTransfer();
            dataTransfer.items.add(new File([new Uint8Array(bytes)], "mine.webp"));
            document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true}));
        }""",
        list(new_photo()),
    )
    tile, dialog = page.locator("#item-mine"), page.get_by_role("dialog")
    cutout = tile.locator("img").get_attribute("src")
    tile.click()
    expect(dialog.get_by_alt_text("Edge image")).to_be_visible()
    dialog.get_by_label("Main colour").select_option("teal")
    dialog.get_by_label("Undo the cut-out").check()
    dialog.get_by_role("button", name="Save").click()
    expect(tile.locator("img")).not_to_have_attribute("src", cutout)

    page.get_by_role("search").get_by_label("Colour").select_option("teal")
    expect(page.locator(".garment")).to_have_count(1)
    page.on("dialog", lambda question: question.accept())
    tile.click()
    dialog.get_by_role("button", name="Remove").click()
    expect(page.get_by_text("Nothing matches")).to_be_visible()
    assert client.get("/api/items/mine").status_code == 404


def test_a_photo_of_no_garment_is_added_once_its_part_is_stated(page, tmp_path):
    Image.fromarray(chelsea()).save(tmp_path / "cat.png")
    page.goto("/closet")
    page.set_input_files("#photos", tmp_path / "cat.png")
    expect(page.locator("#uploads li")).to_contain_text("No garment was recognised in cat.png")
    page.get_by_label("Add it anyway as").select_option("accessory")
    expect(page.locator("#item-cat")).to_contain_text("Accessories")


def test_the_board_works_by_keyboard(page):
    page.goto("/")
    for name in ("orange-sandals", "burgundy-skirt"):
        tab_to(page, pick := page.locator(f"#item-{name}"))
        page.keyboard.press("Space")
        expect(pick).to_have_attribute("aria-pressed", "true")
    expect(page.locator("#spoken")).to_contain_text("/ 100")
    expect(pick).to_be_focused()

    tab_to(page, details := page.locator("#details-orange-sandals"))
    page.keyboard.press("Enter")
    expect(page.get_by_role("dialog")).to_be_visible()
    page.keyboard.press("Escape")
    expect(details).to_be_focused()

    tab_to(page, page.locator("#ideas[aria-busy=false] #completions .look").first)
    page.keyboard.press("Enter")
    expect(page.locator(".influences li")).to_have_count(3)


def test_titles_ids_and_file_names_stay_text(page, client, new_photo):
    text = """<b class="loud">'Tom' & "Jo"? #1 100%"""
    stated = {"id": text, "title": text, "category": text, "part": "upper"}
    client.post("/api/items", files={"photo": new_photo()}, data=stated)
    page.goto("/closet")
    bad_file = {"name": "<b class=loud>.jpg", "mimeType": "image/jpeg", "buffer": b"no photo"}
    page.set_input_files("#photos", bad_file)
    expect(page.locator("#uploads li")).to_contain_text(bad_file["name"])
    page.get_by_text(text).click()
    expect(page.get_by_label("Title")).to_have_value(text)
    assert page.locator(".loud").count() == 0

    page.goto(f"/?{board_query([text, 'white-shirt'])}")
    page.get_by_role("button", name="Save outfit").click()
    expect(page.locator("#toast")).to_contain_text("Saved")
    expect(page.locator("#completions")).to_be_visible()
    assert page.locator(".loud").count() == 0
    assert client.get("/api/outfits").json()[0]["items"] == [text, "white-shirt"]


def test_nothing_spills_over_a_phones_width(page):
    page.set_viewport_size({"width": 340, "height": 700})
    page.emulate_media(color_scheme="dark")
    for path in (BOARD, "/closet", "/outfits"):
        page.goto(path)
        expect(page.locator("[aria-busy=true]")).to_have_count(0)
        assert page.evaluate("document.documentElement.scrollWidth") == 340


def test_the_api_docs_work_offline(page):
    page.goto("/docs")
    page.get_by_text("Add Item").click()
    page.get_by_role("button", name="Try it out").click()
    page.set_input_files("input[type=file]", DEMO_PHOTOS / "tan-tote.webp")
    page.get_by_role("button", name="Execute").click()
    assert re.search(
        '"id": "tan-tote",\\s+"part": "accessory"',
        page.locator(".live-responses-table").inner_text(),
    )


def test_a_large_closet_comes_in_pages(drawn_closet, monkeypatch):
    monkeypatch.setattr("sartor.web.pages._ITEMS_A_PAGE", 10)
    with sartor.Catalog(drawn_closet) as catalog:
        site = TestClient(create_app(catalog, sartor.load_model()), "http://localhost")
        pages = [site.get(f"/closet?page={number}").text for number in (1, 2, 99)]
        shown = [re.findall('data-details="(.*?)"', html) for html in pages]
        assert [len(ids) for ids in shown] == [10, 10, 2]
        assert {id for ids in shown for id in ids} == {item.id for item in catalog.items()}


def test_the_board_points_out_a_second_pair_of_shoes(client):
    assert "not usually worn together" not in client.get(BOARD).text
    assert "not usually worn together" in client.get(f"{BOARD}&item=brown-boots").text


def test_a_bookmarked_board_opens_without_its_removed_items(client):
    assert client.get(f"{BOARD}&item=gone").text == client.get(BOARD).text
