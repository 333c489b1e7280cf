"""Which reader a source needs, judged by its content."""

import re
from collections.abc import Collection
from pathlib import Path

from sartor.catalog.database import is_catalog
from sartor.catalog.sources.entry import Source
from sartor.catalog.sources.folder import read_folder
from sartor.catalog.sources.google import is_google_header, read_google_text, read_google_xml
from sartor.catalog.sources.items import read_items
from sartor.catalog.sources.polyvore import find_polyvore
from sartor.catalog.sources.shopify import is_shopify_header, read_shopify
from sartor.catalog.sources.table import find_table
from sartor.errors import SartorError
from sartor.vision.photo import is_photo_file


def open_source(path: Path) -> Source:
    """A folder of photos, a Polyvore data set, an items CSV or a shop's feed."""
    if re.match(r"(?:https?|s?ftp):/", path.as_posix(), re.IGNORECASE):
        raise SartorError("A source cannot be a URL. Download the feed, and name that file.")
    if not (path.is_file() or path.is_dir()):
        raise SartorError(f"There is no file or folder {path}.")
    if path.is_dir():
        if any(map(is_catalog, (path, *path.resolve().parents))):
            raise SartorError(
                f"{path} is a catalogue, or part of one. Name the source first, then the catalogue."
            )
        polyvore = find_polyvore(path)
        return polyvore.source() if polyvore else read_folder(path)
    if is_photo_file(path):
        raise SartorError(f"{path} is one photo. Name its folder, or an items CSV that lists it.")
    with path.open("rb") as file:
        opening = file.read(100)
    if opening.startswith(b"\x1f\x8b"):
        raise SartorError(f"{path} is compressed. Unpack it with gunzip, and name that file.")
    if re.match(rb"[^\w<]*<", opening):
        return read_google_xml(path)
    needs = "`image` (an items CSV), `id` and `image_link` (Google), or Shopify's columns"
    table = find_table(path, _is_header, needs=needs)
    if "image" in table.columns:
        return read_items(table)
    return read_google_text(table) if is_google_header(table.columns) else read_shopify(table)


def _is_header(columns: Collection[str]) -> bool:
    return "image" in columns or is_google_header(columns) or is_shopify_header(columns)
