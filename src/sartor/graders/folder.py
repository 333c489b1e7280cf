"""A model on disk: a folder with its weights, config, card and the hashes of its photos."""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Literal, get_args

from sartor.errors import SartorError
from sartor.features import VISION_VERSION, Recipe

FORMAT = 1
CONFIG = "config.json"
CARD = "README.md"
PHOTOS = "photos.txt"

Method = Literal["pairwise", "paper", "baseline"]


@dataclass(frozen=True, slots=True)
class ModelConfig:
    """What a model's weights do not say. Its logit is `raw / temperature + offset`."""

    method: Method
    recipe: Recipe
    temperature: float
    largest_outfit: int
    """The most items in any outfit that it was trained on."""
    offset: float = 0.0
    settings: dict[str, Any] = field(default_factory=dict, hash=False)
    """The method's own sizes and options."""
    folder: Path | None = field(default=None, compare=False)
    """Where it was read from."""


def read_config(folder: Path) -> ModelConfig:
    """Read a model folder's config, refusing a format newer than this release knows."""
    path = folder / CONFIG
    if not path.is_file():
        raise SartorError(f"{folder} is not a model folder. `sartor train --out DIR` writes one.")
    try:
        fields = json.loads(path.read_bytes())
        if (version := fields.pop("format")) > FORMAT:
            raise SartorError(
                f"The model in {folder} has format {version}, but this Sartor reads up to "
                f"format {FORMAT}. Upgrade Sartor."
            )
        config = ModelConfig(**fields | {"recipe": Recipe(**fields["recipe"]), "folder": folder})
        if config.method not in get_args(Method):
            raise ValueError(f"unknown method {config.method!r}")
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise SartorError(f"{path} is not the config of a Sartor model ({error}).") from error
    if config.recipe.version != VISION_VERSION:
        raise SartorError(
            f"The model in {folder} reads features of version {config.recipe.version}, but this "
            f"Sartor computes version {VISION_VERSION}. Upgrade Sartor."
        )
    return config


def training_photos(folder: Path) -> frozenset[str]:
    """The hashes of the photos that a model was trained on."""
    return frozenset((folder / PHOTOS).read_text(encoding="ascii").split())


def check_replaceable(folder: Path) -> None:
    """Refuse to write a model over anything but an empty folder or another model."""
    is_model = (folder / CONFIG).is_file() and (folder / PHOTOS).is_file()
    if folder.exists() and not is_model and (folder.is_file() or any(folder.iterdir())):
        raise SartorError(f"{folder} holds something other than a model. Choose a new folder.")


@contextmanager
def writing_model(
    folder: Path, config: ModelConfig, *, card: str, photos: Iterable[str]
) -> Iterator[Path]:
    """Yield a folder for the weights, whose files move to `folder` once all are written."""
    check_replaceable(folder)
    folder.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=folder.parent, prefix=f".{folder.name}-") as name:
        draft = Path(name)
        yield draft
        fields = {"format": FORMAT, **asdict(config)}
        del fields["folder"]
        (draft / CONFIG).write_text(json.dumps(fields, indent=2) + "\n", encoding="utf-8")
        (draft / CARD).write_text(card, encoding="utf-8")
        (draft / PHOTOS).write_text("\n".join(sorted(set(photos))) + "\n", encoding="ascii")
        folder.mkdir(exist_ok=True)
        for path in sorted(draft.iterdir(), key=lambda path: path.name == CONFIG):
            path.replace(folder / path.name)
