"""Retake docs/images/board.png: the outfit board, with the drawn closet.

python -m scripts.board_picture
"""

from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image

from sartor.catalog.store import Catalog
from scripts.running import running_chromium, running_server

PICTURE = Path(__file__).parents[1] / "docs" / "images" / "board.png"
WIDTH = 1360
MOST_BYTES = 300_000


def screenshot(url: str) -> Image.Image:
    """The demo's flawed outfit, down to the end of its fixes."""
    with running_chromium() as browser:
        page = browser.new_page(viewport={"width": WIDTH, "height": 1400}, device_scale_factor=1.25)
        page.set_default_timeout(600_000)  # A first run downloads the backbone.
        page.goto(url)
        page.get_by_text("Try the demo closet").click()
        page.locator("#fixes").wait_for()
        page.wait_for_load_state("networkidle")
        box = page.locator("#fixes").bounding_box()
        assert box is not None
        page.set_viewport_size({"width": WIDTH, "height": round(box["y"] + box["height"]) + 32})
        return Image.open(BytesIO(page.screenshot(animations="disabled"))).convert("RGB")


def main() -> None:
    with TemporaryDirectory() as folder:
        Catalog(folder, create=True).close()
        with running_server(folder) as server:
            picture = screenshot(server.url)
    PICTURE.parent.mkdir(parents=True, exist_ok=True)
    picture.quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=3).save(PICTURE, optimize=True)
    if (size := PICTURE.stat().st_size) > MOST_BYTES:
        raise SystemExit(f"{PICTURE} is {size:,} bytes, and should be under {MOST_BYTES:,}.")


if __name__ == "__main__":
    main()
