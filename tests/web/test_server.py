import subprocess
import sys

import httpx

import sartor
from sartor.api.demo import DEMO_OUTFIT
from sartor.web import schemas
from scripts.running import SARTOR, running_server


def test_what_was_acknowledged_survives_a_kill(copy_closet, new_photo):
    folder = copy_closet()
    with (
        running_server(folder) as server,
        httpx.Client(base_url=server.url, timeout=120, trust_env=False) as client,
    ):
        client.post(
            "/api/items", files={"photo": ("new.webp", new_photo())}, data={"part": "upper"}
        )
        corrected = client.patch("/api/items/new", json={"color": "red"}).json()
        server.process.kill()
    with sartor.Catalog(folder) as catalog:
        [item] = catalog.get(["new"])
        assert item.to_dict() == corrected
        assert catalog.photo_path(item).stat().st_size


def test_items_indexed_beside_the_server_are_recommended(
    client, served_closet, new_photo, tmp_path
):
    def shoes():
        body = {"items": ["black-dress"], "part": "feet", "n": 100}
        return {one["items"][-1]["id"] for one in client.post("/api/complete", json=body).json()}

    before = shoes()
    (tmp_path / "new.webp").write_bytes(new_photo("brown-boots"))
    (tmp_path / "items.csv").write_text("id,image,part\nnew-boots,new.webp,feet\n")
    subprocess.run([*SARTOR, "index", tmp_path / "items.csv", served_closet], check=True)
    assert shoes() == before | {"new-boots"}


def test_real_answers_fit_the_described_types(client):
    fixes = client.post("/api/fix", json={"items": DEMO_OUTFIT}).json()
    assert [schemas.Fix.model_validate(fix).model_dump(mode="json") for fix in fixes] == fixes != []


def test_schemathesis_finds_no_fault(copy_closet, tmp_path):
    """Half of its ids are real, so that it gets past the look-up and into the work."""
    (tmp_path / "schemathesis.toml").write_text(
        f"""
        dictionaries.ids.values = {list(DEMO_OUTFIT)}
        [parameters]
        "id" = {{ dictionary = "ids", probability = 0.5 }}
        "body.items[*]" = {{ dictionary = "ids", probability = 0.9 }}
        """
    )
    checks = "not_a_server_error,status_code_conformance,content_type_conformance"
    options = f"--checks {checks},response_schema_conformance --phases coverage,fuzzing"
    options += " --max-examples 10 --seed 0 --generation-database none --suppress-health-check all"
    with running_server(copy_closet()) as server:
        command = [sys.executable, "-m", "schemathesis.cli", "run", f"{server.url}/openapi.json"]
        result = subprocess.run(
            [*command, *options.split()], cwd=tmp_path, capture_output=True, text=True
        )
    assert result.returncode == 0, result.stdout + result.stderr
