"""How well items are cut out. Usage: python -m benchmarks.cutouts [--sheets DIR]

Pastes product pictures with true alpha, which the network never saw, on four kinds of backdrop.
With --sheets, also draws two contact sheets of real test photos, to be judged by eye.
"""

import argparse
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from benchmarks.colors import mango_colors
from sartor.vision.cutout import cut_out
from sartor.vision.photo import Photo, load_photo
from scripts import backdrops
from scripts.photos import closet_photos, data_folder
from scripts.staging import paste

Pixels = NDArray[np.uint8]

FRAME = (400, 320)
PASTES_PER_ITEM = 5
PALE = ("BLANCO", "OFFWHITE", "CRUDO", "MARFIL")
SCENES = (
    "avif/apple_gainmap_new.jpg",
    "heif/200MP.heic",
    "willow/colorchecker_sRGB.jpg",
    "willow/dog_and_lake_cmyk_with_icc_profile.jpg",
    "willow/landscape_1.jpg",
    "willow/tree.webp",
)
CELL = 190


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sheets", type=Path, help="a folder for the contact sheets")
    sheets = parser.parse_args().sheets
    cv2.setNumThreads(1)
    data, rng = data_folder(), np.random.default_rng(0)
    closet = _hundred([item.path for item in closet_photos("test")], rng)
    pale = _hundred([path for path, word in mango_colors("test").items() if word in PALE], rng)
    items = [load_photo(path) for path in sorted((data / "cutouts").glob("*.png"))]

    print("| Backdrop | Pictures | Mean IoU | IoU of 0.85 or more |\n|---|---|---|---|")
    for name, draw in _backdrops(
        closet, [load_photo(data / "formats" / s) for s in SCENES]
    ).items():
        scores = np.array([_iou(item, draw(rng), rng) for item in items * PASTES_PER_ITEM])
        print(f"| {name} | {len(scores)} | {scores.mean():.3f} | {(scores >= 0.85).mean():.1%} |")

    print("\n| Test photos | Flagged doubtful | Median ms | Mean ms |\n|---|---|---|---|")
    for name, photos in (("closet", closet), ("pale-mango", pale)):
        times = [_milliseconds(photo) for photo in photos]
        doubtful = sum(cut_out(photo).doubtful for photo in photos)
        print(
            f"| {name} | {doubtful} of {len(photos)} "
            f"| {np.median(times):.1f} | {np.mean(times):.1f} |"
        )
        if sheets:
            sheets.mkdir(parents=True, exist_ok=True)
            _contact_sheet(photos).save(sheets / f"{name}.png")


def _hundred(paths: Sequence[Path], rng: Generator) -> list[Photo]:
    return [load_photo(paths[index]) for index in rng.permutation(len(paths))[:100]]


def _backdrops(
    closet: list[Photo], scenes: list[Photo]
) -> dict[str, Callable[[Generator], Pixels]]:
    patches = (backdrops.bare_patch(photo.pixels, cut_out(photo).mask) for photo in closet)
    surfaces = [patch for patch in patches if len(patch) >= 60]
    return {
        "Floors and bedspreads of closet test photos": lambda rng: backdrops.tiled_backdrop(
            surfaces[rng.integers(len(surfaces))], FRAME, rng
        ),
        "Drawn patterns and clutter": lambda rng: backdrops.home_backdrop(FRAME, rng),
        "Photos of rooms, desks and landscapes": lambda rng: cv2.resize(
            scenes[rng.integers(len(scenes))].pixels, FRAME[::-1]
        ),
        "Near-white": lambda rng: backdrops.studio_backdrop(FRAME, rng),
    }


def _iou(item: Photo, backdrop: Pixels, rng: Generator) -> float:
    pixels, truth = paste(item.pixels, item.alpha >= 128, backdrop, rng)
    mask = cut_out(load_photo(pixels)).mask
    return (mask & truth).sum() / (mask | truth).sum()


def _milliseconds(photo: Photo) -> float:
    start = time.process_time()
    cut_out(photo)
    return 1000 * (time.process_time() - start)


def _contact_sheet(photos: list[Photo]) -> Image.Image:
    """Ten by ten photos with what was cut away tinted, and a mark on the doubtful ones."""
    sheet = Image.new("RGB", (10 * CELL, 10 * CELL), "black")
    for index, photo in enumerate(photos):
        cutout = cut_out(photo)
        tinted = (0.35 * photo.pixels + (0, 120, 140)).astype(np.uint8)
        cell = Image.fromarray(np.where(cutout.mask[..., None], photo.pixels, tinted))
        cell.thumbnail((CELL - 2, CELL - 2))
        ImageDraw.Draw(cell).text((2, 2), f"{index}{' ?' * cutout.doubtful}", "red", font_size=14)
        sheet.paste(cell, (index % 10 * CELL, index // 10 * CELL))
    return sheet


if __name__ == "__main__":
    main()
