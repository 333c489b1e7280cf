import shutil
import socket
import ssl
import subprocess
import time
from contextlib import closing
from ipaddress import ip_address

import pytest

from sartor.catalog import downloads
from sartor.catalog.downloads import Downloader, is_public
from sartor.errors import PhotoError


def fetch(url, *, allow_private=True):
    with closing(Downloader(allow_private=allow_private)) as downloader:
        return downloader.fetch(url)


@pytest.fixture
def dns(monkeypatch):
    """Resolves the names given to it, each time to the next of their addresses, and no others."""
    names, resolve = {}, socket.getaddrinfo

    def getaddrinfo(host, *arguments, **options):
        if host in names:
            answer = names[host].pop(0) if len(names[host]) > 1 else names[host][0]
            return [row for each in answer.split() for row in resolve(each, *arguments, **options)]
        if not host.startswith("127."):
            raise socket.gaierror
        return resolve(host, *arguments, **options)

    monkeypatch.setattr(socket, "getaddrinfo", getaddrinfo)
    return names


@pytest.fixture
def inner(start_server, monkeypatch):
    """A second server, which alone counts as private."""
    monkeypatch.setattr(downloads, "is_public", lambda address: str(address) == "127.0.0.1")
    try:
        return start_server("127.0.0.2")
    except OSError:
        pytest.skip("this system has one loopback address")


NOT_PUBLIC = """127.0.0.1 127.9.9.9 10.1.2.3 172.16.0.1 192.168.1.1 169.254.169.254 100.64.0.1
0.0.0.0 224.0.0.1 255.255.255.255 :: ::1 fe80::1 fe80::1%eth0 fd00:ec2::254 fec0::1 ff0e::1
::127.0.0.1 ::ffff:127.0.0.1 ::ffff:10.0.0.1 64:ff9b::a00:1 64:ff9b:1::1 2002:7f00:1:: 2001::1"""


@pytest.mark.parametrize("address", NOT_PUBLIC.split())
def test_addresses_inside_a_network_are_not_public(address):
    assert not is_public(ip_address(address))


@pytest.mark.parametrize(
    "address", ["93.184.216.34", "2606:4700::1", "::ffff:93.184.216.34", "64:ff9b::5db8:d822"]
)
def test_addresses_on_the_internet_are_public(address):
    assert is_public(ip_address(address))


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "[::ffff:127.0.0.1]", "2130706433"])
def test_loopback_is_refused_however_it_is_spelled(server, host):
    with pytest.raises(PhotoError, match="private address"):
        fetch(server.url("/a", host), allow_private=False)
    assert not server.hits


def test_a_redirect_to_a_private_address_is_refused(server, inner):
    server.routes["/a"] = lambda handler: handler.answer(302, Location=inner.url("/secret"))
    inner.routes["/secret"] = b"secret"
    with pytest.raises(PhotoError, match=r"private address 127\.0\.0\.2"):
        fetch(server.url("/a"), allow_private=False)
    assert (server.hits["/a"], inner.hits) == (1, {})
    assert fetch(server.url("/a")) == b"secret"


def test_a_name_with_any_private_address_is_refused(server, inner, dns):
    dns["shop.test"] = ["127.0.0.1 127.0.0.2"]
    with pytest.raises(PhotoError, match="private address"):
        fetch(server.url("/a", "shop.test"), allow_private=False)


def test_the_address_that_was_checked_is_the_one_connected_to(server, inner, dns):
    dns["shop.test"] = ["127.0.0.1", "127.0.0.2"]
    server.routes["/a"] = lambda handler: handler.answer(200, handler.headers["Host"].encode())
    assert fetch(server.url("/a", "shop.test"), allow_private=False).startswith(b"shop.test:")


@pytest.mark.skipif(not shutil.which("openssl"), reason="a certificate takes openssl")
def test_a_certificate_is_checked_against_the_name(start_server, dns, tmp_path, monkeypatch):
    request = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key"
    request += " -out cert -subj /CN=shop.test -addext subjectAltName=DNS:shop.test"
    subprocess.run(request.split(), cwd=tmp_path, check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(tmp_path / "cert", tmp_path / "key")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "cert"))
    server = start_server(tls=tls)
    server.routes["/a"] = b"photo"
    dns |= {"shop.test": ["127.0.0.1"], "other.test": ["127.0.0.1"]}
    assert fetch(f"https://shop.test:{server.server_port}/a") == b"photo"
    with pytest.raises(PhotoError, match="CERTIFICATE"):
        fetch(f"https://other.test:{server.server_port}/a")


def test_a_busy_server_is_tried_again_but_a_missing_photo_is_not(server):
    server.routes["/a"] = lambda handler: handler.answer(
        503 if server.hits["/a"] < 3 else 200, b"photo"
    )
    assert fetch(server.url("/a")) == b"photo"
    with pytest.raises(PhotoError, match="404"):
        fetch(server.url("/b"))
    assert server.hits["/b"] == 1


@pytest.mark.parametrize(
    ("status", "body", "headers", "message"),
    [
        (200, b"", {"Content-Length": 10**12}, "larger than the limit"),
        (200, b"x" * 2000, {"Content-Length": None}, "larger than the limit"),
        (200, b"half", {"Content-Length": 8}, "complete message"),
        (302, b"", {"Location": "/a"}, "redirects more than"),
        (302, b"", {"Location": "file:///photo.jpg"}, "other than a valid"),
        (302, b"", {"Location": "http://127.0.0.1:port/"}, "Cannot download"),
    ],
)
def test_a_bad_answer_fails_that_photo(server, monkeypatch, status, body, headers, message):
    monkeypatch.setattr(downloads, "MAX_DOWNLOAD_BYTES", 1000)
    server.routes["/a"] = lambda handler: handler.answer(status, body, **headers)
    with pytest.raises(PhotoError, match=message):
        fetch(server.url("/a"))


@pytest.mark.parametrize(
    "url", ["http://", "http://[::1", "http://a b/", "http://x.test:99999/", "http://x.test/\n"]
)
def test_a_malformed_url_fails_that_photo(dns, monkeypatch, url):
    monkeypatch.setattr(downloads, "PAUSES", ())
    with pytest.raises(PhotoError, match="Cannot download"):
        fetch(url)


def test_a_silent_or_dripping_server_is_given_up_on(server, monkeypatch):
    monkeypatch.setattr(downloads, "DEADLINE_SECONDS", 0.1)

    def drip(handler):
        handler.answer(200, **{"Content-Length": 500})
        for _ in range(500):
            handler.wfile.write(b"x")
            time.sleep(0.01)

    server.routes |= {"/silent": lambda handler: time.sleep(1), "/drip": drip}
    with pytest.raises(PhotoError, match="took more than"):
        fetch(server.url("/drip"))
    monkeypatch.setattr(downloads, "WAIT_SECONDS", 0.05)
    with pytest.raises(PhotoError, match="timed out"):
        fetch(server.url("/silent"))


def test_a_host_that_never_answers_stops_being_asked(server):
    server.routes["/a"] = lambda handler: None
    with closing(Downloader(allow_private=True)) as downloader:
        for _ in range(30):
            with pytest.raises(PhotoError) as failure:
                downloader.fetch(server.url("/a"))
    assert "stopped answering" in str(failure.value)
    assert server.hits["/a"] == 60
