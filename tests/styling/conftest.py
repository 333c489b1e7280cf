from dataclasses import asdict, replace
from itertools import count

import numpy as np
import pytest

import sartor
from benchmarks.synthetic import stock
from sartor.api.demo import demo_catalog
from sartor.catalog.store import Catalog
from sartor.garments import find_garment
from sartor.graders.folder import ModelConfig
from sartor.outfit import Item, Swatch


@pytest.fixture(scope="package")
def drawn():
    """The drawn closet, not to be changed."""
    with demo_catalog() as catalog:
        yield catalog


@pytest.fixture(scope="package")
def shapes(drawn):
    return drawn.rack(None, sartor.load_model().config.recipe).features.shapes


@pytest.fixture(scope="package")
def shop(shapes, tmp_path_factory):
    """Makes a catalogue of the items given, with random features."""
    seeds = count()

    def shop(items):
        catalog = Catalog(tmp_path_factory.mktemp("shop"), create=True)
        stock(catalog, items, shapes, sartor.load_model().config.recipe, seed=next(seeds))
        return catalog

    return shop


@pytest.fixture(scope="package")
def item():
    """Makes an item whose id is its category, with anything after a colon."""

    def item(id, *, available=True, group=None, **attributes):
        garment = find_garment(id.partition(":")[0])
        stated = {"available": available, "group": group, "attributes": attributes}
        colors = (Swatch("#808080", "grey", 1.0),)
        return Item(id, garment.part, colors, category=garment.name, **stated)

    return item


@pytest.fixture(scope="package")
def paper(drawn, shapes, tmp_path_factory):
    """The paper's grader with random weights, on the shipped model's features."""
    import torch
    from safetensors.torch import save_file

    from sartor.graders.paper import PaperGrader, PaperLayout, PaperNetwork
    from sartor.graders.slotted import POSITIVE, WEIGHTS

    torch.manual_seed(0)
    layout, folder = PaperLayout(shapes.shape[1], hidden=32), tmp_path_factory.mktemp("paper")
    save_file(PaperNetwork(layout).state_dict(), folder / WEIGHTS)
    recipe, settings = sartor.load_model().config.recipe, {"layout": asdict(layout)}
    grader = PaperGrader(ModelConfig("paper", recipe, 1, 8, settings=settings, folder=folder))

    # Untrained, it gives all outfits nearly one score. Spread them about 50.
    encoded = grader.encode(drawn.rack(None, recipe).features)
    logits = grader.logits(encoded, np.random.default_rng(0).integers(len(drawn), size=(99, 5)))
    grader.network.head[-1].bias[POSITIVE] -= float(logits.mean())
    grader.config = replace(grader.config, temperature=float(logits.std()))
    return grader


@pytest.fixture(params=["shipped", "paper"])
def grader(request):
    return sartor.load_model() if request.param == "shipped" else request.getfixturevalue("paper")
