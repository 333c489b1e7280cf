"""Building and looking after a catalogue."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from sartor.catalog.database import check_creatable
from sartor.catalog.examining import Settings
from sartor.catalog.indexing import Engine, Indexing
from sartor.catalog.manifest import Manifest
from sartor.catalog.sources.formats import open_source
from sartor.catalog.store import Catalog
from sartor.catalog.summary import IndexSummary
from sartor.errors import SartorError, require_extra
from sartor.features import Recipe
from sartor.graders.folder import read_config
from sartor.outfit import Item, Part
from sartor.progress import Progress, silent
from sartor.vision.recipes import DEFAULT_RECIPE

if TYPE_CHECKING:
    from sartor.graders.grader import Grader


def index(
    source: str | Path,
    catalog: Catalog | str | Path,
    *,
    model: "Grader | str | Path | None" = None,
    recipe: Recipe | None = None,
    engine: str = "local",
    address: str | None = None,
    device: str = "cpu",
    allow_private: bool = False,
    allow_shrink: bool = False,
    restore: bool = False,
    progress: Progress = silent,
) -> IndexSummary:
    """Add a folder, an items CSV, a shop's feed or a Polyvore data set to a catalogue.

    Run again, it does only what is new, changed or unfinished. It computes the features that
    `model` reads, or those of `recipe`.

    `engine="ray"` starts a local Ray, or joins the cluster at `address`.
    `allow_private` lets image URLs lead to private addresses; `allow_shrink` accepts that most of
    the source's items have left it; `restore` brings back its items that were removed.
    """
    recipe, elsewhere = recipe or _recipe(model), _engine(engine, address)
    opened = open_source(Path(source))
    if not isinstance(catalog, Catalog):
        check_creatable(Path(catalog))
    manifest = Manifest(opened, progress)
    settings = Settings(recipe, opened.is_feed, device, allow_private, manifest.has_urls)
    with _using(catalog, create=True) as target:
        return Indexing(target, manifest, settings).run(
            engine=elsewhere, restore=restore, allow_shrink=allow_shrink, progress=progress
        )


def items(catalog: Catalog | str | Path, *, part: Part | str | None = None) -> list[Item]:
    """A catalogue's items, in the order in which they were added. `Catalog.items` streams them."""
    with _using(catalog) as opened:
        return list(opened.items(part))


def edit(
    catalog: Catalog | str | Path,
    id: str,
    *,
    part: Part | str | None = None,
    color: str | None = None,
    category: str | None = None,
    title: str | None = None,
    available: bool | None = None,
    whole_frame: bool | None = None,
) -> Item:
    """Correct an item. The correction outlasts every later index of its source."""
    with _using(catalog) as opened:
        return opened.correct(
            id,
            part=part,
            color=color,
            category=category,
            title=title,
            available=available,
            whole_frame=whole_frame,
        )


def remove(catalog: Catalog | str | Path, ids: Iterable[str] | str) -> None:
    """Remove items and the catalogue's copies of their photos. A later index leaves them out."""
    with _using(catalog) as opened:
        opened.remove([ids] if isinstance(ids, str) else ids)


@contextmanager
def _using(catalog: Catalog | str | Path, *, create: bool = False) -> Iterator[Catalog]:
    """Open a catalogue for a while, unless the caller holds it open."""
    if isinstance(catalog, Catalog):
        yield catalog
    else:
        with Catalog(catalog, create=create) as opened:
            yield opened


def _recipe(model: "Grader | str | Path | None") -> Recipe:
    """A model's recipe, read without loading its weights."""
    if model is None:
        return DEFAULT_RECIPE
    if isinstance(model, str | Path):
        return read_config(Path(model)).recipe
    return model.config.recipe


def _engine(name: str, address: str | None) -> Engine | None:
    if name == "ray":
        require_extra("ray", "ray", purpose="Indexing with --engine ray")
        from sartor.catalog.ray_engine import examine_on_ray

        return partial(examine_on_ray, address=address)
    if name != "local":
        raise SartorError(f"Unknown engine {name!r}. Use local or ray.")
    if address is not None:
        raise SartorError("--address names a Ray cluster, so it needs --engine ray.")
    return None
