"""Recommending: fixing an outfit, completing one, and dressing from a whole catalogue.

Only available items are recommended, never of two genders in one outfit. `where` narrows them
to those with a value, or one of several, in each named column. Pass an open `Catalog` to keep its
items encoded from one call to the next.
"""

import os
from collections.abc import Sequence
from dataclasses import replace

from sartor.api.resolving import CatalogSource, ItemSource, listed, read_mentions, resolve
from sartor.catalog.store import Catalog
from sartor.errors import SartorError
from sartor.graders.loading import ModelSource, load_model
from sartor.outfit import MAX_ITEMS, Explanation, Item, Part, check_outfit_size
from sartor.progress import Progress, silent
from sartor.styling.completing import complete_outfit
from sartor.styling.fixing import Fix, fix_outfit
from sartor.styling.options import COST, COUNT, MAX_COUNT, VARIETY, Action
from sartor.styling.rules import Rules, with_caution
from sartor.styling.suggesting import suggest_outfits
from sartor.styling.wardrobe import Wardrobe, Where

_HIGHEST_CHARGE = 100


def fix(
    items: Sequence[ItemSource],
    *,
    catalog: CatalogSource | None = None,
    model: ModelSource = None,
    pin: Sequence[int | str | os.PathLike[str] | Item] = (),
    actions: Sequence[Action | str] = (),
    n: int = COUNT,
    where: Where | None = None,
    dress_over_trousers: bool = False,
    progress: Progress = silent,
) -> list[Fix]:
    """The single changes that help most, best first; none if nothing adds a point.

    `pin` keeps items as they are: name them as in `items`, by id, or by position. `actions` picks
    among "swap", which needs a catalogue, "drop" and "recolor"; by default all are tried.
    """
    items = listed(items)
    check_outfit_size(len(items))
    _check_count(n)
    wanted = {_action(action) for action in listed(actions)}
    if catalog is None and (where or wanted == {Action.SWAP}):
        raise SartorError("Swaps and their filters need a catalogue. Name one with --catalog.")
    store = None if catalog is None else Catalog.of(catalog)
    pinned = _pinned(listed(pin), items, store)
    grader = load_model(model)
    given = resolve(items, catalog=store, recipe=grader.config.recipe)
    wardrobe = None
    if store is not None and Action.SWAP in (wanted or Action):
        wardrobe = Wardrobe(store, grader, where=where, progress=progress)
    fixes = fix_outfit(
        grader,
        Rules.of(grader, dress_over_trousers=dress_over_trousers),
        given,
        wardrobe,
        positions=[position for position in range(len(items)) if position not in pinned],
        actions=wanted or set(Action),
        count=n,
    )
    return [replace(f, before=with_caution(f.before), after=with_caution(f.after)) for f in fixes]


def complete(
    items: Sequence[ItemSource],
    *,
    catalog: CatalogSource,
    model: ModelSource = None,
    part: Part | str | None = None,
    n: int = COUNT,
    where: Where | None = None,
    dress_over_trousers: bool = False,
    progress: Progress = silent,
) -> list[Explanation]:
    """The outfit with the best additions, best first. The additions follow the given items.

    It adds one item of `part`. Without a part it adds all that the outfit lacks or, if nothing is
    lacking, one optional item.
    """
    items = listed(items)
    most = MAX_ITEMS - (1 if part else 3)  # An outfit can lack as many as three parts.
    if not 1 <= len(items) <= most:
        raise SartorError(f"Give 1 to {most} items to complete, not {len(items)}.")
    _check_count(n)
    wanted = None if part is None else Part.parse(part)
    store, grader = Catalog.of(catalog), load_model(model)
    given = resolve(items, catalog=store, recipe=grader.config.recipe)
    return complete_outfit(
        Wardrobe(store, grader, where=where, progress=progress),
        Rules.of(grader, dress_over_trousers=dress_over_trousers),
        given,
        part=wanted,
        count=n,
    )


def suggest(
    catalog: CatalogSource,
    *,
    model: ModelSource = None,
    n: int = COUNT,
    include: Sequence[ItemSource] = (),
    exclude: Sequence[str | Item] = (),
    variety: float = VARIETY,
    cost: float = COST,
    where: Where | None = None,
    dress_over_trousers: bool = False,
    progress: Progress = silent,
) -> list[Explanation]:
    """The best wearable outfits, best first by logit less `cost` for each optional item.

    Every outfit holds the items of `include`, which may be photos, and none of `exclude`. A
    `variety` of 0 gives the plain best; at 1, items and their look-alikes seldom come twice.
    """
    _check_count(n)
    for name, value in (("variety", variety), ("cost", cost)):
        if not 0 <= value <= _HIGHEST_CHARGE:
            raise SartorError(f"The {name} must be from 0 to {_HIGHEST_CHARGE}, not {value}.")
    include = listed(include)
    if len(include) > MAX_ITEMS:
        check_outfit_size(len(include))
    store, grader = Catalog.of(catalog), load_model(model)
    excluded = [item.id for item in store.get(map(_id, listed(exclude)))]
    included = resolve(include, catalog=store, recipe=grader.config.recipe) if include else None
    if included and (both := set(excluded) & {item.id for item in included.items}):
        raise SartorError(f"{min(both)!r} is both included and excluded. Choose one.")
    return suggest_outfits(
        Wardrobe(store, grader, where=where, progress=progress),
        Rules.of(grader, dress_over_trousers=dress_over_trousers),
        include=included,
        exclude=excluded,
        count=n,
        variety=variety,
        cost=cost,
    )


def _id(item: str | Item) -> str:
    return item.id if isinstance(item, Item) else item


def _check_count(n: int) -> None:
    if not 1 <= n <= MAX_COUNT:
        raise SartorError(f"Ask for 1 to {MAX_COUNT:,} results, not {n}.")


def _action(text: str) -> Action:
    try:
        return Action(text.strip().lower().replace("colour", "color"))
    except ValueError:
        raise SartorError(f"Unknown action {text!r}. Use one of: {', '.join(Action)}.") from None


def _pinned(
    pins: Sequence[int | str | os.PathLike[str] | Item],
    items: Sequence[ItemSource],
    catalog: Catalog | None,
) -> set[int]:
    """The positions of the pinned items."""
    ids = [mention.id for mention in read_mentions(items, catalog)]
    pinned = set()
    for pin in pins:
        if isinstance(pin, int):
            matches = {pin} & set(range(len(ids)))
        else:
            id = pin if pin in ids else read_mentions([pin], catalog)[0].id
            matches = {position for position in range(len(ids)) if ids[position] == id}
        if not matches:
            name = pin.id if isinstance(pin, Item) else pin
            raise SartorError(f"Cannot pin {name!r}: the outfit's items are {', '.join(ids)}.")
        pinned |= matches
    return pinned
