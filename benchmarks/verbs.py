"""Every verb through Python, the command line and HTTP, on a small input and a large one."""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any

import httpx

import sartor
from benchmarks.timing import command, median_seconds
from sartor.api.demo import DEMO_OUTFIT, DEMO_PHOTOS
from sartor.catalog.sources.outfits import read_outfits
from scripts.photos import closet_photos, data_folder
from scripts.running import running_server


@dataclass(frozen=True)
class Case:
    name: str
    python: Callable[[], object]
    arguments: Callable[[], tuple[object, ...]]
    request: dict[str, Any] | None = None
    """Arguments of `httpx.request`, if the server offers this verb."""
    runs: int = 3


def post(verb: str, **body: object) -> dict[str, Any]:
    return {"method": "POST", "url": f"/api/{verb}", "json": body}


def catalog_cases(folder: Path, outfits: list[list[str]], lines: Path) -> Iterator[Case]:
    catalog, ids = sartor.Catalog(folder), outfits[0]
    size, option = f"{len(catalog):,} items", ("--catalog", folder)
    lines.write_text("".join(json.dumps({"items": outfit}) + "\n" for outfit in outfits))
    for verb, items in (("explain", ids), ("fix", ids), ("complete", ids[:1])):
        yield Case(
            f"`{verb}` by ids, {size}",
            lambda verb=verb, items=items: getattr(sartor, verb)(items, catalog=catalog),
            lambda verb=verb, items=items: (verb, *items, *option),
            post(verb, items=items),
        )
    yield Case(
        f"`suggest`, {size}",
        lambda: sartor.suggest(catalog),
        lambda: ("suggest", folder),
        post("suggest"),
    )
    yield Case(
        f"`grade`, {len(outfits):,} outfits",
        lambda: list(sartor.grade(catalog, outfits)),
        lambda: ("grade", folder, lines, "--json"),
        post("grade", outfits=outfits),
    )
    yield Case(
        f"`items`, {size}",
        lambda: list(sartor.items(catalog)),
        lambda: ("items", folder, "--json"),
    )


def photo_cases(scratch: Path) -> Iterator[Case]:
    for size in (3, 32):
        photos = [photo.path for photo in closet_photos("train")[:size]]
        files = [("photos", (photo.name, photo.read_bytes())) for photo in photos]
        yield Case(
            f"`explain`, {size} photos",
            lambda photos=photos: sartor.explain(photos),
            lambda photos=photos: ("explain", *photos),
            {"method": "POST", "url": "/api/explain/photos", "files": files},
        )
        yield Case(
            f"`inspect`, {size} photos",
            lambda photos=photos: sartor.inspect(photos),
            lambda photos=photos: ("inspect", *photos),
        )
    new = (scratch / f"indexed-{number}" for number in count())
    yield Case(
        "`index`, the drawn closet",
        lambda: sartor.index(DEMO_PHOTOS / "items.csv", next(new)),
        lambda: ("index", DEMO_PHOTOS / "items.csv", next(new)),
    )


def research_cases(mango: Path, model: Path) -> Iterator[Case]:
    outfits = data_folder() / "mango" / "outfits.csv"
    yield Case(
        "`train`, MANGO",
        lambda: sartor.train(mango, outfits, out=model),
        lambda: ("train", mango, outfits, "--out", model),
        runs=1,
    )
    yield Case(
        "`evaluate`, MANGO",
        lambda: sartor.evaluate(mango, outfits, model=model),
        lambda: ("evaluate", mango, outfits, "--model", model),
        runs=1,
    )


def row(case: Case, client: httpx.Client) -> str:
    peaks = []
    works = [case.python, lambda: peaks.append(command(*case.arguments()))]
    if request := case.request:
        works.append(lambda: client.request(**request).raise_for_status())
    # One after another, so that a new process does not empty the caches of the warm ones.
    times = [f"{1000 * median_seconds(work, runs=case.runs)[0]:,.1f}" for work in works]
    python, process, http = [*times, ""][:3]
    return f"| {case.name} | {python} | {http} | {process} | {max(peaks):,.0f} |"


def report(mango: Path, scratch: Path) -> None:
    drawn, lines = scratch / "drawn", scratch / "outfits.jsonl"
    sartor.index(DEMO_PHOTOS / "items.csv", drawn)
    rows = read_outfits(data_folder() / "mango" / "outfits.csv")
    outfits = [list(row.items) for row in rows if len(row.items) > 3][:1000]
    print("| Work | Python, ms | HTTP, ms | Command, ms | Its peak MB |\n|---|---|---|---|---|")
    for folder, groups in (
        (drawn, [photo_cases(scratch), catalog_cases(drawn, [list(DEMO_OUTFIT)] * 10, lines)]),
        (mango, [catalog_cases(mango, outfits, lines), research_cases(mango, scratch / "model")]),
    ):
        with (
            running_server(folder) as server,
            httpx.Client(base_url=server.url, timeout=60) as http,
        ):
            for cases in groups:
                for case in cases:
                    print(row(case, http), flush=True)
