"""Training a model, measuring one, and the paper's whole evaluation."""

import hashlib
import json
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any, TypeVar, get_args

from sartor.api.cataloging import index
from sartor.api.pages import check_page_path, write_page
from sartor.api.resolving import CatalogSource
from sartor.catalog.database import is_catalog
from sartor.catalog.sources.outfits import read_outfits
from sartor.catalog.sources.polyvore import find_polyvore
from sartor.catalog.sources.questions import Questions, read_questions
from sartor.catalog.store import Catalog
from sartor.errors import SartorError, require_extra
from sartor.evaluation.evaluating import Evaluation, evaluate_grader
from sartor.evaluation.options import BASES
from sartor.evaluation.sitting import Sitting
from sartor.evaluation.stated import StatedQuestions
from sartor.features import Recipe
from sartor.graders.folder import CONFIG, Method, check_replaceable
from sartor.graders.grader import Grader
from sartor.graders.loading import ModelSource, load_model
from sartor.outfit import FEATURES, Feature
from sartor.progress import Progress, silent
from sartor.report.listing import problem_lines
from sartor.training.corpus import Corpus, HeldOut, Lookbook
from sartor.training.validation import Validation
from sartor.vision.recipes import DEFAULT_RECIPE, edges_recipe, photo_recipe

PathSource = str | PathLike[str]
Choice = TypeVar("Choice", bound=str)

# The most that every library takes as a seed.
_LARGEST = 2**31 - 1
_RECIPES = {"pairwise": DEFAULT_RECIPE, "paper": edges_recipe(), "baseline": photo_recipe()}
_VARIANTS: dict[str, tuple[Method, Feature | None]] = {
    "paper": ("paper", None),
    "colors": ("paper", Feature.COLORS),
    "shape": ("paper", Feature.SHAPE),
    "baseline": ("baseline", None),
}
_STAMP = "inputs.sha256"


@dataclass(frozen=True, slots=True)
class Training:
    """What `sartor train` made, and from how many outfits."""

    folder: Path
    method: Method
    validation: Validation
    splits: Mapping[str, int]
    over_slots: int | None
    """For a method with slots: the training outfits that had more items than fit."""

    def to_dict(self) -> dict[str, Any]:
        return {
            "model": str(self.folder),
            "method": self.method,
            "validation": self.validation.to_dict(),
            "outfits": dict(self.splits),
            "over_slots": self.over_slots,
        }


@dataclass(frozen=True, slots=True)
class Reproduction:
    """The evaluation of each of the paper's variants, by the name of its model folder."""

    report: Path
    evaluations: Mapping[str, Evaluation]

    def to_dict(self) -> dict[str, Any]:
        return {name: evaluation.to_dict() for name, evaluation in self.evaluations.items()}


def train(
    catalog: CatalogSource,
    outfits: PathSource | Lookbook,
    *,
    out: PathSource,
    method: str = "pairwise",
    only: str | None = None,
    start_from: ModelSource = None,
    backbone: str | None = None,
    seed: int = 0,
    device: str = "cpu",
    progress: Progress = silent,
) -> Training:
    """Fit and calibrate a model on real outfits, and write it to the folder `out`.

    Outfits without splits are split so that no product is on two sides; the test split is left
    for `evaluate`. `only` limits the paper's grader to `"colors"` or `"shape"`. `start_from`, a
    model or `"shipped"`, gives the pairwise grader its first weights.
    """
    chosen: Method = _choose("method", method, get_args(Method))
    feature = None if only is None else _choose("feature", only, FEATURES)
    if feature and chosen != "paper":
        raise SartorError("--only makes a variant of the paper's grader. Add --method paper.")
    _check_range(0, seed=seed)
    require_extra("train", "networkx" if chosen == "pairwise" else "torch", purpose="Training")
    out = Path(out)
    check_replaceable(out)
    start = None if start_from is None else _starting_model(start_from, chosen, backbone)
    store = Catalog.of(catalog)
    lookbook = _lookbook(store, outfits)
    lookbook.require("train")
    if chosen != "pairwise":  # That one is calibrated by cross-validation.
        lookbook = lookbook.holding_out("valid")
        lookbook.require("train", "valid")
    recipe = start.config.recipe if start else _recipe(chosen, backbone)
    corpus = Corpus.of(store, lookbook, recipe, device=device, progress=progress)
    if chosen == "pairwise":
        from sartor.training.pairwise import fit_pairwise

        validation = fit_pairwise(corpus, out, seed=seed, start_from=start, progress=progress)
        over_slots = None
    else:
        from sartor.training.paper import baseline_layout, fit_slotted, paper_layout

        layout = paper_layout(corpus, feature) if chosen == "paper" else baseline_layout(corpus)
        validation = fit_slotted(corpus, out, layout, seed=seed, device=device, progress=progress)
        over_slots = corpus.over_slots
    if not validation.beats_chance:
        warnings.warn(
            f"The model in {out} is no better than chance: its AUC is {validation.auc:.2f} on "
            f"{validation.real:,} held-out outfits. Add outfits, or use the shipped model.",
            stacklevel=2,
        )
    return Training(out, chosen, validation, lookbook.counts, over_slots)


