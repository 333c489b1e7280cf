import socket

import httpx
import pytest

import sartor
from sartor.api.demo import DEMO_OUTFIT
from scripts.running import running_server

TOKEN = "a-token-for-the-tests"
OUTFIT = {"items": DEMO_OUTFIT}


@pytest.mark.parametrize(
    ("host", "status"),
    [
        ("localhost:8000", 200),
        ("[::1]:8000", 200),
        ("shop.example", 403),
        ("localhost.shop.example", 403),
        ("127.0.0.1.shop.example:8000", 403),
        ("[", 403),
    ],
)
def test_only_loopback_names_are_answered(client, host, status):
    assert client.get("/api/items", headers={"Host": host}).status_code == status


@pytest.mark.parametrize(
    "headers",
    [
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
        {"Origin": "http://shop.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
    ],
)
def test_another_site_cannot_write(client, headers):
    answer = client.post("/api/outfits", json=OUTFIT, headers=headers)
    assert answer.json()["error"]["code"] == "cross_site"
    assert client.get("/api/outfits").json() == []


def test_the_servers_own_page_can_write(client, server):
    assert client.post("/api/outfits", json=OUTFIT, headers={"Origin": server.url}).is_success


@pytest.mark.parametrize("path", ["/", "/docs", "/api/items", "/nowhere"])
def test_every_answer_carries_a_strict_policy(client, path):
    policy = client.get(path).headers["Content-Security-Policy"]
    assert "default-src 'none'" in policy
    assert "unsafe" not in policy


@pytest.fixture
def addresses(monkeypatch):
    """The addresses that the server asks to listen on. None of them is opened."""
    asked = []

    def refuse(address, **_):
        asked.append(address[0])
        raise OSError("address in use")

    monkeypatch.setattr(socket, "create_server", refuse)
    monkeypatch.delenv("SARTOR_TOKEN", raising=False)
    return asked


@pytest.mark.parametrize(
    ("options", "listens_on", "message"),
    [
        ([], ["127.0.0.1"], "Choose another with --port"),
        (["--host", "0.0.0.0"], [], "needs a token"),
        (["--host", "::"], [], "needs a token"),
        (["--host", ""], [], "needs a token"),
        (["--host", "0.0.0.0", "--token", "short"], [], "16 or more"),
        (["--host", "0.0.0.0", "--token", TOKEN], ["0.0.0.0"], "Cannot listen"),
    ],
)
def test_leaving_loopback_needs_a_token(run, drawn_closet, addresses, options, listens_on, message):
    status, _, said = run("serve", drawn_closet, *options)
    assert (status, addresses) == (2, listens_on)
    assert message in said


def test_an_empty_token_is_not_a_token(drawn_closet, addresses):
    with pytest.raises(sartor.SartorError, match="16 or more"):
        sartor.serve(drawn_closet, host="0.0.0.0", token="")


def test_with_a_token_only_its_holders_are_served(drawn_closet):
    with (
        running_server(drawn_closet, SARTOR_TOKEN=TOKEN) as server,
        httpx.Client(base_url=server.url, timeout=60, trust_env=False) as client,
    ):
        for path in ("/", "/api/items", "/api/picture?id=tan-tote", "/openapi.json"):
            assert client.get(path).status_code == 401
        for wrong in (f"Bearer {TOKEN}x", "Bearer", "Basic a", b"Bearer \xe9"):
            assert client.get("/api/items", headers={"Authorization": wrong}).status_code == 401
        bearer = {"Authorization": f"Bearer {TOKEN}", "Host": "shop.example"}
        assert client.get("/openapi.json", headers=bearer).json()["security"] == [{"token": []}]
        assert client.get("/", auth=("anyone", TOKEN)).is_success
        assert client.get("/health").json() == {"status": "ok"}
