"""Reasons in words. A sentence claims only what the numbers behind it support."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from sartor.garments import find_garment
from sartor.outfit import Feature, Influence, Item, Pair, Part, Reason

NOTABLE = 0.05
"""The least influence worth a sentence, in logits: about one point of score."""

_DOMINANT = 0.7
"""An item is called by one color when that color covers this share of it."""

_NOUNS = {
    Part.OUTER: "outer layer",
    Part.UPPER: "top",
    Part.LOWER: "bottoms",
    Part.FULL: "one-piece",
    Part.FEET: "shoes",
    Part.ACCESSORY: "accessory",
}
_FEATURE_WORDS = {Feature.COLORS: "colours", Feature.SHAPE: "shape and texture"}
_CAVEATS = {
    (Feature.COLORS, -1): ", though their shapes match",
    (Feature.COLORS, 1): ", though their shapes clash",
    (Feature.SHAPE, -1): ", though their colours match",
    (Feature.SHAPE, 1): ", though their colours clash",
}


def describe(item: Item) -> str:
    """An item in a few words, such as "burgundy skirt"."""
    return f"{' and '.join(_color_names(item))} {_noun(item)}".strip()


def summarize(
    items: Sequence[Item],
    logit: float,
    influences: Sequence[Influence | None],
    pairs: Sequence[Pair] | None,
    weakest: Reason | None,
    strongest: Reason | None,
) -> str:
    """Lead with the reason that matches the verdict, then give the other side."""
    if weakest is None or strongest is None:
        return "This grader gives a score without reasons."
    words = _Wording(items, influences, pairs or ())
    fault = words.reason(weakest, sign=-1)
    if logit < 0:
        lead = fault or "No one item or feature stands out as the problem."
        return f"{lead} {words.best_pair()}".strip()
    lead = words.reason(strongest, sign=1) or "No one item or feature stands out."
    return f"{lead} {fault if pairs else ''}".strip()


def _color_names(item: Item) -> list[str]:
    shares: dict[str, float] = {}
    for swatch in item.colors:
        shares[swatch.name] = shares.get(swatch.name, 0) + swatch.share
    names = sorted(shares, key=shares.__getitem__, reverse=True)
    return names[:1] if names and shares[names[0]] >= _DOMINANT else names[:2]


def _noun(item: Item) -> str:
    garment = find_garment(item.category)
    return garment.name if garment else _NOUNS[item.part]


@dataclass
class _Wording:
    items: Sequence[Item]
    influences: Sequence[Influence | None]
    pairs: Sequence[Pair]

    def __post_init__(self) -> None:
        self.names = [describe(item) for item in self.items]
        counts = Counter(self.names)
        self.tags = [
            f" ({item.id})" if counts[name] > 1 else ""
            for item, name in zip(self.items, self.names, strict=True)
        ]

    def name(self, position: int) -> str:
        return f"the {self.names[position]}{self.tags[position]}"

    def reason(self, reason: Reason, *, sign: int) -> str:
        """How an item's feature helps (sign 1) or harms (sign -1); empty if it barely does."""
        if sign * getattr(self.influences[reason.item], reason.feature) < NOTABLE:
            return ""
        if len(self.pairs) == 1:
            # Two items share their only pair evenly, so neither is more to blame.
            effect = "go well together" if sign > 0 else "work against each other"
            feature = _FEATURE_WORDS[reason.feature]
            return f"In {feature}, {self.both(self.pairs[0])} {effect}."
        subject, plural = self.subject(reason)
        own = [pair for pair in self.pairs if reason.item in pair.items]
        if not own:
            verb = ("lift" if sign > 0 else "lower") + ("" if plural else "s")
            return f"{subject} {verb} the score most."
        closest = max(own, key=lambda pair: sign * getattr(pair, reason.feature))
        partner = self.name(sum(closest.items) - reason.item)
        # The pair may be drawn as a match and named here as a clash, or the other way round.
        caveat = _CAVEATS[reason.feature, sign] if sign * closest.total < -NOTABLE else ""
        if sign > 0:
            return f"{subject} {'go' if plural else 'goes'} well with {partner}{caveat}."
        return f"{subject} {'work' if plural else 'works'} against {partner}{caveat}."

    def subject(self, reason: Reason) -> tuple[str, bool]:
        """One feature of one item, and whether it takes a plural verb."""
        item = self.items[reason.item]
        colors = _color_names(item)
        if reason.feature is Feature.SHAPE or not colors:
            return f"The {_FEATURE_WORDS[reason.feature]} of {self.name(reason.item)}", True
        subject = f"The {' and '.join(colors)} of the {_noun(item)}{self.tags[reason.item]}"
        return subject, len(colors) > 1

    def both(self, pair: Pair) -> str:
        """A pair's items, in an order that does not depend on the outfit's."""
        order = sorted(pair.items, key=lambda i: (self.items[i].part.code, self.name(i)))
        return " and ".join(map(self.name, order))

    def best_pair(self) -> str:
        if len(self.pairs) < 2:
            return ""
        best = max(self.pairs, key=lambda pair: pair.total)
        return f"The best match is {self.both(best)}." if best.total >= 2 * NOTABLE else ""
