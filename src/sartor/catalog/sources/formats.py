"""Which reader a source needs, judged by its content."""

from collections.abc import Collection
from pathlib import Path

from sartor.catalog.database import is_catalog
from sartor.catalog.sources.entry import Source
from sartor.catalog.sources.folder import read_folder
from sartor.catalog.sources.items import read_items
from sartor.catalog.sources.polyvore import find_polyvore
from sartor.catalog.sources.table import find_table
from sartor.errors import SartorError


def open_source(path: Path) -> Source:
    """A folder of photos, a Polyvore data set, an items CSV or a shop's feed."""
    if not path.exists():
        raise SartorError(f"There is no file or folder {path}.")
    if path.is_dir():
        if any(map(is_catalog, (path, *path.resolve().parents))):
            raise SartorError(
                f"{path} is a catalogue, or part of one. Name the source first, then the catalogue."
            )
        polyvore = find_polyvore(path)
        return polyvore.source() if polyvore else read_folder(path)
    return read_items(find_table(path, _is_header, needs="an `image` column"))


def _is_header(columns: Collection[str]) -> bool:
    return "image" in columns
