"""Opening a model folder as the grader that it holds."""

import os
from functools import lru_cache
from pathlib import Path

from safetensors import SafetensorError

from sartor.errors import SartorError, require_extra
from sartor.graders.folder import CONFIG, read_config
from sartor.graders.grader import Grader

SHIPPED = Path(__file__).parent / "shipped"

ModelSource = Grader | str | os.PathLike[str] | None


def load_model(model: ModelSource = None) -> Grader:
    """The grader in a model folder, or the shipped one. Loading it again costs nothing."""
    if model is None:
        return _load(SHIPPED, None)
    if not isinstance(model, str | os.PathLike):
        return model
    config = Path(model).absolute() / CONFIG
    return _load(config.parent, config.stat().st_mtime_ns if config.is_file() else None)


@lru_cache(maxsize=8)
def _load(folder: Path, written: int | None) -> Grader:
    """`written` is part of the cache's key, so that a retrained model is read afresh."""
    config = read_config(folder)
    try:
        if config.method == "pairwise":
            from sartor.graders.pairwise import PairwiseGrader

            return PairwiseGrader.load(config)
        require_extra("train", "torch", purpose=f"A model of the '{config.method}' method")
        if config.method == "paper":
            from sartor.graders.paper import PaperGrader

            return PaperGrader(config)
        from sartor.graders.baseline import BaselineGrader

        return BaselineGrader(config)
    except (OSError, SafetensorError) as error:
        raise SartorError(f"The weights in {folder} cannot be read ({error}).") from error
