"""How an explanation reads at a glance, in the terminal and on a page alike."""

from collections.abc import Iterator
from dataclasses import dataclass

from sartor.graders.reasons import NOTABLE
from sartor.outfit import FEATURES, Explanation, Feature, Pair, Reason

FEATURE_WORDS = {Feature.COLORS: "colours", Feature.SHAPE: "shape"}

_VERDICTS = ((70, "Works well"), (50, "Works"), (30, "Not quite"), (0, "Does not work"))
# Bars scale to the outfit's largest influence, but a faint one must not fill a whole bar.
_LEAST_FULL_BAR = 0.25
_PAIRS_OF_EACH_SIGN = 3


@dataclass(frozen=True, slots=True)
class Bar:
    """The influence of one feature of one item."""

    feature: str
    value: float
    length: float
    """From -1 to 1."""
    mark: str | None
    """Says so if this is the weakest or the strongest feature of the outfit."""


def verdict(explanation: Explanation) -> str:
    return next(words for floor, words in _VERDICTS if explanation.score >= floor)


def standing(explanation: Explanation) -> str | None:
    """The percentile in words, never rounded up to a claim of beating every outfit."""
    if explanation.percentile is None:
        return None
    share = min(round(explanation.percentile), 99)
    return f"Better than {share}% of random outfits of the same parts."


def signed(value: float) -> str:
    return f"{value:+z.2f}"


def bars(explanation: Explanation) -> Iterator[list[Bar]]:
    """Each item's bars, on one scale. An item of unknown influence has none."""
    known = filter(None, explanation.influences)
    full = max([_LEAST_FULL_BAR, *(max(abs(one.colors), abs(one.shape)) for one in known)])
    marks = {explanation.strongest: "strongest", explanation.weakest: "weakest"}
    for position, influence in enumerate(explanation.influences):
        values = (influence.colors, influence.shape) if influence else ()
        yield [
            Bar(FEATURE_WORDS[feature], value, value / full, marks.get(Reason(position, feature)))
            for feature, value in zip(FEATURES, values, strict=False)
        ]


def notable_pairs(explanation: Explanation) -> list[Pair]:
    """The worst clashes and the best matches, strongest first."""
    pairs = sorted(explanation.pairs or (), key=lambda pair: -abs(pair.total))
    clashes = [pair for pair in pairs if pair.total <= -NOTABLE][:_PAIRS_OF_EACH_SIGN]
    matches = [pair for pair in pairs if pair.total >= NOTABLE][:_PAIRS_OF_EACH_SIGN]
    return [pair for pair in pairs if pair in clashes or pair in matches]
