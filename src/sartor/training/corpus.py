"""Outfits to learn from or to measure on, as rows of one rack."""

import hashlib
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, Self

import numpy as np

from sartor.catalog.sources.outfits import SPLITS, OutfitRow
from sartor.catalog.store import Catalog
from sartor.errors import SartorError
from sartor.features import ABSENT, Ints, Rack, Recipe, pad_outfits
from sartor.graders.slots import fit_slots
from sartor.outfit import MAX_ITEMS, MIN_ITEMS, Item
from sartor.progress import Progress, silent
from sartor.training.splits import split_outfits

HeldOut = Literal["valid", "test"]

SHARES = (0.7, 0.15, 0.15)
"""Of the wearings of items, for each of `SPLITS`."""


@dataclass(frozen=True, slots=True, eq=False)
class Lookbook:
    """Real outfits in their splits, each (B, L) rows of `items`. No features are needed yet."""

    items: tuple[Item, ...]
    train: Ints
    valid: Ints
    test: Ints

    @classmethod
    def of(cls, catalog: Catalog, rows: Sequence[OutfitRow], *, hold_out: bool = True) -> Self:
        """Keep the splits that the rows state or, if they state none, make them.

        Without `hold_out`, every outfit is for training.
        """
        items, outfits, splits = _match(catalog, rows)
        if not hold_out:
            return cls(items, outfits, outfits[:0], outfits[:0])
        if not any(splits):
            return cls(items, *split_outfits(items, outfits, SHARES))
        if not all(splits):
            raise SartorError(
                f"{splits.count(None)} of the {len(splits)} outfits have no split. "
                "Give every outfit a split, or none."
            )
        return cls(items, *(outfits[np.array(splits) == split] for split in SPLITS))

    def holding_out(self, split: HeldOut) -> Self:
        """The same, with this split taken from the training outfits if it is empty."""
        if self.counts[split] or not len(self.train):
            return self
        train, held_out = split_outfits(self.items, self.train, SHARES[:2])
        valid, test = (held_out, self.test) if split == "valid" else (self.valid, held_out)
        return type(self)(self.items, train, valid, test)

    @property
    def counts(self) -> dict[str, int]:
        """How many outfits each split has."""
        return {split: len(getattr(self, split)) for split in SPLITS}

    @property
    def digest(self) -> str:
        """Changes with any item, outfit or split."""
        outfits = [getattr(self, split).tolist() for split in SPLITS]
        return hashlib.sha256(repr((self.items, outfits)).encode()).hexdigest()

    def require(self, *splits: str) -> None:
        """Refuse to go on if one of these splits is empty."""
        if empty := [split for split in splits if not self.counts[split]]:
            counts = ", ".join(f"{count} {split}" for split, count in self.counts.items())
            raise SartorError(
                f"There are no {' or '.join(empty)} outfits ({counts}). Mark some so in a `split` "
                "column or, if none is marked, add more outfits, of more items."
            )

    def ids(self, outfits: Ints) -> list[str]:
        """The ids of the items in these outfits."""
        return [self.items[row].id for row in worn_rows(outfits)]

    def photos(self, outfits: Ints) -> set[str]:
        """The hashes of the photos in these outfits."""
        return {self.items[row].photo for row in worn_rows(outfits)}


@dataclass(frozen=True, slots=True, eq=False)
class Corpus:
    """What a model may learn from: (B, L) rows of `rack`. The test split is not here."""

    rack: Rack
    recipe: Recipe
    train: Ints
    valid: Ints

    @classmethod
    def of(
        cls,
        catalog: Catalog,
        lookbook: Lookbook,
        recipe: Recipe,
        *,
        device: str = "cpu",
        progress: Progress = silent,
    ) -> Self:
        """Load the features of the training and validation items."""
        outfits = np.concatenate([lookbook.train, lookbook.valid])
        rack = catalog.rack(lookbook.ids(outfits), recipe, device=device, progress=progress)
        rows = renumber(outfits)
        return cls(rack, recipe, rows[: len(lookbook.train)], rows[len(lookbook.train) :])

    @property
    def outfits(self) -> Ints:
        """Both splits, for a method that cross-validates."""
        return np.concatenate([self.train, self.valid])

    @property
    def over_slots(self) -> int:
        """How many training outfits have more items than fit the paper's slots."""
        return int(np.sum(~fit_slots(self.rack.features.parts, self.train)))

    def photos(self, outfits: Ints) -> set[str]:
        """The hashes of the photos in these outfits."""
        return {self.rack.items[row].photo for row in worn_rows(outfits)}


def worn_rows(outfits: Ints) -> Ints:
    """The distinct rows in an array of outfits, in rising order."""
    return np.unique(outfits[outfits != ABSENT])


def renumber(outfits: Ints) -> Ints:
    """The same outfits, as positions in their `worn_rows`."""
    return np.where(outfits == ABSENT, ABSENT, np.searchsorted(worn_rows(outfits), outfits))


def outfit_sizes(outfits: Ints) -> Ints:
    """The (B,) number of items in each outfit."""
    sizes: Ints = np.count_nonzero(outfits != ABSENT, axis=-1)
    return sizes


def _match(
    catalog: Catalog, rows: Sequence[OutfitRow]
) -> tuple[tuple[Item, ...], Ints, list[str | None]]:
    """The catalogue's items in these rows, the usable outfits and their splits.

    All are sorted, so that the order of a file's lines changes neither a split nor a model.
    """
    named = sorted({name for row in rows for name in row.items})
    row_of = {name: row for row, name in enumerate(name for name in named if name in catalog)}
    unknown = [name for name in named if name not in row_of]
    matched = [(sorted({row_of[n] for n in row.items if n in row_of}), row.split) for row in rows]
    usable = [pair for pair in matched if MIN_ITEMS <= len(pair[0]) <= MAX_ITEMS]
    usable.sort(key=lambda pair: pair[0])
    if not usable:
        cause = f", which lacks ids such as {unknown[0]!r}" if unknown else ""
        raise SartorError(
            f"None of the {len(rows)} outfits has {MIN_ITEMS} to {MAX_ITEMS} items that are in "
            f"the catalogue{cause}. `sartor items` lists its ids."
        )
    if unknown:
        warnings.warn(
            f"Left out {len(unknown)} of the outfits' {len(named)} items, such as {unknown[0]!r}, "
            "because they are not in the catalogue.",
            stacklevel=2,
        )
    if len(usable) < len(rows):
        warnings.warn(
            f"Left out {len(rows) - len(usable)} of the {len(rows)} outfits, because they do not "
            f"have {MIN_ITEMS} to {MAX_ITEMS} items that are in the catalogue.",
            stacklevel=2,
        )
    outfits = pad_outfits([outfit for outfit, _ in usable])
    return tuple(catalog.get(list(row_of))), outfits, [split for _, split in usable]
