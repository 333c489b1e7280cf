"""Render every garment with Chromium, and write the pictures and their items CSV."""

import csv
import io
import shutil
from pathlib import Path

from PIL import Image, ImageOps
from playwright.sync_api import sync_playwright

from scripts.demo_closet import clothes, extras
from scripts.demo_closet.pen import page

FOLDER = Path(__file__).parents[2] / "src" / "sartor" / "demo"
SIZE = 560
MARGIN = 20
BLACK = "#29282d"

# Title, part, category and drawing.
CLOSET = (
    ("Camel trench coat", "outer", "trench coat", clothes.trench_coat("#c9a677")),
    ("Navy blazer", "outer", "blazer", clothes.blazer("#293656")),
    ("Denim jacket", "outer", "jacket", clothes.denim_jacket("#7597bd")),
    ("White shirt", "upper", "shirt", clothes.shirt("#fbfbfa")),
    ("Striped t-shirt", "upper", "t-shirt", clothes.t_shirt("#f8f5ee", "#27345a")),
    ("Cream sweater", "upper", "sweater", clothes.sweater("#fff6e2")),
    ("Pink camisole", "upper", "tank top", clothes.camisole("#e6b3b0")),
    ("Blue jeans", "lower", "jeans", clothes.jeans("#46699a")),
    ("Black trousers", "lower", "trousers", clothes.trousers(BLACK)),
    ("Beige trousers", "lower", "trousers", clothes.trousers("#d8c7aa")),
    ("Burgundy skirt", "lower", "skirt", clothes.pleated_skirt("#7c2239")),
    ("Black dress", "full", "dress", clothes.slip_dress(BLACK)),
    ("Floral dress", "full", "dress", clothes.floral_dress("#35634c")),
    ("White trainers", "feet", "trainers", extras.trainers("#f7f6f2")),
    ("Brown boots", "feet", "boots", extras.ankle_boots("#7a4628")),
    ("Black heels", "feet", "heels", extras.heels(BLACK)),
    ("Orange sandals", "feet", "sandals", extras.sandals("#ff8026")),
    ("Tan tote", "accessory", "bag", extras.tote("#b5763f")),
    ("Black bag", "accessory", "bag", extras.quilted_bag(BLACK)),
    ("Green bag", "accessory", "bag", extras.quilted_bag("#4fb848")),
    ("Gold earrings", "accessory", "earrings", extras.hoops()),
    ("Straw hat", "accessory", "hat", extras.straw_hat("#e4cb96")),
)


def squared(screenshot: bytes) -> Image.Image:
    """The drawing alone, in the middle of a transparent square."""
    picture = Image.open(io.BytesIO(screenshot))
    inner = (SIZE - 2 * MARGIN,) * 2
    fitted = ImageOps.pad(picture.crop(picture.getbbox()), inner, Image.Resampling.LANCZOS)
    return ImageOps.expand(fitted, MARGIN)


def main() -> None:
    rows = [("id", "image", "part", "category", "title")]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-gpu"]
        )
        tab = browser.new_page(device_scale_factor=1.5)
        for title, part, category, drawing in CLOSET:
            name = title.lower().replace(" ", "-")
            tab.set_content(page(drawing))
            screenshot = tab.locator("svg").screenshot(omit_background=True)
            squared(screenshot).save(FOLDER / f"{name}.webp", quality=86)
            rows.append((name, f"{name}.webp", part, category, title))
    with (FOLDER / "items.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows(rows)


if __name__ == "__main__":
    main()
