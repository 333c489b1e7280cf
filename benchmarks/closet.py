"""How good the recommendations are, on MANGO outfits that the models never saw.

Usage: python -m benchmarks.closet CATALOG --model MODEL [--paper MODEL] [--split valid]

CATALOG holds `mango/items.csv`, indexed.
"""

import argparse
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

import sartor
from benchmarks.enumeration import wearable_outfits
from sartor.catalog.sources.questions import Questions, read_questions
from sartor.catalog.store import Catalog
from sartor.features import ABSENT, Ints, pad_outfits
from sartor.graders.folder import training_photos
from sartor.graders.grader import Grader
from sartor.outfit import PARTS, Item, Part
from sartor.styling.beam import partial_beam_search
from sartor.styling.closet import Closet, Outfits
from sartor.styling.options import COST
from sartor.styling.rail import Rail
from sartor.styling.rules import Rules
from sartor.styling.suggesting import find_outfits
from sartor.training.negatives import Pools
from scripts.photos import data_folder

TOP = 10
CANDIDATES = 20
ROUNDING = 1e-4
FORMS = [
    Counter([*outer, *body, Part.FEET])
    for outer in ([], [Part.OUTER])
    for body in ([Part.UPPER, Part.LOWER], [Part.FULL])
]

Method = Callable[[Closet], Outfits]


def our_search(closet: Closet) -> Outfits:
    return find_outfits(closet, TOP)


class Showroom:
    """One split's items as one grader sees them, from which closets are made."""

    def __init__(self, catalog: Catalog, ids: Sequence[str], model: str) -> None:
        self.grader: Grader = sartor.load_model(model)
        rack = catalog.rack(ids, self.grader.config.recipe)
        self.items, self.rail = rack.items, Rail.of(rack, self.grader)

    def closet(self, rows: Ints, cost: float = COST) -> Closet:
        parts = self.rail.encoded.parts[rows]
        pools = [self.rail.take(rows[parts == part.code]) for part in PARTS]
        return Closet(self.grader, Rules.of(self.grader), None, pools, cost)


def unseen_outfits(
    catalog: Catalog, questions: Questions, models: Sequence[str]
) -> list[tuple[str, ...]]:
    """Each real outfit followed by its two negatives, unless a model was trained on a photo there.

    A few photos are in two of MANGO's splits, under different ids.
    """
    trained = frozenset().union(*(training_photos(Path(model)) for model in models))
    listed = [question.items for question in questions.compatibility]
    triples = [listed[real : real + 3] for real in range(0, len(listed), 3)]
    unseen = [
        triple
        for triple in triples
        if trained.isdisjoint(item.photo for item in catalog.get(sum(triple, ())))
    ]
    print(f"{len(unseen)} of {len(triples)} real outfits, with their negatives, are unseen.")
    if len(unseen) < len(triples) / 2:
        raise SystemExit("Name models that were trained without this split.")
    return [outfit for triple in unseen for outfit in triple]


def takes_a_form(items: Sequence[Item]) -> bool:
    counts = Counter(item.part for item in items)
    return counts.pop(Part.ACCESSORY, 0) <= 3 and counts in FORMS


def share(hits: Sequence[float]) -> str:
    """A mean as a percentage, with its standard error."""
    return f"{100 * np.mean(hits):.1f} ± {100 * np.std(hits) / np.sqrt(len(hits)):.1f}%"


def recall(top: Sequence[set[str]], real: set[str]) -> tuple[bool, bool]:
    """Whether the real outfit is listed exactly, and whether it, a subset or a superset is."""
    return real in top, any(outfit <= real or outfit >= real for outfit in top)


def closet_test(ours: Showroom, paper: Showroom | None, cases: list[tuple[set[str], Ints]]) -> None:
    """Is a real outfit among the top 10 from a closet of its items and those of two negatives?"""
    methods: list[tuple[str, Showroom, Method]] = [
        ("Our search, default grader", ours, our_search),
        ("Partial beam search, default grader", ours, partial_beam_search),
    ]
    if paper is not None:
        methods.append(("Partial beam search, paper's grader", paper, partial_beam_search))
    print(f"\n| {len(cases)} closets | Cost | Exactly | With subsets and supersets |")
    print("|---|---|---|---|")
    rng, hits = np.random.default_rng(0), defaultdict(list)
    for real, rows in cases:
        outfits, _ = wearable_outfits([ours.items[row] for row in rows])
        drawn = rng.permutation(outfits)[:TOP]
        top = [set(ours.rail.ids[rows[outfit[outfit != ABSENT]]]) for outfit in drawn]
        hits["Ten wearable outfits at random | "].append(recall(top, real))
        for name, showroom, search in methods:
            for cost in (0, COST):
                closet = showroom.closet(rows, cost)
                top = [set(closet.name_items(outfit)) for outfit in search(closet).rows[:TOP]]
                hits[f"{name} | {cost}"].append(recall(top, real))
    for name, pairs in hits.items():
        print(f"| {name} | {' | '.join(map(share, zip(*pairs, strict=True)))} |")