def evaluate(
    catalog: CatalogSource,
    outfits: PathSource | Lookbook,
    *,
    model: ModelSource = None,
    questions: PathSource | None = None,
    split: str = "test",
    html: PathSource | None = None,
    allow_overlap: bool = False,
    bases: int = BASES,
    seed: int = 0,
    device: str = "cpu",
    progress: Progress = silent,
) -> Evaluation:
    """Measure a model on the test or `"valid"` split of some outfits.

    Questions come from the folder `questions` or a Polyvore data set's own files; the kinds that
    these lack are generated. `bases` is the number of outfits in the flaw experiment.
    """
    held_out: HeldOut = _choose("split", split, get_args(HeldOut))
    _check_range(0, seed=seed)
    _check_range(1, bases=bases)
    if html is not None:
        require_extra("train", "matplotlib", purpose="The HTML report")
        check_page_path(html)
    grader, store = load_model(model), Catalog.of(catalog)
    lookbook = _lookbook(store, outfits)
    if held_out == "valid" or grader.config.method != "pairwise":
        lookbook = lookbook.holding_out("valid")
    lookbook.require(held_out)
    sitting = Sitting.of(
        grader.config,
        store,
        lookbook,
        _stated_questions(store, questions or _own_questions(outfits), held_out),
        split=held_out,
        allow_overlap=allow_overlap,
        seed=seed,
        device=device,
        progress=progress,
    )
    evaluation = evaluate_grader(grader, sitting, bases, progress)
    if html is not None:
        _write_report(Path(html), {grader.config.method: evaluation}, store)
    return evaluation


def reproduce(
    source: PathSource,
    outfits: PathSource | None = None,
    *,
    out: PathSource,
    questions: PathSource | None = None,
    backbone: str | None = None,
    bases: int = BASES,
    seed: int = 0,
    device: str = "cpu",
    progress: Progress = silent,
) -> Reproduction:
    """Index `source`, unless it is a catalogue; train the paper's variants; and report on them.

    A Polyvore data set needs no `outfits`. Run again, it keeps the features and the models whose
    inputs have not changed.
    """
    source, out = Path(source), Path(out)
    _check_range(0, seed=seed)
    _check_range(1, bases=bases)
    require_extra("train", "torch", purpose="Reproducing the paper")
    if outfits is None and source.exists() and not find_polyvore(source):
        raise SartorError(f"{source} is not a Polyvore data set, so name an outfits file after it.")
    rows = read_outfits(outfits or source)
    if questions is not None:
        read_questions(questions)  # A mistake here should not wait for the indexing.
    store = _indexed(source, out / "catalog", _recipe("paper", backbone), device, progress)
    lookbook = Lookbook.of(store, rows).holding_out("test").holding_out("valid")
    lookbook.require("train", "valid", "test")
    questions = questions or _own_questions(outfits or source)
    evaluations = {}
    for name, (method, only) in _VARIANTS.items():
        folder = out / "models" / name
        shared: dict[str, Any] = {
            "seed": seed,
            "device": device,
            "progress": _named(progress, name),
        }
        inputs = f"{lookbook.digest} {_recipe(method, backbone).key} {name} {seed}"
        if not _is_trained(folder, inputs):
            train(
                store, lookbook, out=folder, method=method, only=only, backbone=backbone, **shared
            )
            (folder / _STAMP).write_bytes(_stamp(folder, inputs))
        evaluations[name] = evaluate(
            store, lookbook, model=folder, questions=questions, bases=bases, **shared
        )
    result = Reproduction(out / "report.html", evaluations)
    (out / "results.json").write_text(json.dumps(result.to_dict(), indent=2), encoding="utf-8")
    _write_report(result.report, evaluations, store)
    return result


