import json
import socket
from io import BytesIO

import httpx
import pytest
import skimage.data
from PIL import Image

import sartor
from sartor.api.demo import DEMO_OUTFIT, DEMO_PHOTOS
from sartor.catalog.sources.outfits import read_outfits
from sartor.web.failures import without_paths
from scripts.running import running_server

OUTFIT = list(DEMO_OUTFIT)


@pytest.mark.parametrize(
    ("verb", "body", "arguments"),
    [
        ("explain", {"items": OUTFIT}, [*OUTFIT, "--catalog"]),
        ("fix", {"items": OUTFIT, "pin": OUTFIT[:1]}, [*OUTFIT, "--pin", OUTFIT[0], "--catalog"]),
        ("complete", {"items": OUTFIT[:1], "n": 2}, [OUTFIT[0], "-n", 2, "--catalog"]),
        ("suggest", {"include": ["blue-jeans"], "n": 3}, ["--include", "blue-jeans", "-n", 3]),
    ],
)
def test_answers_are_the_command_lines_json(client, run, served_closet, verb, body, arguments):
    answer = client.post(f"/api/{verb}", json=body).json()
    assert answer
    assert answer == json.loads(run(verb, *arguments, served_closet, "--json")[1])


def test_uploads_are_explained_as_on_the_command_line_and_not_kept(client, run):
    paths = {"upper": DEMO_PHOTOS / "white-shirt.webp", "lower": DEMO_PHOTOS / "blue-jeans.webp"}
    size = len(client.get("/api/items").json())
    files = [("photos", (path.name, path.read_bytes())) for path in paths.values()]
    answer = client.post("/api/explain/photos", files=files, data={"parts": list(paths)})
    printed = run("explain", *(f"{part}={path}" for part, path in paths.items()), "--json")[1]
    assert answer.json() == json.loads(printed)
    assert len(client.get("/api/items").json()) == size


def test_a_batch_is_graded_in_order(client):
    outfits = [OUTFIT, OUTFIT[:2], OUTFIT[::-1]]
    answer = client.post("/api/grade", json={"outfits": outfits}).json()
    assert [[item["id"] for item in one["items"]] for one in answer] == outfits


def test_an_item_is_added_corrected_and_removed(client, new_photo):
    sent = {"files": {"photo": new_photo()}, "data": {"id": "tops/new one", "part": "upper"}}
    added = client.post("/api/items", **sent)
    assert added.status_code == 201
    assert client.post("/api/items", **sent).json() == added.json()
    address = "/api/items/tops/new one"
    client.patch(address, json={"part": "Outer", "color": "navy", "available": False})
    item = client.get(address).json()
    assert (item["part"], item["colors"][0]["name"], item["available"]) == ("outer", "navy", False)
    assert client.delete(address).status_code == 204
    assert client.get(address).status_code == 404
    assert client.get("/api/picture", params={"id": item["id"]}).status_code == 404


def test_items_come_in_pages_with_a_total(client):
    shoes = client.get("/api/items?part=feet").json()
    page = client.get("/api/items?part=feet&offset=1&limit=2")
    assert page.json() == shoes[1:3]
    assert page.headers["X-Total-Count"] == str(len(shoes))


@pytest.mark.parametrize(("view", "mode"), [("cutout", "RGBA"), ("photo", "RGB"), ("edges", "RGB")])
def test_each_view_of_an_item_is_a_picture(client, view, mode):
    answer = client.get("/api/picture", params={"id": "tan-tote", "view": view})
    assert Image.open(BytesIO(answer.content)).mode == mode


def test_saved_outfits_export_as_a_file_that_training_reads(client, tmp_path):
    name = client.post("/api/outfits", json={"items": OUTFIT}).json()["name"]
    (tmp_path / "outfits.csv").write_bytes(client.get("/api/outfits.csv").content)
    [row] = read_outfits(tmp_path / "outfits.csv")
    assert (row.name, row.items) == (name, DEMO_OUTFIT)
    client.delete(f"/api/outfits/{name}")
    assert client.get("/api/outfits").json() == []


