import shutil
import threading
from collections import Counter
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib.resources import files
from pathlib import Path

import pytest
from PIL import Image

from sartor.api.cataloging import index
from sartor.catalog.record import Look
from sartor.catalog.store import Catalog

DRAWN = Path(str(files("sartor"))) / "demo"


@pytest.fixture(scope="session")
def draw():
    """Writes a small copy of a drawn garment. Each `take` is a file with another content."""

    def draw(path, garment="white-shirt", take=0):
        path.parent.mkdir(parents=True, exist_ok=True)
        with Image.open(DRAWN / f"{garment}.webp") as image:
            image.resize((128 + take, 128)).save(path, "PNG")
        return path

    return draw


@pytest.fixture(scope="session")
def indexed_once(tmp_path_factory, draw):
    folder = tmp_path_factory.mktemp("wardrobe")
    draw(folder / "photos/shirts/white.png", "white-shirt")
    draw(folder / "photos/lower/jeans.png", "blue-jeans")
    draw(folder / "photos/Shoes/boots.png", "brown-boots")
    index(folder / "photos", folder / "catalog")
    return folder


@pytest.fixture
def wardrobe(indexed_once, tmp_path):
    """A catalogue of the items white, jeans and boots, for one test to change."""
    with Catalog(shutil.copytree(indexed_once / "catalog", tmp_path / "wardrobe")) as catalog:
        yield catalog


@pytest.fixture
def looks(monkeypatch):
    """Every look that vision is run on."""
    looks, see = [], Look.see

    def counting(look, *arguments, **options):
        looks.append(look)
        return see(look, *arguments, **options)

    monkeypatch.setattr(Look, "see", counting)
    return looks


class Server(ThreadingHTTPServer):
    """Answers each path with bytes, or by a function of the request handler."""

    daemon_threads = True
    request_queue_size = 64

    def __init__(self, host):
        super().__init__((host, 0), Handler)
        self.routes, self.hits = {}, Counter()

    def url(self, path, host=None):
        return f"http://{host or self.server_address[0]}:{self.server_port}{path}"

    def handle_error(self, request, client_address):
        """Clients hang up on purpose here."""


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.hits[self.path] += 1
        route = self.server.routes.get(self.path)
        if callable(route):
            route(self)
        else:
            self.answer(200 if route else 404, route or b"")

    def answer(self, status, body=b"", **headers):
        self.send_response(status)
        for name, value in ({"Content-Length": len(body)} | headers).items():
            if value is not None:
                self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def start_server(monkeypatch):
    """Starts servers on loopback addresses."""
    monkeypatch.setattr("sartor.catalog.downloads.PAUSES", (0, 0))
    servers = []

    def start(host="127.0.0.1", tls=None):
        server = Server(host)
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        servers.append(server)
        return server

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()


@pytest.fixture
def server(start_server):
    return start_server()