def search_quality(ours: Showroom, name: str, closets: Sequence[Ints], *, enumerate: bool) -> None:
    """Our best outfit beside beam search's and, where that can be listed, the true best."""
    found, beams, truths, sizes = [], [], [], []
    for rows in closets:
        closet = ours.closet(rows)
        found.append(our_search(closet).values.max(initial=-np.inf))
        beams.append(partial_beam_search(closet).values.max(initial=-np.inf))
        if enumerate:
            outfits, optional = wearable_outfits([ours.items[row] for row in rows])
            logits = ours.grader.logits(ours.rail.encoded.take(rows), outfits)
            truths.append((logits - COST * optional).max(initial=-np.inf))
            sizes.append(len(outfits))
    cells = [f"{len(closets)} {name}", f"{np.median(sizes):,.0f}" if sizes else ""]
    for values in (found, beams):
        cells.append(f"{np.isclose(values, truths, 0, ROUNDING).mean():.1%}" if truths else "")
    ahead = np.array(found) >= np.array(beams) - ROUNDING
    better = np.array(found) > np.array(beams) + ROUNDING
    print(f"| {' | '.join(cells)} | {ahead.mean():.1%} | {better.mean():.1%} |", flush=True)


def restoring(catalog: Catalog, ours: Showroom, questions: Questions, real: Ints) -> None:
    """How often `fix` swaps the original back in, when it is one of 20 of its kind."""
    ids, rng = ours.rail.ids, np.random.default_rng(0)
    row_of, pools = {id: row for row, id in enumerate(ids)}, Pools(ours.items, real)
    originals = defaultdict(set)
    for outfit in ({*ids[row[row != ABSENT]]} for row in real):
        for id in outfit:
            originals[frozenset(outfit - {id})].add(id)
    hits = defaultdict(list)
    for question in questions.misfit:
        if not row_of.keys() >= set(question.items):
            continue
        misfit = question.items[question.misfit]
        part = ours.items[row_of[misfit]].part
        answers = originals[frozenset(question.items) - {misfit}]
        answers = sorted(id for id in answers if ours.items[row_of[id]].part is part)
        if not answers:
            continue
        original = answers[rng.integers(len(answers))]
        # Rivals are drawn by occurrence, as the original was. `fix` lists one colorway of each.
        products = {ours.items[row_of[id]].group: None for id in (*question.items, *answers)}
        for row in pools.draw(np.full(50 * CANDIDATES, row_of[original]), rng):
            products.setdefault(ours.items[row].group, ids[row])
        rivals = [id for id in products.values() if id][: CANDIDATES - 1]
        if len(rivals) < CANDIDATES - 1:
            continue
        where = {"id": [original, *rivals]}
        fixes = sartor.fix(
            question.items, catalog=catalog, model=ours.grader, actions=["swap"], where=where, n=5
        )
        swaps = [(fix.item.id, fix.after.items[fix.position].id) for fix in fixes]
        hits["first"].append((misfit, original) in swaps[:1])
        hits["five"].append((misfit, original) in swaps)
    print(f"\n| {len(hits['first'])} misfit questions | `fix` | Chance, at most |\n|---|---|---|")
    print(f"| The first swap restores the outfit | {share(hits['first'])} | {1 / CANDIDATES:.0%} |")
    print(f"| One of the first five does | {share(hits['five'])} | {5 / CANDIDATES:.0%} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("catalog")
    parser.add_argument("--model", required=True, help="a pairwise model")
    parser.add_argument("--paper", help="a model of the paper's method")
    parser.add_argument("--split", choices=("valid", "test"), default="test")
    parser.add_argument("--closets", type=int, default=200, help="random closets of 30 items")
    options = parser.parse_args()

    catalog = Catalog(options.catalog)
    questions = read_questions(data_folder() / "mango" / "questions", options.split)
    models = [model for model in (options.model, options.paper) if model]
    listed = unseen_outfits(catalog, questions, models)
    ids = sorted({id for outfit in listed for id in outfit})
    ours, *paper = (Showroom(catalog, ids, model) for model in models)
    rows = [np.searchsorted(ids, outfit) for outfit in listed]
    cases = [
        (set(listed[real]), np.unique(np.concatenate(rows[real : real + 3])))
        for real in range(0, len(rows), 3)
        if takes_a_form([ours.items[row] for row in rows[real]])
    ]
    closet_test(ours, paper[0] if paper else None, cases)

    rng = np.random.default_rng(0)
    print(
        "\n| Closets | Outfits, median | Ours exact | Beam exact | Ours at least beam's | Better |"
    )
    print("|---|---|---|---|---|---|")
    search_quality(ours, "of the closet test", [rows for _, rows in cases], enumerate=True)
    for size, count in (
        (30, options.closets),
        (100, options.closets // 4),
        (300, options.closets // 40),
    ):
        closets = [rng.choice(len(ids), size, replace=False) for _ in range(count)]
        search_quality(ours, f"of {size} random items", closets, enumerate=size <= 30)
    restoring(catalog, ours, questions, pad_outfits(rows[::3]))


if __name__ == "__main__":
    main()
