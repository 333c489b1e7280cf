"""An explanation in the terminal. Signs and words carry the meaning; color only repeats it."""

from rich.console import Group, RenderableType
from rich.text import Text

from sartor.outfit import Explanation, Item, Swatch
from sartor.report.reading import Bar, bars, signed, standing, verdict

_BAR_CELLS = 14


def explanation_view(explanation: Explanation) -> RenderableType:
    """The score, the reason, and each item's palette and signed bars."""
    tone = "green" if explanation.logit >= 0 else "red"
    score = f"{explanation.score:.0f}/100"
    lines = [Text.assemble((score, f"bold {tone}"), "  ", (verdict(explanation), "bold"))]
    if percentile := standing(explanation):
        lines.append(Text(percentile, "dim"))
    lines += [Text(), Text(printable(explanation.summary)), Text()]
    if any(explanation.influences):
        lines.append(Text(f"{'':10}{'hurts':>{_BAR_CELLS - 1}} │ helps", "dim"))
    for item, item_bars in zip(explanation.items, bars(explanation), strict=True):
        lines += [_heading(item), *map(_bar_line, item_bars)]
    if explanation.warnings:
        lines.append(Text())
    lines += [Text(f"Note: {printable(note)}", "yellow") for note in explanation.warnings]
    return Group(*lines)


def palette_text(swatches: tuple[Swatch, ...]) -> Text:
    """Each color as a dot, a name and a share."""
    return Text("  ").join(
        Text.assemble(("●", swatch.hex), f" {swatch.name} {swatch.share:.0%}")
        for swatch in swatches
    )


def printable(text: str) -> str:
    """A user's text without the control characters that a terminal would obey."""
    return "".join(character if character.isprintable() else " " for character in text)


def _heading(item: Item) -> Text:
    kind = printable(", ".join(dict.fromkeys(filter(None, (item.part, item.category)))))
    return Text.assemble((printable(item.id), "bold"), f" ({kind})  ", palette_text(item.colors))


def _bar_line(bar: Bar) -> Text:
    cells, half = divmod(round(abs(bar.length) * _BAR_CELLS * 2), 2)
    hurts = "▐" * half + "█" * cells if bar.value < 0 else ""
    helps = "█" * cells + "▌" * half if bar.value > 0 else ""
    return Text.assemble(
        f"  {bar.feature:8}",
        (hurts.rjust(_BAR_CELLS), "red"),
        ("│", "dim"),
        (helps.ljust(_BAR_CELLS), "green"),
        f" {signed(bar.value)}",
        (f"  ← {bar.mark}" if bar.mark else "", "bold"),
    )
