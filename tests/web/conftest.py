import shutil

import httpx
import pytest

import sartor
from sartor.api.demo import DEMO_PHOTOS
from scripts.running import running_server


@pytest.fixture(scope="session")
def drawn_closet(tmp_path_factory):
    folder = tmp_path_factory.mktemp("drawn") / "closet"
    sartor.index(DEMO_PHOTOS / "items.csv", folder)
    return folder


@pytest.fixture(scope="session")
def copy_closet(drawn_closet, tmp_path_factory):
    """Gives a new copy of the drawn closet, for a test to change."""
    return lambda: shutil.copytree(drawn_closet, tmp_path_factory.mktemp("copy") / "closet")


@pytest.fixture(scope="session")
def served_closet(copy_closet):
    return copy_closet()


@pytest.fixture(scope="session")
def server(served_closet):
    with running_server(served_closet) as server:
        yield server


@pytest.fixture
def client(server, served_closet):
    """A client of the shared server. What a test adds or saves is taken out after it."""
    with sartor.Catalog(served_closet) as catalog:
        before = {item.id for item in catalog.items()}
        with httpx.Client(base_url=server.url, timeout=120, trust_env=False) as client:
            yield client
        catalog.remove({item.id for item in catalog.items()} - before)
        for name in catalog.saved_outfits():
            catalog.delete_outfit(name)


@pytest.fixture
def new_photo():
    """A drawn picture's bytes, which the catalogue takes for a photo that it has not met."""
    return lambda name="white-shirt": (DEMO_PHOTOS / f"{name}.webp").read_bytes() + b"\0\0"
