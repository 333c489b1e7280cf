"""Recommendations in the terminal: the score on the left, what to do beside it, then why."""

from collections.abc import Iterable, Sequence

from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from sartor.graders.reasons import NOTABLE, describe
from sartor.outfit import Explanation, Item
from sartor.report.terminal import explanation_view, printable
from sartor.styling.fixing import Fix


def fixes_view(fixes: Sequence[Fix]) -> RenderableType:
    """Each change, with the score before and after."""
    if not fixes:
        return Text("No single change adds a point to the score.")
    notes = (Text(f"\nNote: {printable(note)}", "yellow") for note in fixes[0].before.warnings)
    return Group(_entries(map(_fix_entry, fixes)), *notes)


def additions_view(explanations: Sequence[Explanation], given: int) -> RenderableType:
    """What each outfit adds to its first `given` items."""
    if not explanations:
        return Text("No available item can be added to this outfit.")
    return _entries(
        (_score(one), [*map(_item_line, one.items[given:]), _why(_addition_reason(one, given))])
        for one in explanations
    )


def outfits_view(explanations: Sequence[Explanation]) -> RenderableType:
    """Each outfit's items and its reason."""
    return _entries(
        (_score(one), [*map(_item_line, one.items), _why(one.summary)]) for one in explanations
    )


def demo_view(explanation: Explanation, fixes: Sequence[Fix]) -> RenderableType:
    """An outfit, its fixes, and what to try next."""
    next_steps = (
        "sartor explain shirt.jpg skirt.jpg shoes.jpg   your own photos\n"
        "sartor serve                                   a closet in your browser"
    )
    sections = {
        "An outfit from the drawn closet": explanation_view(explanation),
        "What would help": fixes_view(fixes),
        "Try next": Text(next_steps),
    }
    return Group(
        *(
            Group(Text(title, "bold underline"), Padding(body, (1, 2), expand=False))
            for title, body in sections.items()
        )
    )


def _entries(entries: Iterable[tuple[Text, list[Text]]]) -> Table:
    table = Table.grid(padding=(0, 2))
    table.add_column(justify="right", no_wrap=True)
    table.add_column(overflow="fold")
    for score, lines in entries:
        if table.rows:
            table.add_row()
        table.add_row(score, Group(*lines))
    return table


def _fix_entry(fix: Fix) -> tuple[Text, list[Text]]:
    lines = [Text(printable(fix.change), "bold")]
    if fix.replacement:
        lines.append(_item_line(fix.replacement))
    return Text(f"{fix.before.score:.0f} → ") + _score(fix.after), [*lines, _why(fix.reason)]


def _score(explanation: Explanation) -> Text:
    tone = "green" if explanation.logit >= 0 else "red"
    return Text.assemble((f"{explanation.score:.0f}", f"bold {tone}"))


def _item_line(item: Item) -> Text:
    """A dot of the item's color, its id and name, and its price and link if it has them."""
    details = (item.title or describe(item), *map(item.attributes.get, ("price", "link")))
    return Text.assemble(
        ("● ", item.colors[0].hex),
        (printable(item.id), "bold"),
        printable("".join(f"  {detail}" for detail in details if detail)),
    )


def _addition_reason(explanation: Explanation, given: int) -> str:
    """The best pair that an addition makes, since the summary may not mention one."""
    new = [pair for pair in explanation.pairs or () if pair.items[1] >= given]
    best = max(new, key=lambda pair: pair.total, default=None)
    if best is None or best.total < NOTABLE:
        return explanation.summary
    partner, added = (describe(explanation.items[position]) for position in best.items)
    feature = "colours" if best.colors >= best.shape else "shape and texture"
    return f"Best match: the {added} with the {partner}, mostly in {feature}."


def _why(reason: str) -> Text:
    return Text(printable(reason), "dim")
