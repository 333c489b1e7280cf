"""Sartor as users get it: in a new environment, outside the checkout, without any extra."""

import json
import subprocess
import sys
import venv
from pathlib import Path

import httpx
import pytest

from scripts.running import running_server

ROOT = Path(__file__).parents[1]


@pytest.fixture(scope="module", params=["wheel", "git URL"])
def installed(request, tmp_path_factory):
    """The new environment's `sartor` command."""
    folder = tmp_path_factory.mktemp("install")
    source = f"git+{ROOT.as_uri()}"
    if request.param == "wheel":
        build = [sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "-w", folder, ROOT]
        subprocess.run(build, check=True)
        (source,) = folder.glob("*.whl")
    elif not (ROOT / ".git").exists():
        pytest.skip("This is not a git checkout")
    venv.create(folder / "venv", with_pip=True)
    subprocess.run([folder / "venv/bin/pip", "install", "-q", "--no-compile", source], check=True)
    return folder / "venv/bin/sartor"


def test_the_demo_explain_and_serve_work_without_pytorch(installed, tmp_path):
    def sartor(*arguments):
        return subprocess.run([installed, *arguments], cwd=tmp_path, capture_output=True, text=True)

    assert not list(installed.parents[1].glob("lib/*/site-packages/torch"))
    assert "/100" in sartor("demo", "--photos", "photos").stdout
    explained = sartor("explain", "photos/white-shirt.webp", "photos/blue-jeans.webp", "--json")
    assert [item["part"] for item in json.loads(explained.stdout)["items"]] == ["upper", "lower"]

    assert sartor("index", "photos", "closet").returncode == 0
    with running_server(tmp_path / "closet", sartor=[installed]) as server:
        assert "white-shirt" in httpx.get(server.url).text
        outfit = {"items": ["white-shirt", "blue-jeans"]}
        served = httpx.post(f"{server.url}/api/explain", json=outfit).json()
    assert served["score"] == pytest.approx(json.loads(explained.stdout)["score"], abs=0.1)

    (tmp_path / "outfits.csv").write_text("outfit,item\n1,white-shirt\n1,blue-jeans\n")
    for extra, arguments in (
        ("train", ["train", "closet", "outfits.csv", "--out", "model"]),
        ("ray", ["index", "photos", "other", "--engine", "ray"]),
    ):
        refused = sartor(*arguments)
        assert refused.returncode == 2
        assert f"pip install '.[{extra}]'" in refused.stderr
