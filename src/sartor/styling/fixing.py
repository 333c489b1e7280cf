"""The single changes that help an outfit most."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from sartor.features import Rack
from sartor.graders.explaining import explain_outfits
from sartor.graders.grader import Encoded, Grader
from sartor.graders.reasons import NOTABLE, describe
from sartor.outfit import MIN_ITEMS, Explanation, Item, Swatch
from sartor.styling.colorways import colorways
from sartor.styling.options import Action
from sartor.styling.rail import Rail
from sartor.styling.ranking import best_additions
from sartor.styling.rules import Rules, ways_to_dress
from sartor.styling.wardrobe import Wardrobe
from sartor.vision.color_names import color_name, parse_color, recolor, swatches

LEAST_GAIN = 1.0
"""A change is worth making if it adds this many points of score."""


@dataclass(frozen=True, slots=True)
class Fix:
    """One change to one item. A swapped or recolored item keeps its position in `after`."""

    action: Action
    position: int
    before: Explanation
    after: Explanation
    color: Swatch | None = None

    @property
    def item(self) -> Item:
        return self.before.items[self.position]

    @property
    def replacement(self) -> Item | None:
        return self.after.items[self.position] if self.action is Action.SWAP else None

    @property
    def change(self) -> str:
        """The change in words."""
        if self.replacement:
            return f"Swap the {describe(self.item)} for the {describe(self.replacement)}"
        if self.color:
            return f"Try the {describe(self.item)} in {self.color.name}"
        return f"Leave out the {describe(self.item)}"

    @property
    def reason(self) -> str:
        """Why the change helps, as far as the grader's numbers tell."""
        before = _pair_terms(self.before, self.position)
        if not before:
            return self.after.summary
        if self.action is Action.DROP:
            partner = describe(self.before.items[min(before, key=before.__getitem__)])
            return (
                f"A worse match than a typical item of its part, above all for the {partner}. "
                "The new score is that of a smaller outfit."
            )
        after = _pair_terms(self.after, self.position)
        closest = max(after, key=lambda other: after[other] - before[other])
        partner = describe(self.before.items[closest])
        if before[closest] > -NOTABLE:
            return f"A better match for the {partner}."
        return f"{'Ends' if after[closest] > -NOTABLE else 'Eases'} the clash with the {partner}."

    def to_dict(self) -> dict[str, Any]:
        return {
            "action": self.action.value,
            "item": self.item.id,
            "position": self.position,
            "replacement": self.replacement and self.replacement.id,
            "color": self.color and self.color.name,
            "hex": self.color and self.color.hex,
            "change": self.change,
            "reason": self.reason,
            "before": self.before.to_dict(),
            "after": self.after.to_dict(),
        }


def fix_outfit(
    grader: Grader,
    rules: Rules,
    given: Rack,
    wardrobe: Wardrobe | None,
    *,
    positions: Sequence[int],
    actions: Collection[Action],
    count: int,
) -> list[Fix]:
    """The changes at these positions that help most, best first, with the best of each action."""
    outfit = _Outfit(grader, given)
    proposals = {
        Action.SWAP: outfit.swaps(positions, wardrobe, rules, count),
        Action.DROP: outfit.drops(positions),
        Action.RECOLOR: outfit.recolorings(positions),
    }
    leaders, others = [], []
    for action in filter(actions.__contains__, Action):
        helpful = (f for f in proposals[action] if f.after.score - f.before.score >= LEAST_GAIN)
        ranked = _best_first(list(helpful))
        leaders += ranked[:1]
        others += ranked[1:]
    return _best_first([*_best_first(leaders), *_best_first(others)][:count])


def _best_first(fixes: list[Fix]) -> list[Fix]:
    return sorted(fixes, key=lambda fix: -fix.after.logit)


def _pair_terms(explanation: Explanation, position: int) -> dict[int, float]:
    """What the item at a position adds together with each other item, by the other's position."""
    pairs = (pair for pair in explanation.pairs or () if position in pair.items)
    return {sum(pair.items) - position: pair.total for pair in pairs}


class _Outfit:
    """An outfit, and the changes of each action that could be made to it."""

    def __init__(self, grader: Grader, given: Rack) -> None:
        self.grader, self.given = grader, given
        self.rail = Rail.of(given, grader)
        self.rows = np.arange(len(given))
        self.before = explain_outfits(grader, given.items, self.rail.encoded, self.rows[None])[0]

    def swaps(
        self, positions: Sequence[int], wardrobe: Wardrobe | None, rules: Rules, count: int
    ) -> Iterator[Fix]:
        """The best `count` replacements by an item of the same part."""
        if wardrobe is None:
            return
        ranked: list[tuple[float, int, str]] = []
        for position in positions:
            rest = self.rail.take(np.delete(self.rows, position))
            open_roles = rules.open_roles(rest.roles[None])
            # The outfit may break a rule already. Like for like makes that no worse.
            open_roles[0, self.rail.roles[position]] = True
            genders = rest.genders if rest.genders.any() else self.rail.genders
            for rail, allowed in wardrobe.offers([self.given.items[position].part]):
                allowed &= rail.fits(open_roles, genders[None])[0]
                allowed &= rail.keys != self.rail.keys[position]
                rows, logits = best_additions(self.grader, rest, rail, allowed, count)
                ranked += zip(logits.tolist(), [position] * len(rows), rail.ids[rows], strict=True)
        best = sorted(ranked, key=lambda swap: -swap[0])[:count]
        outfits = [[id if row == at else row for row in self.rows.tolist()] for _, at, id in best]
        for (_, position, _), after in zip(
            best, wardrobe.explain(self.given, outfits), strict=True
        ):
            yield Fix(Action.SWAP, position, self.before, after)

    def drops(self, positions: Sequence[int]) -> Iterator[Fix]:
        """Each item that the outfit does not need, and that works against it.

        A drop changes the make-up, so a higher score alone proves nothing. The item's influence
        compares like with like, and must be negative too.
        """
        for position in positions:
            rest, influence = np.delete(self.rows, position), self.before.influences[position]
            ways = ways_to_dress(self.given.features.parts[rest])
            is_needed = any(self.given.items[position].part in way for way in ways)
            if is_needed or len(rest) < MIN_ITEMS or not influence or influence.total > -NOTABLE:
                continue
            [after] = explain_outfits(self.grader, self.given.items, self.rail.encoded, rest[None])
            yield Fix(Action.DROP, position, self.before, after)

    def recolorings(self, positions: Sequence[int]) -> Iterator[Fix]:
        """Each item in the best of its usual colors."""
        for position in positions:
            item, features = self.given.items[position], self.given.features
            colors = {name: parse_color(name) for name in colorways(item)}
            names = [name for name, rgb in colors.items() if color_name(rgb) != item.colors[0].name]
            palettes = np.stack([recolor(features.palettes[position], colors[n]) for n in names])
            dyed = replace(features.take([position] * len(names)), palettes=palettes)
            encoded = Encoded.concatenate([self.rail.encoded, self.grader.encode(dyed)])
            outfits = np.tile(self.rows, (len(names), 1))
            outfits[:, position] = len(self.rows) + np.arange(len(names))
            best = int(self.grader.logits(encoded, outfits).argmax())
            main, *others = swatches(palettes[best])
            color = replace(main, name=names[best])
            items = [*self.given.items, *[replace(item, colors=(color, *others))] * len(names)]
            [after] = explain_outfits(self.grader, items, encoded, outfits[[best]])
            yield Fix(Action.RECOLOR, position, self.before, after, color)
