"""Counting a feed's items before they are put together, to refuse too many at once."""

from array import array
from functools import lru_cache

import numpy as np

from sartor.catalog.database import MAX_CATALOG_ITEMS, check_capacity
from sartor.catalog.sources.products import colorway
from sartor.catalog.sources.taxonomy import classify


class Tally:
    """The distinct colorways of a feed's rows, at eight bytes each."""

    def __init__(self) -> None:
        self._hashes = array("q")
        self._room = MAX_CATALOG_ITEMS
        self._passed_over: str | None = None

    def add(self, product: str, color: str, standard_category: str, own_category: str) -> None:
        """Count one row, unless its categories, or those of the rows above it, are not clothing."""
        if product == self._passed_over or not _may_be_worn(standard_category, own_category):
            self._passed_over = product
            return
        self._hashes.append(hash((product, color and _colorway(color))))
        if len(self._hashes) > self._room:
            self.check()

    def check(self) -> None:
        """Refuse the feed if it has had too many items so far."""
        self._hashes = array("q", np.unique(self._hashes).tobytes())
        check_capacity(len(self._hashes))
        # Just under the limit, every further size would otherwise cost a check.
        self._room = max(MAX_CATALOG_ITEMS, len(self._hashes) + MAX_CATALOG_ITEMS // 4)


_colorway = lru_cache(maxsize=4096)(colorway)


@lru_cache(maxsize=4096)
def _may_be_worn(standard_category: str, own_category: str) -> bool:
    return classify(standard_category.strip(), own_category, None) is not None
