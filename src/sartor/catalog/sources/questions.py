"""Test questions: a folder of JSON Lines files, or a Polyvore data set's own."""

from collections.abc import Callable
from os import PathLike
from pathlib import Path
from typing import Any, TypeVar

from sartor.catalog.sources.outfits import read_ids
from sartor.catalog.sources.polyvore import find_polyvore
from sartor.catalog.sources.question_types import Compatibility, FillInTheBlank, Misfit, Questions
from sartor.catalog.sources.table import read_json_lines
from sartor.errors import SartorError

__all__ = ["Compatibility", "FillInTheBlank", "Misfit", "Questions", "read_questions"]

Question = TypeVar("Question")


def read_questions(path: str | PathLike[str], split: str = "test") -> Questions:
    """The questions in a folder, in its subfolder for `split`, or of a Polyvore split.

    A Polyvore data set may have none for a split; any other folder without questions is refused.
    """
    folder = Path(path)
    if polyvore := find_polyvore(folder):
        return polyvore.questions(split)
    if (folder / split).is_dir():
        folder /= split
    questions = Questions(
        _read(folder / "compatibility.jsonl", _compatibility),
        _read(folder / "fitb.jsonl", _fill_in_the_blank),
        _read(folder / "misfit.jsonl", _misfit),
    )
    if questions == Questions():
        raise SartorError(
            f"{folder} holds no questions. Name a folder with compatibility.jsonl, fitb.jsonl or "
            "misfit.jsonl."
        )
    return questions


def _read(path: Path, parse: Callable[[dict[str, Any], str], Question]) -> tuple[Question, ...]:
    if not path.is_file():
        return ()
    return tuple(parse(fields, place) for place, fields in read_json_lines(path))


def _compatibility(fields: dict[str, Any], place: str) -> Compatibility:
    return Compatibility(read_ids(fields, "items", place), bool(_below(2, fields, "label", place)))


def _fill_in_the_blank(fields: dict[str, Any], place: str) -> FillInTheBlank:
    items, choices = read_ids(fields, "items", place), read_ids(fields, "choices", place)
    return FillInTheBlank(items, choices, _below(len(choices), fields, "answer", place))


def _misfit(fields: dict[str, Any], place: str) -> Misfit:
    items = read_ids(fields, "items", place)
    return Misfit(items, _below(len(items), fields, "misfit", place))


def _below(limit: int, fields: dict[str, Any], name: str, place: str) -> int:
    value = fields.get(name)
    if value is None or value not in range(limit):
        raise SartorError(
            f'{place}: "{name}" is {value!r}, but must be a whole number from 0 to {limit - 1}.'
        )
    return int(value)