def _choose(what: str, text: str, choices: Sequence[Choice]) -> Choice:
    for choice in choices:
        if choice == text.strip().lower():
            return choice
    raise SartorError(f"Unknown {what} {text!r}. Use one of: {', '.join(choices)}.")


def _check_range(least: int, **options: int) -> None:
    for name, value in options.items():
        if not least <= value <= _LARGEST:
            raise SartorError(f"--{name} is {value}, but must be from {least} to {_LARGEST}.")


def _recipe(method: Method, backbone: str | None) -> Recipe:
    recipe = _RECIPES[method]
    if backbone is None:
        return recipe
    # The model is used from other folders, where a relative path would mean something else.
    is_folder = Path(backbone).is_dir()
    return replace(recipe, backbone=str(Path(backbone).resolve()) if is_folder else backbone)


def _starting_model(model: ModelSource, method: Method, backbone: str | None) -> Grader:
    start = load_model(None if model == "shipped" else model)
    if not method == start.config.method == "pairwise":
        raise SartorError(
            f"--start-from continues one pairwise model as another, not a {start.config.method} "
            f"model as a {method} one. Leave it out to train from scratch."
        )
    if backbone and _recipe(method, backbone).backbone != start.config.recipe.backbone:
        raise SartorError(
            f"The model to start from uses {start.config.recipe.backbone}, not {backbone}. "
            "Leave out --backbone or --start-from."
        )
    return start


def _indexed(
    source: Path, folder: Path, recipe: Recipe, device: str, progress: Progress
) -> Catalog:
    if is_catalog(source):
        return Catalog(source)
    for line in problem_lines(
        index(source, folder, recipe=recipe, device=device, progress=progress)
    ):
        warnings.warn(line, stacklevel=3)
    return Catalog(folder)


def _lookbook(catalog: Catalog, outfits: PathSource | Lookbook) -> Lookbook:
    return outfits if isinstance(outfits, Lookbook) else Lookbook.of(catalog, read_outfits(outfits))


def _own_questions(outfits: PathSource | Lookbook) -> PathSource | None:
    """A Polyvore data set brings its official questions."""
    return None if isinstance(outfits, Lookbook) or not find_polyvore(Path(outfits)) else outfits


def _stated_questions(
    catalog: Catalog, folder: PathSource | None, split: HeldOut
) -> StatedQuestions:
    stated = StatedQuestions.of(catalog, read_questions(folder, split) if folder else Questions())
    if skipped := stated.skipped.total():
        problem = (
            f"{skipped:,} questions in {folder} name items that are not in the catalogue, "
            "or too few or too many"
        )
        if not stated.ids and folder and not find_polyvore(Path(folder)):
            raise SartorError(f"All {problem}. Index their items, or leave out --questions.")
        warnings.warn(f"{problem}, and were skipped.", stacklevel=3)
    return stated


def _write_report(path: Path, evaluations: Mapping[str, Evaluation], catalog: Catalog) -> None:
    from sartor.report.evaluation import evaluation_page

    write_page(path, evaluation_page(evaluations, catalog))


def _named(progress: Progress, name: str) -> Progress:
    return lambda stage, done, total: progress(f"{name}: {stage}", done, total)


def _stamp(folder: Path, inputs: str) -> bytes:
    """Ties a model to its inputs. With the config in it, it does not vouch for a later model."""
    return hashlib.sha256(inputs.encode() + (folder / CONFIG).read_bytes()).hexdigest().encode()


def _is_trained(folder: Path, inputs: str) -> bool:
    stamp = folder / _STAMP
    return stamp.is_file() and stamp.read_bytes() == _stamp(folder, inputs)
