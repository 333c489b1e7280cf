"""Whether indexing takes time in proportion to the photos, and the same memory however many.

Usage: python -m benchmarks.scale [--sizes 7500 75000] [--recipe default] [--engines local ray]
"""

import argparse
import csv
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from itertools import cycle, islice
from pathlib import Path

import psutil

from sartor.catalog.store import Catalog
from scripts.photos import data_folder

INDEX = """
import sys, sartor
from sartor.vision.recipes import DEFAULT_RECIPE, edges_recipe
source, catalog, recipe, engine = sys.argv[1:]
recipe = {"default": DEFAULT_RECIPE, "edges": edges_recipe()}[recipe]
sartor.index(source, catalog, recipe=recipe, engine=engine)
"""
QUANTIZATION_TABLE = b"\xff\xdb\x00"


def altered(jpeg: bytes, number: int) -> bytes:
    """Another picture for each number below 4,096, without decoding: its bits nudge the twelve
    finest steps of the JPEG's quantisation table."""
    end = jpeg.index(QUANTIZATION_TABLE) + 5 + 64
    steps = bytes(
        step + (number >> bit & 1) * (1 if step < 255 else -1)
        for bit, step in enumerate(jpeg[end - 12 : end])
    )
    return jpeg[: end - 12] + steps + jpeg[end:]


def write_source(folder: Path, count: int) -> Path:
    """An items CSV of MANGO's photos, and of altered copies when those run out."""
    mango = data_folder() / "mango"
    with (mango / "items.csv").open(encoding="utf-8") as file:
        originals = list(csv.DictReader(file))
    folder.mkdir()
    with (folder / "items.csv").open("w", encoding="utf-8", newline="") as file:
        table = csv.writer(file)
        table.writerow(("image", "part"))
        for number, row in enumerate(islice(cycle(originals), count)):
            jpeg = altered((mango / row["image"]).read_bytes(), number // len(originals))
            (folder / f"{number}.jpg").write_bytes(jpeg)
            table.writerow((f"{number}.jpg", row["part"]))
    return folder / "items.csv"


def measure(*arguments: object) -> tuple[float, float]:
    """One index as a whole process: its seconds, and the peak GB of it and all that it starts."""
    start, peak = time.perf_counter(), 0
    process = psutil.Popen([sys.executable, "-c", INDEX, *map(str, arguments)])
    while process.poll() is None:
        peak = max(peak, memory(process))
        with suppress(psutil.TimeoutExpired):
            process.wait(0.5)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, "sartor.index")
    return time.perf_counter() - start, peak / 1e9


def memory(process: psutil.Process) -> int:
    """Proportional set size, so that pages which Ray's processes share count once. Linux only."""
    total = 0
    with suppress(psutil.Error):
        for member in (process, *process.children(recursive=True)):
            with suppress(psutil.Error):
                total += member.memory_full_info().pss
    return total


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[7_500, 75_000])
    parser.add_argument("--recipe", choices=["default", "edges"], default="default")
    parser.add_argument("--engines", choices=["local", "ray"], nargs="+", default=["local", "ray"])
    options = parser.parse_args()
    print("| Engine | Photos | Seconds | Photos a second | Peak GB | Re-index, s | Disk, kB each |")
    print("|---|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        # The first use of a backbone converts it, which is no part of indexing.
        measure(write_source(folder / "warm", 1), folder / "warmed", options.recipe, "local")
        for size in options.sizes:
            source = write_source(folder / f"photos-{size}", size)
            for engine in options.engines:
                catalog = folder / f"{engine}-{size}"
                seconds, peak = measure(source, catalog, options.recipe, engine)
                again, _ = measure(source, catalog, options.recipe, engine)
                with Catalog(catalog) as opened:
                    count = len(opened)
                disk = sum(path.stat().st_size for path in catalog.rglob("*") if path.is_file())
                print(
                    f"| {engine} | {count:,} | {seconds:.0f} | {count / seconds:.1f} | {peak:.2f} "
                    f"| {again:.1f} | {disk / count / 1e3:.0f} |",
                    flush=True,
                )


if __name__ == "__main__":
    main()
