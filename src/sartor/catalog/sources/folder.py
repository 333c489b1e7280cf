"""A folder of photos. A folder's name gives the part or category of the photos under it."""

import os
import re
import warnings
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

from sartor.catalog.database import check_capacity, is_catalog
from sartor.catalog.record import Listing
from sartor.catalog.sources.entry import Entry, PassedOver, Source
from sartor.catalog.sources.labels import read_folder_name
from sartor.catalog.sources.table import plain_id
from sartor.outfit import Part
from sartor.vision.decoding import SUFFIXES
from sartor.vision.photo import is_photo_file

_LITTER = {"__macosx", "@eadir", "$recycle.bin", "thumbs.db", "desktop.ini"}
_INSPECTION = re.compile(r"(?:\.mask|\.edges|(?:^|/)contact-sheet(?:-\d+)?)\.png$")


def read_folder(folder: Path) -> Source:
    if (folder / "items.csv").is_file():
        warnings.warn(
            f"Reading {folder} as plain photos. To use the parts and titles in its items.csv, "
            "index that file instead.",
            stacklevel=1,
        )
    for count, _ in enumerate(filter(_has_photo_suffix, _walk(folder)), 1):
        check_capacity(count)
    return Source(folder, _entries(folder))


def _entries(folder: Path) -> Iterator[Entry | PassedOver]:
    root = folder.resolve()
    # The top folder's name counts only as one word: "shoes" does, "tank_engine_photos" does not.
    top = root.name if root.name.isalpha() else ""
    for name in _walk(root):
        path = f"{root}{os.sep}{name}"
        if not (_has_photo_suffix(name) or is_photo_file(Path(path))):
            yield PassedOver("not photos")
            continue
        if _INSPECTION.search(name):
            yield PassedOver("written by sartor inspect")
            continue
        # A name that is not valid Unicode cannot be stored as it is.
        key = os.fsencode(name).decode(errors="backslashreplace")
        *folders, file = plain_id(key).split("/")
        stem = file.rpartition(".")[0] or file
        ids = (stem, "-".join((*folders, stem)), "-".join((*folders, file)))
        listing = Listing(*_label((top, *folders)), attributes={"image": key})
        yield Entry(key, ids, (path,), listing, key)


@lru_cache(maxsize=64)
def _label(folders: tuple[str, ...]) -> tuple[Part | None, str | None]:
    """The part and category, by the innermost folder whose name gives either."""
    for name in reversed(folders):
        part, garment = read_folder_name(name)
        if part is not None:
            return part, garment.name if garment else None
    return None, None


def _walk(folder: Path) -> Iterator[str]:
    """The relative names of visible files, in sorted order, outside any catalogue."""
    visited = set()
    for place, folders, files in os.walk(folder, onerror=_stop, followlinks=True):
        here = Path(place)
        if is_catalog(here) or here.resolve() in visited:
            folders.clear()
            continue
        visited.add(here.resolve())
        folders[:] = sorted(filter(_is_visible, folders))
        prefix = "".join(f"{name}/" for name in here.relative_to(folder).parts)
        yield from (prefix + name for name in sorted(filter(_is_visible, files)))


def _stop(error: OSError) -> None:
    """Passing over a folder that cannot be listed would make its items seem to have left."""
    raise error


def _is_visible(name: str) -> bool:
    return not name.startswith(".") and name.lower() not in _LITTER


def _has_photo_suffix(name: str) -> bool:
    return name[name.rfind(".") :].lower() in SUFFIXES
