"""Questions that a file states by item id, as an exam on rows."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Self

import numpy as np

from sartor.catalog.sources.question_types import Questions
from sartor.catalog.store import Catalog
from sartor.evaluation.questions import Blanks, Compatibility, Exam, Misfits
from sartor.features import Ints, pad_outfits
from sartor.outfit import MAX_ITEMS, MIN_ITEMS

Ids = tuple[str, ...]


@dataclass(frozen=True, slots=True)
class StatedQuestions:
    """The questions that a catalogue can answer, and how many of each kind it cannot."""

    usable: Questions
    skipped: Counter[str]

    @classmethod
    def of(cls, catalog: Catalog, questions: Questions) -> Self:
        """Skip a question that has an item missing, or too few or too many items."""
        known = {name for name in set(_ids(questions)) if name in catalog}

        def can_grade(items: Ids, choices: Ids = ()) -> bool:
            size = len(items) + bool(choices)
            return MIN_ITEMS <= size <= MAX_ITEMS and known.issuperset(items + choices)

        compatibility = tuple(q for q in questions.compatibility if can_grade(q.items))
        usable = Questions(
            compatibility if len({q.label for q in compatibility}) == 2 else (),
            tuple(q for q in questions.fitb if can_grade(q.items, q.choices)),
            tuple(q for q in questions.misfit if can_grade(q.items)),
        )
        skipped = Counter(
            compatibility=len(questions.compatibility) - len(usable.compatibility),
            fitb=len(questions.fitb) - len(usable.fitb),
            misfit=len(questions.misfit) - len(usable.misfit),
        )
        return cls(usable, skipped)

    @property
    def ids(self) -> set[str]:
        return set(_ids(self.usable))

    @property
    def lacking(self) -> tuple[str, ...]:
        """The kinds of which no question is usable."""
        return tuple(kind.name for kind in fields(Questions) if not getattr(self.usable, kind.name))

    def exam(self, row_of: Mapping[str, int], generated: Exam) -> Exam:
        """These questions, with `generated` ones for each kind of which there are none."""

        def rows(outfits: Iterable[Ids]) -> Ints:
            return pad_outfits([[row_of[name] for name in outfit] for outfit in outfits])

        compatibility, fitb, misfit = (
            self.usable.compatibility,
            self.usable.fitb,
            self.usable.misfit,
        )
        completed = [(*q.items, q.choices[q.answer]) for q in fitb]
        real = completed + [q.items for q in compatibility if q.label]
        unswapped = [q.items[: q.misfit] + q.items[q.misfit + 1 :] for q in misfit]
        stated = Exam(
            Compatibility(
                rows(q.items for q in compatibility), np.array([q.label for q in compatibility])
            ),
            Blanks(
                rows(q.items for q in fitb),
                rows(q.choices for q in fitb),
                np.array([q.answer for q in fitb]),
                _numbers(map(frozenset, completed)),
            ),
            Misfits(
                rows(q.items for q in misfit),
                np.array([q.misfit for q in misfit]),
                _sources(unswapped, real),
            ),
        )
        return Exam(
            (stated if compatibility else generated).compatibility,
            (stated if fitb else generated).blanks,
            (stated if misfit else generated).misfits,
        )


def _ids(questions: Questions) -> Iterator[str]:
    for judged in questions.compatibility:
        yield from judged.items
    for blank in questions.fitb:
        yield from blank.items + blank.choices
    for swapped in questions.misfit:
        yield from swapped.items


def _sources(rests: Sequence[Ids], real: Sequence[Ids]) -> Ints:
    """Number each rest by the real outfit that has one item more, where that is known."""
    whole_of = {frozenset(outfit) - {name}: frozenset(outfit) for outfit in real for name in outfit}
    return _numbers(whole_of.get(rest, rest) for rest in map(frozenset, rests))


def _numbers(outfits: Iterable[frozenset[str]]) -> Ints:
    numbers: dict[frozenset[str], int] = {}
    return np.array([numbers.setdefault(outfit, len(numbers)) for outfit in outfits], np.int64)
