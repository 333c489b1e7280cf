"""How fast the server explains outfits, alone and under strain, and whether its memory stays flat.

    python -m benchmarks.serving

It starts its own server on loopback, with a temporary catalogue. It needs SARTOR_DATA and the
load generator wrk (`apt install wrk`, `brew install wrk`), which shares the machine's cores.
"""

import argparse
import json
import random
import shutil
import subprocess
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from io import BytesIO
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event

import httpx
from PIL import Image

from sartor.catalog.store import Catalog
from scripts.photos import data_folder
from scripts.running import Server, running_server

CONNECTIONS = 8
OVERLOAD_CONNECTIONS = 800
UPLOADERS = 2
OUTFIT_SIZE = 5
SAMPLES = 4

_SCRIPT = """
local requests, sent, threads = {}, 0, {}
statuses = {}
function setup(thread) table.insert(threads, thread) end
function init(arguments)
  for body in io.lines(arguments[1]) do
    table.insert(requests, wrk.format("POST", nil, {["Content-Type"] = "application/json"}, body))
  end
end
function request() sent = sent + 1; return requests[sent % #requests + 1] end
function response(status) statuses[status] = (statuses[status] or 0) + 1 end
function done(summary, latency)
  local counts, errors = {}, summary.errors
  for status, count in pairs(threads[1]:get("statuses")) do
    table.insert(counts, string.format('"%d": %d', status, count))
  end
  io.write(string.format(
    '{"seconds": %f, "p50": %f, "p99": %f, "lost": %d, "statuses": {%s}}',
    summary.duration / 1e6, latency:percentile(50) / 1e3, latency:percentile(99) / 1e3,
    errors.connect + errors.read + errors.write + errors.timeout, table.concat(counts, ",")))
end
"""


@dataclass(frozen=True)
class Load:
    """One run of wrk. Latencies are in milliseconds."""

    seconds: float
    p50: float
    p99: float
    lost: int
    statuses: dict[str, int]

    def row(self, name: str) -> str:
        rate = self.statuses.get("200", 0) / self.seconds
        statuses = ", ".join(f"{status}: {n:,}" for status, n in sorted(self.statuses.items()))
        return (
            f"| {name} | {rate:,.0f} | {self.p50:.1f} | {self.p99:.1f} | {statuses} | {self.lost} |"
        )


@dataclass(frozen=True)
class Bench:
    server: Server
    client: httpx.Client
    folder: Path

    def upload(self, photo: bytes) -> httpx.Response:
        return self.client.post("/api/items", files={"photo": photo}, data={"part": _any_part()})

    def choose_outfits(self) -> None:
        ids = [item["id"] for item in self.client.get("/api/items?limit=1000").json()]
        bodies = (json.dumps({"items": random.sample(ids, OUTFIT_SIZE)}) for _ in range(5000))
        (self.folder / "outfits").write_text("\n".join(bodies), encoding="ascii")
        (self.folder / "explain.lua").write_text(_SCRIPT, encoding="ascii")

    def explain(self, seconds: int, connections: int = CONNECTIONS) -> Load:
        options = [
            "-t1",
            f"-c{connections}",
            f"-d{seconds}",
            "--timeout",
            "30",
            "-s",
            "explain.lua",
        ]
        command = ["wrk", *options, f"{self.server.url}/api/explain", "--", "outfits"]
        printed = subprocess.check_output(command, cwd=self.folder, text=True)
        return Load(**json.loads(printed.splitlines()[-1]))

    def megabytes(self) -> int:
        """The server's resident memory."""
        command = ["ps", "-o", "rss=", "-p", str(self.server.process.pid)]
        return round(int(subprocess.check_output(command)) / 1024)


def _any_part() -> str:
    return random.choice(("outer", "upper", "lower", "feet", "accessory"))


def memory_over_uploads(bench: Bench, photos: Sequence[Path]) -> dict[int, int]:
    memory = {}
    for done, photo in enumerate(photos, start=1):
        bench.upload(photo.read_bytes()).raise_for_status()
        if done == 1 or done % max(1, len(photos) // SAMPLES) == 0:
            memory[done] = bench.megabytes()
    return memory


def memory_over_requests(bench: Bench, requests: int) -> dict[int, int]:
    done, memory = 0, {0: bench.megabytes()}
    while done < requests:
        done += bench.explain(seconds=2).statuses["200"]
        if done >= requests * len(memory) / SAMPLES:
            memory[done] = bench.megabytes()
    return memory


@contextmanager
def uploading(bench: Bench, photo: Path, uploaders: int) -> Iterator[Counter[int]]:
    """Keep uploading a 12-megapixel photo, and count the answers by status."""
    file = BytesIO()
    Image.open(photo).convert("RGB").resize((3024, 4032)).save(file, "JPEG", quality=95)
    statuses, stop, serials = Counter[int](), Event(), count(time.time_ns())

    def keep_uploading() -> None:
        while not stop.is_set():
            # Bytes after a JPEG's end make it a new photo to the catalogue.
            answer = bench.upload(file.getvalue() + next(serials).to_bytes(8))
            statuses[answer.status_code] += 1
            stop.wait(int(answer.headers.get("Retry-After", 0)))

    with ThreadPoolExecutor(uploaders) as pool:
        jobs = [pool.submit(keep_uploading) for _ in range(uploaders)]
        try:
            yield statuses
        finally:
            stop.set()
    for job in jobs:
        job.result()


def measure(bench: Bench, photos: Sequence[Path], *, requests: int, seconds: int) -> None:
    print("MB after so many uploads:", memory_over_uploads(bench, photos))
    bench.choose_outfits()
    print("MB after so many requests:", memory_over_requests(bench, requests))
    print("\n| Explain by ids | Served a second | p50, ms | p99, ms | Answers | Lost |")
    print("|---" * 6 + "|")
    print(bench.explain(seconds).row(f"{CONNECTIONS} connections"))
    with uploading(bench, photos[0], UPLOADERS) as uploads:
        beside = bench.explain(seconds)
    print(beside.row(f"The same, during {uploads[201]} uploads of 12 megapixels"))
    with uploading(bench, photos[0], 12 * UPLOADERS) as uploads:
        overload = bench.explain(seconds, OVERLOAD_CONNECTIONS)
    print(overload.row(f"Overload: {OVERLOAD_CONNECTIONS} connections, uploads {dict(uploads)}"))
    print(bench.explain(seconds).row(f"{CONNECTIONS} connections, after the overload"))
    print(f"\nMB at the end: {bench.megabytes()}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--uploads", type=int, default=1000)
    parser.add_argument("--requests", type=int, default=20_000)
    parser.add_argument("--seconds", type=int, default=10, help="of each timed run")
    options = parser.parse_args()
    if shutil.which("wrk") is None:
        raise SystemExit("This needs wrk: `apt install wrk` or `brew install wrk`.")
    random.seed(0)
    photos = sorted((data_folder() / "closet" / "images").iterdir())[: options.uploads]
    with TemporaryDirectory() as name:
        folder = Path(name)
        Catalog(folder / "catalog", create=True).close()
        with (
            running_server(folder / "catalog") as server,
            httpx.Client(base_url=server.url, timeout=600, trust_env=False) as client,
        ):
            bench = Bench(server, client, folder)
            measure(bench, photos, requests=options.requests, seconds=options.seconds)


if __name__ == "__main__":
    main()
