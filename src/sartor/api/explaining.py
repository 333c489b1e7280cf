"""Explaining one outfit, or many."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path

from sartor.api.pages import check_page_path, write_page
from sartor.api.resolving import CatalogSource, ItemSource, listed, pictures, resolve
from sartor.catalog.store import Catalog
from sartor.errors import SartorError
from sartor.features import pad_outfits
from sartor.graders.explaining import explain_outfits
from sartor.graders.loading import ModelSource, load_model
from sartor.outfit import Explanation, check_outfit_size
from sartor.progress import Progress, silent
from sartor.styling.rules import with_caution

_BLOCK = 512


def explain(
    items: Sequence[ItemSource],
    *,
    catalog: CatalogSource | None = None,
    model: ModelSource = None,
    html: str | os.PathLike[str] | None = None,
) -> Explanation:
    """Score an outfit and say why.

    An item is a photo (a path, bytes, a Pillow image or an array) or an id in `catalog`. To state
    its part, write `"upper=shirt.jpg"` or `("upper", photo)`. `html` names a file for a page with
    the pictures.
    """
    items = listed(items)
    check_outfit_size(len(items))
    if html is not None:
        check_page_path(html)
    grader = load_model(model)
    rack = resolve(items, catalog=catalog, recipe=grader.config.recipe)
    _check_distinct([(item.id, item.photo) for item in rack.items])
    outfit = pad_outfits([range(len(rack))])
    encoded = grader.encode(rack.features)
    explanation = with_caution(explain_outfits(grader, rack.items, encoded, outfit)[0])
    if html is not None:
        from sartor.report.page import explanation_page

        write_page(html, explanation_page(explanation, pictures(items, catalog=catalog)))
    return explanation


def grade(
    catalog: CatalogSource,
    outfits: str | os.PathLike[str] | Iterable[Sequence[str]],
    *,
    model: ModelSource = None,
    progress: Progress = silent,
) -> Iterator[Explanation]:
    """Explain many outfits, in order: lists of ids, an outfits CSV or a JSON Lines file.

    Every outfit is checked before the first is explained.
    """
    named = _named(outfits)
    for name, ids in named:
        try:
            check_outfit_size(len(ids))
            _check_distinct([(id, "") for id in ids])
        except SartorError as error:
            raise SartorError(f"Outfit {name}: {error}") from None
    grader = load_model(model)
    wanted = list(dict.fromkeys(id for _, ids in named for id in ids))
    if not wanted:
        return iter(())
    rack = Catalog.of(catalog).rack(wanted, grader.config.recipe, progress=progress)
    encoded = grader.encode(rack.features)
    row_of = {id: row for row, id in enumerate(wanted)}

    def explain_block(start: int) -> list[Explanation]:
        block = [[row_of[id] for id in ids] for _, ids in named[start : start + _BLOCK]]
        return explain_outfits(grader, rack.items, encoded, pad_outfits(block))

    blocks = map(explain_block, range(0, len(named), _BLOCK))
    return map(with_caution, chain.from_iterable(blocks))


def _check_distinct(items: Sequence[tuple[str, str]]) -> None:
    """Refuse an (id, photo) named twice: an item matches itself, which would inflate the score."""
    for (id, _), count in Counter(items).items():
        if count > 1:
            raise SartorError(f"{id!r} is in the outfit more than once. Name each item once.")


def _named(
    outfits: str | os.PathLike[str] | Iterable[Sequence[str]],
) -> list[tuple[str, Sequence[str]]]:
    if isinstance(outfits, str | os.PathLike):
        from sartor.catalog.sources.outfits import read_outfits

        return [(row.name, row.items) for row in read_outfits(Path(outfits))]
    return [(str(number), ids) for number, ids in enumerate(outfits, start=1)]
