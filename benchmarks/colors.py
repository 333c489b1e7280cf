"""How often the main color's name agrees with MANGO's.

Usage: python -m benchmarks.colors [SPLIT]
"""

import csv
import sys
from pathlib import Path

import numpy as np

from sartor.vision.color_names import swatches
from sartor.vision.cutout import cut_out
from sartor.vision.palette import find_palette
from sartor.vision.photo import load_photo
from scripts.photos import data_folder, mango_photos

# Each name counts for one word at most.
SHADES = {
    "NEGRO": {"black"},
    "BLANCO": {"white"},
    "ROJO": {"red", "burgundy"},
    "VERDE": {"green", "dark green", "light green", "olive green", "lime green"},
    "AZUL": {"blue", "light blue", "navy"},
    "ROSA": {"pink", "light pink", "hot pink"},
    "GRIS": {"grey", "light grey", "charcoal"},
    "MARRON": {"brown", "dark brown", "camel"},
}
# Names that lie between two words, with the words that a dictionary defines them by.
BORDERLINE = {
    "cream": {"BLANCO"},
    "taupe": {"MARRON", "GRIS"},
    "rust": {"MARRON"},
    "coral": {"ROSA"},
    "peach": {"ROSA"},
    "teal": {"AZUL", "VERDE"},
    "turquoise": {"AZUL"},
}

Named = tuple[str, list[str]]
"""MANGO's word for an item, and the names of its swatches."""


def main(split: str = "test") -> None:
    items = [(word, _names(path)) for path, word in mango_colors(split).items() if word in SHADES]
    groups = {word: [item for item in items if item[0] == word] for word in SHADES}
    groups["One swatch"] = [item for item in items if len(item[1]) == 1]
    groups["Several swatches"] = [item for item in items if len(item[1]) > 1]
    groups["All"] = items
    print("| Items | Count | Main color agrees | With borderline names | Any swatch agrees |")
    print("|---|---|---|---|---|")
    for label, group in groups.items():
        shares = np.mean([_agreement(item) for item in group], axis=0)
        print(f"| {label} | {len(group)} | {' | '.join(f'{share:.1%}' for share in shares)} |")


def mango_colors(split: str) -> dict[Path, str]:
    """MANGO's color word for each photo of a split."""
    with (data_folder() / "mango" / "items.csv").open(encoding="utf-8", newline="") as file:
        words = {row["id"]: row["color"] for row in csv.DictReader(file)}
    return {item.path: words[item.id] for item in mango_photos(split)}


def _names(path: Path) -> list[str]:
    photo = load_photo(path)
    return [swatch.name for swatch in swatches(find_palette(photo.pixels, cut_out(photo).mask))]


def _agreement(item: Named) -> tuple[bool, bool, bool]:
    word, names = item
    agrees = names[0] in SHADES[word]
    return agrees, agrees or word in BORDERLINE.get(names[0], ()), bool(SHADES[word] & set(names))


if __name__ == "__main__":
    main(*sys.argv[1:])