@pytest.mark.parametrize(
    ("method", "path", "sent", "status", "code", "cause"),
    [
        ("POST", "/api/explain", {"json": {"items": ["a", "b"]}}, 404, "unknown_item", "'a'"),
        ("POST", "/api/explain", {"json": {"items": ["a"]}}, 422, "bad_request", "at least 2"),
        ("POST", "/api/suggest", {"json": {"count": 3}}, 422, "bad_request", "count"),
        ("POST", "/api/items", {"files": {"photo": ("a.jpg", b"a")}}, 422, "bad_photo", "a.jpg"),
        ("PATCH", "/api/items/tan-tote", {"json": {"color": "x"}}, 422, "cannot_do", "navy"),
        ("POST", "/api/suggest", {"content": "{}"}, 422, "bad_request", "Content-Type"),
        ("POST", "/demo", {}, 422, "cannot_do", "empty closet"),
        ("GET", "/api/explain", {}, 405, "method_not_allowed", "Not Allowed"),
        ("GET", "/static/nothing.js", {}, 404, "not_found", "Not Found"),
    ],
)
def test_every_error_has_one_shape(client, method, path, sent, status, code, cause):
    answer = client.request(method, path, **sent)
    error = answer.json()["error"]
    assert (answer.status_code, error["code"], list(error)) == (status, code, ["code", "message"])
    assert cause in error["message"]


@pytest.mark.parametrize(
    ("verb", "field"),
    [("explain", "items"), ("fix", "items"), ("complete", "items"), ("suggest", "include")],
)
def test_the_path_of_a_real_photo_is_only_an_unknown_id(client, verb, field):
    path = DEMO_PHOTOS / "blue-jeans.webp"
    for text in (str(path), f"lower={path}"):
        answer = client.post(f"/api/{verb}", json={field: ["white-shirt", text]})
        assert answer.json()["error"]["code"] == "unknown_item"


def test_a_file_name_is_only_a_label(client, new_photo):
    files = {"photo": ("../photos/shirt.webp", new_photo())}
    assert client.post("/api/items", files=files, data={"part": "upper"}).json()["id"] == "shirt"


def test_an_unreachable_hub_is_not_the_clients_fault(copy_closet, new_photo, tmp_path):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        empty = dict.fromkeys(("SARTOR_CACHE", "HF_HOME", "HF_HUB_CACHE"), str(tmp_path))
        hub = {"HF_ENDPOINT": f"http://127.0.0.1:{closed.getsockname()[1]}", "no_proxy": "*"}
        with running_server(copy_closet(), SARTOR_BACKBONES="", **empty, **hub) as server:
            files = {"photo": new_photo()}
            answer = httpx.post(f"{server.url}/api/items", files=files, timeout=60, trust_env=False)
    error = answer.json()["error"]
    assert (answer.status_code, error["code"]) == (503, "unavailable")
    assert "Cannot download" in error["message"]


def test_no_answer_names_a_folder_of_the_server(client, served_closet, new_photo):
    item = client.post("/api/items", files={"photo": new_photo()}, data={"part": "upper"}).json()
    with sartor.Catalog(served_closet) as catalog:
        catalog.photo_path(*catalog.get([item["id"]])).unlink()
    lost = client.get("/api/picture", params={"id": item["id"], "view": "edges"})
    assert (lost.status_code, lost.json()["error"]["code"]) == (503, "unavailable")
    for answer in (lost, *map(client.get, ["/api/items", "/closet", "/openapi.json"])):
        assert str(served_closet.parent) not in answer.text
        assert str(DEMO_PHOTOS.parent) not in answer.text


@pytest.mark.parametrize(
    ("message", "shown"),
    [
        ("The catalogue {folder}/catalog.sqlite is full.", "The catalogue [path] is full."),
        ("Cannot write '/var/cache/x.onnx'.", "Cannot write '[path]'."),
        (r"See C:\Users\me\model.", "See [path]."),
        ("No 'tops/a' at https://example.com/a.", "No 'tops/a' at https://example.com/a."),
    ],
)
def test_messages_lose_their_paths_and_nothing_else(tmp_path, message, shown):
    folder = tmp_path / "my closet"
    assert without_paths(message.format(folder=folder), folder) == shown


def test_a_photo_of_no_garment_is_told_from_a_bad_one(client, new_photo):
    cat = BytesIO()
    Image.fromarray(skimage.data.chelsea()).save(cat, "JPEG")
    for content, code in [(cat.getvalue(), "no_garment"), (b"text", "bad_photo")]:
        files = [("photos", ("shirt.webp", new_photo())), ("photos", ("cat.jpg", content))]
        error = client.post("/api/explain/photos", files=files).json()["error"]
        assert (error["code"], "cat.jpg" in error["message"]) == (code, True)
