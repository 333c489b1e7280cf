"""Splits and folds that share no product.

A few shoes and earrings link nearly all outfits, so connected components will not do. Communities
of products that are worn together are dealt to the sides, and each outfit is trimmed to its side.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from sartor.errors import require_extra
from sartor.features import ABSENT, Ints
from sartor.outfit import MIN_ITEMS, Item

# A community may fill this much of the smallest side. Finer ones share out more evenly, but cut
# through more outfits.
GRAIN = 0.5


def split_outfits(items: Sequence[Item], outfits: Ints, shares: Sequence[float]) -> list[Ints]:
    """Divide (B, L) outfits into one array for each share. The same outfits give the same split."""
    sides = _deal_sides(items, outfits, shares, seed=0)
    homes = _homes(sides, len(shares))
    return [
        trim(outfits[homes == side], sides[homes == side] == side) for side in range(len(shares))
    ]


def folds(
    items: Sequence[Item], outfits: Ints, count: int, *, seed: int = 0
) -> list[tuple[Ints, Ints]]:
    """For each fold, the outfits to fit and the outfits held out. A fold may be empty."""
    sides = _deal_sides(items, outfits, [1 / count] * count, seed=seed)
    homes = _homes(sides, count)
    return [
        (
            trim(outfits[homes != fold], sides[homes != fold] != fold),
            trim(outfits[homes == fold], sides[homes == fold] == fold),
        )
        for fold in range(count)
    ]


def trim(outfits: Ints, keep: NDArray[np.bool_]) -> Ints:
    """Take out the items that (B, L) `keep` does not mark, and the outfits left too small."""
    keep = keep & (outfits != ABSENT)
    kept_first = np.argsort(~keep, axis=1, kind="stable")
    trimmed = np.take_along_axis(np.where(keep, outfits, ABSENT), kept_first, axis=1)
    return trimmed[np.flatnonzero(keep.sum(axis=1) >= MIN_ITEMS)]


def _homes(sides: Ints, count: int) -> Ints:
    """The (B,) side that holds most of each outfit."""
    homes: Ints = (sides[:, :, None] == np.arange(count)).sum(axis=1).argmax(axis=1)
    return homes


def _deal_sides(
    items: Sequence[Item], outfits: Ints, shares: Sequence[float], *, seed: int
) -> Ints:
    """The (B, L) side of every item, `ABSENT` for padding."""
    require_extra("train", "networkx", purpose="Splitting outfits")
    products = _products(items)
    worn = [sorted({products[row] for row in rows if row != ABSENT}) for rows in outfits.tolist()]
    wearings = Counter(product for outfit in worn for product in outfit)

    def weight(community: list[int]) -> int:
        return sum(wearings[product] for product in community)

    side_of = np.full(len(items), ABSENT)
    dealt = np.zeros(len(shares))
    dealt_in: dict[str | None, NDArray[np.float64]] = defaultdict(lambda: np.zeros(len(shares)))
    limit = GRAIN * min(shares) * wearings.total()
    communities = _communities(worn, lambda community: weight(community) <= limit, seed)
    for community in sorted(communities, key=weight, reverse=True):
        collection = dealt_in[items[community[0]].attributes.get("collection")]
        # The side furthest below its share of this collection; on a tie, of all collections.
        side = np.lexsort((dealt / shares, collection / shares))[0]
        side_of[community] = side
        collection[side] += weight(community)
        dealt[side] += weight(community)
    return np.where(outfits == ABSENT, ABSENT, side_of[products][outfits])


def _products(items: Sequence[Item]) -> list[int]:
    """For each item, the first row of its product: items that share a group or a photo."""
    from networkx.utils import UnionFind

    same = UnionFind()
    for row, item in enumerate(items):
        marks = [("group", item.group), ("photo", item.photo)]
        same.union(row, *(mark for mark in marks if mark[1]))
    first: dict[object, int] = {}
    return [first.setdefault(same[row], row) for row in range(len(items))]


def _communities(
    worn: list[list[int]], is_small: Callable[[list[int]], bool], seed: int
) -> list[list[int]]:
    """Louvain communities of the products in these outfits, large ones divided again."""
    import networkx as nx

    together = Counter(pair for outfit in worn for pair in combinations(outfit, 2))
    found = []
    pending = [(sorted({product for outfit in worn for product in outfit}), sorted(together))]
    while pending:
        products, pairs = pending.pop()
        # Built in sorted order, on which Louvain's result depends.
        graph = nx.empty_graph(products)
        graph.add_weighted_edges_from((*pair, together[pair]) for pair in pairs)
        for members in map(sorted, nx.community.louvain_communities(graph, seed=seed)):
            if is_small(members) or members == products:
                found.append(members)
            else:
                inside = set(members)
                pending.append((members, [pair for pair in pairs if inside.issuperset(pair)]))
    return sorted(found)
