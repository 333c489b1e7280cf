"""Sartor scores an outfit from photos, says why, and says what to change."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from sartor.errors import SartorError
from sartor.outfit import Explanation, Item, Part

if TYPE_CHECKING:
    from sartor.api.cataloging import edit, index, items, remove
    from sartor.api.explaining import explain, grade
    from sartor.api.inspecting import inspect
    from sartor.api.research import evaluate, reproduce, train
    from sartor.api.styling import complete, fix, suggest
    from sartor.catalog.store import Catalog
    from sartor.graders.loading import load_model
    from sartor.web.server import serve

# Each name loads on first use, so that `import sartor` pulls in no numerical library.
_HOMES = {
    "api.cataloging": ("edit", "index", "items", "remove"),
    "api.explaining": ("explain", "grade"),
    "api.inspecting": ("inspect",),
    "api.research": ("evaluate", "reproduce", "train"),
    "api.styling": ("complete", "fix", "suggest"),
    "catalog.store": ("Catalog",),
    "graders.loading": ("load_model",),
    "web.server": ("serve",),
}

__all__ = [
    "Catalog",
    "Explanation",
    "Item",
    "Part",
    "SartorError",
    "complete",
    "edit",
    "evaluate",
    "explain",
    "fix",
    "grade",
    "index",
    "inspect",
    "items",
    "load_model",
    "remove",
    "reproduce",
    "serve",
    "suggest",
    "train",
]


def __getattr__(name: str) -> Any:
    for home, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"sartor.{home}"), name)
    raise AttributeError(f"module 'sartor' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
