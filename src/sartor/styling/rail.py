"""Items as the arrays that a search needs, small enough to keep millions in memory."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from sartor.features import Ints, Rack
from sartor.graders.grader import Encoded, Grader
from sartor.outfit import Item
from sartor.styling.rules import Mask, role_of

_TAGS = ("ids", "keys", "products", "roles", "genders")


def fingerprints(texts: Iterable[str]) -> Ints:
    """Texts as 64-bit numbers, for telling equal from unequal within one process. Blank is 0."""
    return np.fromiter(map(hash, texts), np.int64)


def folded(text: str) -> str:
    return text.strip().casefold()


@dataclass(frozen=True, slots=True, eq=False)
class Rail:
    """N items. Their texts, but for the ids, are kept as `fingerprints`."""

    encoded: Encoded
    ids: NDArray[Any]
    keys: Ints
    """Of the ids. An outfit's sum of them names it, whatever its order."""
    products: Ints
    """Equal for the colorways of one product."""
    roles: Ints
    genders: Ints
    """0 for an item that anyone may wear."""
    columns: Mapping[str, Ints]
    """What `where` filters on."""
    size_lists: frozenset[str]
    """The texts of the `sizes` column, in which `where` looks for one size."""

    @classmethod
    def of(cls, rack: Rack, grader: Grader) -> Self:
        items = rack.items
        cells = [_cells(item) for item in items]
        genders = (folded(row.get("gender", "")) for row in cells)
        return cls(
            encoded=grader.encode(rack.features),
            ids=np.array([item.id for item in items], dtype=object),
            keys=fingerprints(item.id for item in items),
            products=fingerprints(f"group {i.group}" if i.group else f"id {i.id}" for i in items),
            roles=np.fromiter(map(role_of, items), np.int64),
            genders=fingerprints("" if gender == "unisex" else gender for gender in genders),
            columns={
                name: fingerprints(folded(row.get(name, "")) for row in cells)
                for name in set().union(*cells)
            },
            size_lists=frozenset(folded(row.get("sizes", "")) for row in cells),
        )

    @classmethod
    def concatenate(cls, rails: Sequence[Self]) -> Self:
        def column(name: str) -> Ints:
            blocks = (rail.columns.get(name, np.zeros(len(rail), np.int64)) for rail in rails)
            return np.concatenate(list(blocks))

        names, filled = set().union(*(rail.columns for rail in rails)), list(filter(None, rails))
        if len(filled) == 1 and names == filled[0].columns.keys():
            return filled[0]
        return cls(
            encoded=Encoded.concatenate([rail.encoded for rail in rails]),
            columns={name: column(name) for name in names},
            size_lists=frozenset().union(*(rail.size_lists for rail in rails)),
            **{tag: np.concatenate([getattr(rail, tag) for rail in rails]) for tag in _TAGS},
        )

    def __len__(self) -> int:
        return len(self.ids)

    def take(self, rows: Ints | slice) -> Self:
        return type(self)(
            encoded=self.encoded.take(rows),
            columns={name: column[rows] for name, column in self.columns.items()},
            size_lists=self.size_lists,
            **{tag: getattr(self, tag)[rows] for tag in _TAGS},
        )

    def suits(self, genders: Ints) -> Mask:
        """(B, N): whether each item's gender agrees with outfits of these (B, L) genders."""
        suits = np.ones((len(genders), len(self)), bool)
        for gender in set(genders.ravel().tolist()) - {0}:
            suits[(genders == gender).any(axis=1)] &= (self.genders == gender) | (self.genders == 0)
        return suits

    def fits(self, open_roles: Mask, genders: Ints) -> Mask:
        """(B, N): whether each item can join outfits with (B, R) open roles and (B, L) genders."""
        return open_roles.take(self.roles, axis=1) & self.suits(genders)


def _cells(item: Item) -> dict[str, str]:
    """An item as a row of a table. A source's own `color` column wins over the color seen."""
    return {
        "color": item.colors[0].name if item.colors else "",
        **item.attributes,
        "id": item.id,
        "part": item.part,
        "category": item.category or "",
        "title": item.title or "",
        "group": item.group or "",
    }
