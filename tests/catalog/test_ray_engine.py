import socket
from contextlib import suppress
from ipaddress import ip_address

import numpy as np
import psutil
import pytest

from sartor.api.cataloging import index
from sartor.catalog.store import Catalog
from sartor.errors import SartorError
from sartor.vision.recipes import edges_recipe


def is_loopback(address):
    address = ip_address(address)
    return (getattr(address, "ipv4_mapped", None) or address).is_loopback


class Saboteur:
    """Serves a photo, but first notes what Ray is running and kills the worker that asked."""

    def __init__(self, photo):
        self.photo, self.killed, self.commands, self.addresses = photo, [], [], set()

    def __call__(self, handler):
        if self.killed:
            return handler.answer(200, self.photo)
        for process in psutil.Process().children(recursive=True):
            with suppress(psutil.Error):
                self.commands.append(" ".join(process.cmdline()))
                for connection in process.net_connections():
                    self.addresses |= {
                        end.ip for end in (connection.laddr, connection.raddr) if end
                    }
                    if connection.laddr.port == handler.client_address[1]:
                        self.killed.append(process)
        for process in self.killed:
            process.kill()
        return None


@pytest.mark.filterwarnings("ignore::DeprecationWarning:ray")
def test_ray_stays_on_loopback_and_gives_the_local_catalogue_though_a_worker_is_killed(
    tmp_path, draw, server, monkeypatch
):
    pytest.importorskip("ray")
    monkeypatch.setenv("SARTOR_THREADS", "2")
    monkeypatch.setattr("sartor.catalog.ray_engine.TASKS_A_BLOCK", 3)
    monkeypatch.setattr("sartor.catalog.ray_engine.BLOCKS_A_CORE", 2)
    images = [str(draw(tmp_path / f"{take}/shirt.png", take=take)) for take in range(16)]
    images[4:4] = [server.url("/jeans"), "missing.png"]
    source = tmp_path / "items.csv"
    source.write_text("image,part\n" + "".join(f"{image},upper\n" for image in images))
    saboteur = Saboteur(draw(tmp_path / "jeans.png", "blue-jeans").read_bytes())
    server.routes["/jeans"] = saboteur
    options = {"recipe": edges_recipe(), "allow_private": True}

    on_ray = index(source, tmp_path / "ray", engine="ray", **options)
    assert len(saboteur.killed) == 1
    assert any("raylet" in command for command in saboteur.commands)
    assert not any("dashboard/dashboard.py" in command for command in saboteur.commands)
    assert saboteur.addresses
    assert all(map(is_loopback, saboteur.addresses))

    assert on_ray == index(source, tmp_path / "local", **options)
    assert (on_ray.added, len(on_ray.skipped)) == (17, 1)
    ray, local = (Catalog(tmp_path / name).rack(None, edges_recipe()) for name in ("ray", "local"))
    assert ray.items == local.items
    np.testing.assert_array_equal(ray.features.shapes, local.features.shapes)
    np.testing.assert_array_equal(ray.features.palettes, local.features.palettes)


def test_a_cluster_needs_the_ray_engine(tmp_path):
    with pytest.raises(SartorError, match="--engine ray"):
        index(tmp_path, tmp_path / "catalog", address="auto")


def test_a_cluster_that_is_not_there_is_reported_at_once(tmp_path, draw):
    pytest.importorskip("ray")
    source = draw(tmp_path / "upper/shirt.png").parent
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{reserved.getsockname()[1]}"
        with pytest.raises(SartorError, match="Cannot join"):
            index(source, tmp_path / "catalog", engine="ray", address=address)
