"""From a grader's arrays to explanations."""

import math
from collections.abc import Iterator, Sequence
from itertools import combinations

from sartor.features import ABSENT, Ints
from sartor.graders.grader import Encoded, Grader, is_additive
from sartor.graders.reasons import describe, summarize
from sartor.graders.slots import seen
from sartor.outfit import FEATURES, Explanation, Flag, Influence, Item, Pair, Reason

_TIE = 1e-6
"""Influences closer than this differ by rounding alone."""

_FLAG_WARNINGS = {
    Flag.DOUBTFUL_CUTOUT: "The cut-out of {} is doubtful, so its colours may be off.",
    Flag.PERSON: "The photo of {} shows a person, so other garments may be mixed in.",
    Flag.CROPPED_TO_PART: "The photo of {} was cropped from one of a person.",
}


def explain_outfits(
    grader: Grader, items: Sequence[Item], encoded: Encoded, outfits: Ints
) -> list[Explanation]:
    """Explain (B, L) outfits, whose entries are rows of both `items` and `encoded`."""
    grades = grader.grade(encoded, outfits)
    additive = grader if is_additive(grader) else None
    counted = seen(grader, encoded, outfits).tolist()
    terms = None if grades.pairs is None else iter(grades.pairs.tolist())
    explanations = []
    for index, outfit in enumerate(outfits):
        rows = outfit[outfit != ABSENT]
        worn = tuple(items[row] for row in rows.tolist())
        logit = float(grades.logits[index])
        influences = tuple(
            None if math.isnan(colors) else Influence(colors, shape)
            for colors, shape in grades.influences[index, : len(rows)].tolist()
        )
        pairs = None
        if terms is not None:
            pairs = tuple(Pair(both, *next(terms)) for both in combinations(range(len(rows)), 2))
        weakest = _extreme(worn, influences, sign=-1)
        strongest = _extreme(worn, influences, sign=1)
        explanations.append(
            Explanation(
                items=worn,
                logit=logit,
                influences=influences,
                base=None if grades.bases is None else float(grades.bases[index]),
                pairs=pairs,
                weakest=weakest,
                strongest=strongest,
                summary=summarize(worn, logit, influences, pairs, weakest, strongest),
                percentile=additive.percentile(encoded.parts[rows], logit) if additive else None,
                warnings=tuple(_warnings(worn, counted[index], grader.config.largest_outfit)),
            )
        )
    return explanations


def _extreme(
    items: Sequence[Item], influences: Sequence[Influence | None], *, sign: int
) -> Reason | None:
    """The highest (sign 1) or lowest (sign -1) influence. Ties break by photo hash, not order."""
    values = {
        (position, feature): sign * getattr(influence, feature)
        for position, influence in enumerate(influences)
        if influence is not None
        for feature in FEATURES
    }
    if not values:
        return None
    floor = max(values.values()) - _TIE
    tied = (key for key, value in values.items() if value >= floor)
    return Reason(*min(tied, key=lambda key: (items[key[0]].photo, items[key[0]].id, key[1])))


def _warnings(items: Sequence[Item], counted: Sequence[bool], largest: int) -> Iterator[str]:
    if len(items) > largest:
        yield (
            f"This outfit has {len(items)} items, but the model was trained on none of more "
            f"than {largest}."
        )
    for item, has_slot in zip(items, counted, strict=False):
        if not has_slot:
            yield f"The {describe(item)} ({item.id}) found no slot, and is not in the score."
        for flag in item.flags:
            yield _FLAG_WARNINGS[flag].format(item.id)
