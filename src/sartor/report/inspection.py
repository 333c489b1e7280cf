"""What was seen in each photo, in words."""

from collections.abc import Sequence

from rich.console import Group, RenderableType
from rich.text import Text

from sartor.outfit import Flag, Item
from sartor.report.terminal import palette_text, printable

_CAUTIONS = {
    Flag.DOUBTFUL_CUTOUT: "Doubtful cut-out: try a plainer backdrop.",
    Flag.PERSON: "Shows a person: photograph one item alone.",
    Flag.CROPPED_TO_PART: "Cropped from a photo of a person.",
}


def seen_words(item: Item) -> list[str]:
    """A line for the part and category, one for any traits, and one for each flag."""
    part = item.part if item.confidence is None else f"{item.part} ({item.confidence:.0%} sure)"
    lines = [", ".join(filter(None, (part, item.category))), ", ".join(item.traits)]
    return [*filter(None, lines), *(_CAUTIONS[flag] for flag in item.flags)]


def inspection_view(items: Sequence[Item]) -> RenderableType:
    lines = []
    for item in items:
        lines.append(Text(printable(item.id), "bold"))
        lines.append(Text.assemble("  ", palette_text(item.colors)))
        lines += (Text(f"  {printable(line)}") for line in seen_words(item))
    return Group(*lines)
