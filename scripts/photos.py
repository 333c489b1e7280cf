"""The labelled photos in `SARTOR_DATA`, with their splits."""

import csv
import os
from dataclasses import dataclass
from pathlib import Path

from sartor.catalog.store import Catalog
from sartor.features import Floats
from sartor.outfit import Part
from sartor.vision.recipes import DEFAULT_RECIPE


@dataclass(frozen=True, slots=True)
class Labelled:
    id: str
    path: Path
    part: Part
    category: str
    source: str
    """The contributor, or the product: photos of one source never straddle a fold."""
    by_phone: bool


def data_folder() -> Path:
    if "SARTOR_DATA" not in os.environ:
        raise SystemExit("Set SARTOR_DATA to the folder that holds mango/ and closet/.")
    return Path(os.environ["SARTOR_DATA"])


def closet_photos(split: str) -> list[Labelled]:
    """Phone photos; `split` is train or test."""
    folder = data_folder() / "closet"
    rows = _rows(folder / "items.csv")
    return [_labelled(folder, row, "contributor") for row in rows if row["split"] == split]


def mango_photos(split: str) -> list[Labelled]:
    """Studio photos of the items worn in a split's outfits: train, valid or test."""
    folder = data_folder() / "mango"
    worn = {row["item"] for row in _rows(folder / "outfits.csv") if row["split"] == split}
    rows = _rows(folder / "items.csv")
    return [_labelled(folder, row, "group") for row in rows if row["id"] in worn]


def cached_shapes(catalog: Path, photos: list[Labelled]) -> Floats:
    """(N, D) the photos' vectors of the default recipe, from a catalogue that indexed them."""
    with Catalog(catalog) as opened:
        return opened.rack([photo.id for photo in photos], DEFAULT_RECIPE).features.shapes


def _rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def _labelled(folder: Path, row: dict[str, str], source: str) -> Labelled:
    return Labelled(
        row["id"],
        folder / row["image"],
        Part(row["part"]),
        row["category"],
        row[source],
        source == "contributor",
    )
