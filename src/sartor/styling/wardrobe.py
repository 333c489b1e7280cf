"""A catalogue's available items, encoded once and kept up to date."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice, pairwise
from threading import Lock
from weakref import WeakKeyDictionary

import numpy as np

from sartor.catalog.sources.labels import read_gender
from sartor.catalog.sources.table import column_name
from sartor.catalog.store import BLOCK, Catalog
from sartor.errors import SartorError
from sartor.features import Ints, Rack, Recipe, pad_outfits
from sartor.graders.explaining import explain_outfits
from sartor.graders.grader import Grader
from sartor.outfit import PARTS, Explanation, Part
from sartor.progress import Progress, silent
from sartor.styling.rail import Rail, fingerprints, folded
from sartor.styling.rules import Mask

Where = Mapping[str, str | Sequence[str]]
"""Columns, each with the value or the values to accept."""

_BLOCKS_A_BATCH = 32
"""Large arrays go back to the system when freed; hundreds of small ones would stay resident."""


class Wardrobe:
    """What may be recommended: the available items that pass `where`, on one rail for each part."""

    def __init__(
        self,
        catalog: Catalog,
        grader: Grader,
        *,
        where: Where | None = None,
        progress: Progress = silent,
    ) -> None:
        self.catalog = catalog
        self.grader = grader
        stock = _STOCKS.setdefault(catalog, WeakKeyDictionary()).setdefault(grader, _Stock())
        self._rails = stock.refreshed(catalog, grader, progress)
        self._wanted = _read_where(where or {}, self._rails.values())

    def offers(self, parts: Iterable[Part] = PARTS) -> Iterator[tuple[Rail, Mask]]:
        """The rail of each of these parts that has any items, and which of them pass `where`."""
        for rail in filter(None, map(self._rails.get, parts)):
            passing = np.ones(len(rail), bool)
            for name, values in self._wanted:
                passing &= np.isin(rail.columns.get(name, 0), values)
            yield rail, passing

    def explain(
        self, given: Rack | None, outfits: Sequence[Sequence[int | str]]
    ) -> list[Explanation]:
        """Explain outfits made of rows of `given` and ids in the catalogue."""
        if not outfits:
            return []
        ids = list({id: None for outfit in outfits for id in outfit if isinstance(id, str)})
        found = self.catalog.rack(ids, self.grader.config.recipe) if ids else None
        rack = Rack.concatenate([rack for rack in (given, found) if rack])
        row_of = {name: row for row, name in enumerate([*range(len(rack) - len(ids)), *ids])}
        rows = pad_outfits([[row_of[name] for name in outfit] for outfit in outfits])
        return explain_outfits(self.grader, rack.items, self.grader.encode(rack.features), rows)


def _read_where(where: Where, rails: Collection[Rail]) -> list[tuple[str, Ints]]:
    """Each column's name, with the fingerprints of the texts that pass."""
    known = sorted({name for rail in rails for name in rail.columns})
    wanted = []
    for heading, values in where.items():
        name = column_name(heading)
        if known and name not in known:
            raise SartorError(
                f"The catalogue has no column {heading!r}. Filter on one of: {', '.join(known)}."
            )
        texts = set(map(folded, [values] if isinstance(values, str) else values))
        if name == "gender":
            texts = {read_gender(text) or text for text in texts}
        elif name == "color":
            texts |= {text.replace("gray", "grey") for text in texts}
        elif name == "sizes":
            lists = (sizes for rail in rails for sizes in rail.size_lists)
            texts |= {sizes for sizes in lists if not texts.isdisjoint(sizes.split(", "))}
        wanted.append((name, fingerprints(texts)))
    return wanted


@dataclass
class _Stock:
    """A catalogue as one grader sees it. A rail is never changed, so threads can share it."""

    rails: Mapping[Part, Rail] = field(default_factory=dict)
    revision: int | None = None
    lock: Lock = field(default_factory=Lock)

    def refreshed(
        self, catalog: Catalog, grader: Grader, progress: Progress
    ) -> Mapping[Part, Rail]:
        with self.lock:
            # Read first: a write that lands during the refresh is then met again by the next.
            revision, recipe = catalog.revision, grader.config.recipe
            if self.revision is None:
                self.rails = _hang({}, catalog.racks(recipe, progress=progress), grader)
            elif self.revision != revision:
                changed = catalog.changed_since(self.revision)
                keys = fingerprints(changed)
                kept = {part: _without(rail, keys) for part, rail in self.rails.items()}
                self.rails = _hang(kept, _racks_of(changed, catalog, recipe, progress), grader)
            self.revision = revision
            return self.rails


_STOCKS: WeakKeyDictionary[Catalog, WeakKeyDictionary[Grader, _Stock]] = WeakKeyDictionary()


def _racks_of(
    ids: Sequence[str], catalog: Catalog, recipe: Recipe, progress: Progress
) -> Iterator[Rack]:
    """Those of the items that have not been removed, in blocks."""
    for start in range(0, len(ids), BLOCK):
        if present := [id for id in ids[start : start + BLOCK] if id in catalog]:
            yield catalog.rack(present, recipe, progress=progress)


def _without(rail: Rail, keys: Ints) -> list[Rail]:
    """The stretches of a rail between these items. They are views, so a rail is copied once."""
    gaps = [-1, *np.flatnonzero(np.isin(rail.keys, keys)).tolist(), len(rail)]
    return [rail.take(slice(gap + 1, following)) for gap, following in pairwise(gaps)]


def _hang(
    kept: Mapping[Part, list[Rail]], racks: Iterable[Rack], grader: Grader
) -> dict[Part, Rail]:
    """One rail for each part: what is kept, then the available items of these racks."""
    stretches = defaultdict(list, kept)
    blocks = (Rail.of(rack, grader).take(_available(rack)) for rack in racks)
    while batch := list(islice(blocks, _BLOCKS_A_BATCH)):
        rail = Rail.concatenate(batch)
        for part in PARTS:
            stretches[part].append(rail.take(np.flatnonzero(rail.encoded.parts == part.code)))
    return {part: Rail.concatenate(stretches.pop(part)) for part in list(stretches)}


def _available(rack: Rack) -> Ints:
    return np.flatnonzero([item.available for item in rack.items])
