"""How fast `complete` and `suggest` are on a warm catalogue, and the memory that they take.

Usage: python -m benchmarks.recommending [--items N] [--closets N...] [--paper MODEL]
"""

import argparse
import resource
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, partial

import numpy as np

import sartor
from benchmarks.synthetic import MIX, random_items, stock
from sartor.api.demo import demo_catalog
from sartor.catalog.store import Catalog
from sartor.features import Floats
from sartor.graders.grader import Grader
from sartor.outfit import Item, Part
from sartor.styling.beam import partial_beam_search
from sartor.styling.options import COST
from sartor.styling.rules import Rules
from sartor.styling.suggesting import open_closet
from sartor.styling.wardrobe import Wardrobe

TOP = 10
OUTFIT = ["outer-1-0", "upper-1-0", "lower-1-0", "accessory-1-0"]


def timed(name: str, work: Callable[[], object], repeats: int) -> float:
    """Print and give the median seconds that the work takes."""
    seconds = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        seconds.append(time.perf_counter() - start)
    median = statistics.median(seconds)
    print(f"| {name} | {1000 * median:,.1f} ms |", flush=True)
    return median


@cache
def drawn_shapes(grader: Grader) -> Floats:
    with demo_catalog(model=grader) as demo:
        return demo.rack(None, grader.config.recipe).features.shapes


def add(catalog: Catalog, grader: Grader, items: Iterator[Item], *, seed: int = 0) -> None:
    stock(catalog, items, drawn_shapes(grader), grader.config.recipe, seed=seed)


@contextmanager
def synthetic(grader: Grader, count: int, mix: dict[Part, float]) -> Iterator[Catalog]:
    with tempfile.TemporaryDirectory() as folder, Catalog(folder, create=True) as catalog:
        add(catalog, grader, random_items(count, mix))
        yield catalog


def completing(grader: Grader, count: int) -> None:
    """The worst case: every item is of the part that is lacking."""
    with synthetic(grader, count, {Part.FEET: 1.0}) as catalog:
        add(catalog, grader, random_items(10, seed=1), seed=1)
        complete = partial(sartor.complete, OUTFIT, catalog=catalog, model=grader, n=TOP)
        timed(f"`complete`, {count:,} shoes, first call", complete, 1)
        ours = timed("warm", complete, 50)
        timed("warm, `where` keeps 2%", partial(complete, where={"brand": "brand-7"}), 20)
        lone = partial(sartor.complete, OUTFIT[1:2], catalog=catalog, model=grader, n=TOP)
        timed("warm, two parts lacking", lone, 10)
        shod = [*OUTFIT, "feet-1-0"]
        timed("`fix`, warm", partial(sartor.fix, shod, catalog=catalog, model=grader), 10)
        add(catalog, grader, random_items(1, {Part.FEET: 1.0}, seed=2), seed=2)
        timed("`complete`, first call after an upload", complete, 1)
        print(
            f"| Peak memory | {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6:.2f} GB |"
        )

        [(rail, _)] = Wardrobe(catalog, grader).offers([Part.FEET])
        vectors = rail.encoded.vectors
        name = f"Bare product and partial sort, {count:,} x {vectors.shape[1]}"
        bare = timed(name, lambda: np.argpartition(vectors @ vectors[0], -TOP)[-TOP:], 50)
        print(f"| Warm `complete` over bare | {ours / bare:.2f} |")


def suggesting(grader: Grader, count: int) -> float:
    """Gives the seconds that a list with the default variety takes."""
    with synthetic(grader, count, MIX) as catalog:
        suggest = partial(sartor.suggest, catalog, model=grader, n=TOP)
        suggest(variety=0)
        timed(f"`suggest -n {TOP} --variety 0`, {count:,} items", partial(suggest, variety=0), 5)
        return timed(f"`suggest -n {TOP}`, {count:,} items", suggest, 5)


def beam_search(grader: Grader, count: int) -> float:
    with synthetic(grader, count, MIX) as catalog:
        wardrobe = Wardrobe(catalog, grader)
        closet = open_closet(wardrobe, Rules.of(grader), include=None, exclude=(), cost=COST)
        name = f"Partial beam search, {grader.config.method} grader, {count:,} items"
        return timed(name, partial(partial_beam_search, closet), 1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--items", type=int, default=1_000_000, help="for `complete`")
    parser.add_argument("--closets", type=int, nargs="+", default=[300, 10_000])
    parser.add_argument("--model", help="in place of the shipped model")
    parser.add_argument("--paper", help="a model of the paper's method, for beam search")
    options = parser.parse_args()
    grader = sartor.load_model(options.model)
    print("| | Median |\n|---|---|")
    completing(grader, options.items)
    seconds = [suggesting(grader, count) for count in options.closets]
    for model in filter(None, (grader, options.paper)):
        beam = beam_search(sartor.load_model(model), options.closets[0])
        print(f"| That over `suggest -n {TOP}` | {beam / seconds[0]:.0f} |")


if __name__ == "__main__":
    main()
