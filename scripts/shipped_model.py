"""Trains the model that comes with Sartor, on all of MANGO's outfits.

python -m scripts.shipped_model CATALOG    a catalogue of mango/items.csv
"""

from pathlib import Path

import typer

from sartor import Catalog
from sartor.catalog.sources.outfits import read_outfits
from sartor.graders.loading import SHIPPED
from sartor.training.corpus import Corpus, Lookbook
from sartor.training.pairwise import ABOUT, fit_pairwise
from sartor.vision.recipes import DEFAULT_RECIPE
from scripts.photos import data_folder

DATA = """\
## Data
Outfits made by MANGO's stylists, with their product photos, as MANGO published them for the UPC
Datathon 2023 (`data-science-mango/datathon-2023-fashion-compatibility`). No licence is stated for
these data, so check your own position before commercial use, or train on your own outfits. The
model holds none of the photos.

That is one brand, womenswear only, and two collections (2019 and 2023), photographed in a studio.
It has not seen menswear, children's clothes or sportswear outfits, and it favours matching colours
more than many people do. It was trained on every MANGO item, so MANGO's test questions cannot
measure it."""


def main(catalog: Path) -> None:
    store = Catalog(catalog)
    rows = read_outfits(data_folder() / "mango" / "all-outfits.csv")
    corpus = Corpus.of(store, Lookbook.of(store, rows, hold_out=False), DEFAULT_RECIPE)
    print(fit_pairwise(corpus, SHIPPED, about=f"{ABOUT}\n\n{DATA}"))


if __name__ == "__main__":
    typer.run(main)
