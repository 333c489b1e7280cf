import asyncio
import json
from contextlib import ExitStack, closing
from http.client import HTTPConnection
from threading import Event

import httpx
import pytest

import sartor
from sartor.web.app import create_app
from sartor.web.failures import Refusal
from sartor.web.limits import JSON_BYTES, UPLOAD_BYTES, UPLOADS_AT_ONCE, Lane

FORM = "multipart/form-data; boundary=edge"


def begin(server, path, headers):
    """Send a request's headers, and leave its body unfinished."""
    connection = HTTPConnection(server.url.removeprefix("http://"), timeout=20)
    connection.putrequest("POST", path)
    for header in headers.items():
        connection.putheader(*header)
    connection.endheaders()
    return closing(connection)


def refusal(connection):
    answer = connection.getresponse()
    return answer.status, json.load(answer)["error"]["message"]


def test_an_upload_declared_too_large_is_refused_unread(server):
    headers = {"Content-Type": FORM, "Content-Length": UPLOAD_BYTES + 1}
    with begin(server, "/api/items", headers) as connection:
        assert refusal(connection) == (413, "This request may hold up to 200 MB.")


@pytest.mark.parametrize(
    ("path", "kind", "limit"),
    [("/api/grade", "application/json", JSON_BYTES), ("/api/items", FORM, UPLOAD_BYTES)],
)
def test_a_body_of_unknown_length_is_refused_before_it_ends(server, path, kind, limit):
    start = b'--edge\r\nContent-Disposition: form-data; name="photo"; filename="a"\r\n\r\n'
    with begin(server, path, {"Content-Type": kind, "Transfer-Encoding": "chunked"}) as connection:
        for chunk in (start, *[bytes(limit // 100)] * 100):
            connection.send(b"%x\r\n%b\r\n" % (len(chunk), chunk))
        assert refusal(connection)[0] == 413


def test_too_many_uploads_are_told_to_wait_while_explaining_goes_on(server, client):
    def upload():
        return client.post("/api/items", files={"photo": b"no photo"})

    headers = {"Content-Type": FORM, "Content-Length": 100, "Expect": "100-continue"}
    with ExitStack() as unfinished:
        for _ in range(UPLOADS_AT_ONCE):
            connection = unfinished.enter_context(begin(server, "/api/items", headers))
            assert b"100 Continue" in connection.sock.recv(100)
        busy = upload()
        assert (busy.status_code, busy.headers["Retry-After"]) == (503, "1")
        assert busy.json()["error"]["code"] == "busy"
        assert client.post("/api/explain", json={"items": ["tan-tote", "blue-jeans"]}).is_success
    assert any(upload().status_code == 422 for _ in range(20))


def test_a_stalled_upload_gives_up_its_place(drawn_closet, monkeypatch):
    monkeypatch.setattr("sartor.web.limits.SILENCE_SECONDS", 0.01)

    async def stalling():
        yield b"--edge"
        await asyncio.Event().wait()

    async def statuses(app):
        transport, headers = httpx.ASGITransport(app), {"Content-Type": FORM}
        async with httpx.AsyncClient(transport=transport, base_url="http://localhost") as client:
            return {
                (await client.post("/api/items", content=stalling(), headers=headers)).status_code
                for _ in range(UPLOADS_AT_ONCE + 1)
            }

    with sartor.Catalog(drawn_closet) as catalog:
        assert asyncio.run(statuses(create_app(catalog, sartor.load_model()))) == {408}


def test_a_full_lane_refuses_at_once_and_recovers():
    async def crowd():
        lane, gate = Lane(threads=1, places=2), Event()
        waiting = [asyncio.create_task(lane.run(gate.wait)) for _ in range(2)]
        await asyncio.sleep(0)
        try:
            with pytest.raises(Refusal, match="busy"):
                await lane.run(lambda: "early")
        finally:
            gate.set()
        return *await asyncio.gather(*waiting), await lane.run(lambda: "late")

    assert asyncio.run(crowd()) == (True, True, "late")
