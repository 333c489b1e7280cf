"""Whether a photo's format matters, and what a large one costs.

Usage: python -m benchmarks.photos [--garments N]
"""

import argparse
import io
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pillow_heif
from PIL import ExifTags, Image, ImageCms

from sartor.outfit import Item
from sartor.vision.color_names import parse_color
from sartor.vision.color_space import ciede2000, to_lab
from sartor.vision.photo import load_photo
from sartor.vision.recipes import DEFAULT_RECIPE
from scripts.photos import closet_photos, data_folder, mango_photos

# How a camera's sensor lay when it wrote each EXIF orientation.
STORED = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_90,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_270,
}
COST = """
import re, sys, time
from pathlib import Path
from sartor.vision.photo import load_photo
start = time.perf_counter()
load_photo(sys.argv[1])
seconds = time.perf_counter() - start
print(seconds, int(re.search(r"VmHWM:\\s+(\\d+)", Path("/proc/self/status").read_text())[1]) / 1024)
"""


def saved(image: Image.Image, kind: str, **options: object) -> bytes:
    pillow_heif.register_heif_opener()
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def turned(image: Image.Image, orientation: int, kind: str, **options: object) -> bytes:
    """The picture stored on its side, with the EXIF tag that puts it upright."""
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    return saved(image.transpose(STORED[orientation]), kind, exif=exif.tobytes(), **options)


def profiled(image: Image.Image, profile: bytes, mode: str, kind: str) -> bytes:
    """The same colors, written in another color space."""
    converted = ImageCms.profileToProfile(
        image, ImageCms.createProfile("sRGB"), io.BytesIO(profile), outputMode=mode
    )
    return saved(converted, kind, icc_profile=profile, quality=92)


def versions(image: Image.Image, formats: Path) -> Iterator[tuple[str, bytes]]:
    """One picture as the files that users bring, each under the name of its row in the table."""
    for kind in ("JPEG", "WEBP", "AVIF", "HEIF"):
        yield kind, saved(image, kind, quality=90, speed=9, enc_params={"preset": "ultrafast"})
    for kind in ("TIFF", "BMP", "GIF"):
        yield kind, saved(image, kind)
    yield "MPO", saved(image, "MPO", quality=90, save_all=True, append_images=[image.rotate(90)])
    for orientation in STORED:
        yield "EXIF orientations 2 to 8", turned(image, orientation, "JPEG", quality=90)
    for name, file in (("Display P3", "DisplayP3-v4.icc"), ("Adobe RGB", "AdobeCompat-v2.icc")):
        yield name, profiled(image, (formats / "icc" / file).read_bytes(), "RGB", "JPEG")
    yield "CMYK without a profile", saved(image.convert("CMYK"), "JPEG", quality=92)
    press = Image.open(formats / "willow" / "dog_and_lake_cmyk_with_icc_profile.jpg")
    yield "CMYK with a press profile", profiled(image, press.info["icc_profile"], "CMYK", "JPEG")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--garments", type=int, default=40, help="half phone, half studio photos")
    count = parser.parse_args().garments
    rng = np.random.default_rng(0)
    paths = [
        items[index].path
        for items in (closet_photos("test"), mango_photos("test"))
        for index in rng.permutation(len(items))[: count // 2]
    ]
    _compare_formats(paths)
    _measure_large_files(paths[0])


def _compare_formats(paths: list[Path]) -> None:
    results = defaultdict(list)
    for path in paths:
        original = _item(path.read_bytes())
        for name, file in versions(Image.open(path), data_folder() / "formats"):
            item = _item(file)
            colors = (to_lab(parse_color(each.colors[0].hex)) for each in (original, item))
            results[name].append((item.part == original.part, ciede2000(*colors)))
    print("| Saved as | Files | Same part | Main color within 3 | Median | Worst |")
    print("|---|---|---|---|---|---|")
    for name, rows in results.items():
        same, distances = np.array(rows).T
        print(
            f"| {name} | {len(rows)} | {same.sum():.0f} | {(distances <= 3).sum()} "
            f"| {np.median(distances):.1f} | {distances.max():.1f} |"
        )


def _item(file: bytes) -> Item:
    from sartor.vision.sight import make_item, see

    return make_item(see(load_photo(file), DEFAULT_RECIPE, recognize=True), id="garment")


def _measure_large_files(small: Path) -> None:
    large = np.asarray(Image.open(small).resize((6000, 8000)))
    # Sensor noise, without which an enlarged photo would be unrealistically quick to decode.
    noisy = Image.fromarray(
        large ^ np.random.default_rng(0).integers(16, size=large.shape, dtype=np.uint8)
    )
    print("\n| File | MB on disk | Seconds to load | Peak MB |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        files = {"Small JPEG": small}
        for name, progressive in (("48 MP JPEG", False), ("48 MP progressive JPEG", True)):
            files[name] = Path(folder, f"{name}.jpg")
            noisy.save(files[name], quality=92, progressive=progressive)
        files["200 MP HEIC"] = data_folder() / "formats" / "heif" / "200MP.heic"
        for name, path in files.items():
            seconds, peak = map(
                float, subprocess.check_output([sys.executable, "-c", COST, path]).split()
            )
            print(f"| {name} | {path.stat().st_size / 1e6:.1f} | {seconds:.2f} | {peak:.0f} |")


if __name__ == "__main__":
    main()
