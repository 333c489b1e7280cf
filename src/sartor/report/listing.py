"""A catalogue's items, and what an index did, for the terminal."""

from collections.abc import Iterable, Iterator

from rich.table import Table
from rich.text import Text

from sartor.catalog.summary import IndexSummary
from sartor.outfit import Flag, Item
from sartor.report.terminal import printable

_MOST_LISTED = 50
_FLAG_WORDS = {
    Flag.DOUBTFUL_CUTOUT: "doubtful cut-out",
    Flag.PERSON: "person in the photo",
    Flag.CROPPED_TO_PART: "cropped to its part",
}


def items_view(items: Iterable[Item]) -> Table:
    table = Table(box=None, pad_edge=False, header_style="dim")
    table.add_column("id", no_wrap=True, overflow="fold")
    for heading in ("part", "item", "colours", "notes"):
        table.add_column(heading)
    for item in items:
        notes = [] if item.available else ["unavailable"]
        notes += (_FLAG_WORDS[flag] for flag in item.flags)
        name = Text(printable(item.title or item.category or ""))
        cells = (item.part.value, name, _colors(item), ", ".join(notes))
        table.add_row(Text(printable(item.id)), *cells)
    return table


def summary_lines(summary: IndexSummary) -> Iterator[str]:
    """The counts, in a few lines."""
    counts = {
        "added": summary.added,
        "updated": summary.updated,
        "unchanged": summary.unchanged,
        "no longer listed and now unavailable": summary.left,
        "skipped": len(summary.skipped),
    }
    holds = f"The catalogue holds {summary.total:,} item{'' if summary.total == 1 else 's'}."
    yield f"{_counted(counts.items()) or 'Nothing added'}. {holds}"
    if summary.passed_over:
        yield f"Passed over: {_counted(summary.passed_over.items())}."
    if summary.flags:
        flags = ((_FLAG_WORDS[Flag(flag)], count) for flag, count in summary.flags.items())
        yield f"Flagged: {_counted(flags)}. `sartor inspect` shows what was seen."


def problem_lines(summary: IndexSummary) -> Iterator[str]:
    """The entries that were skipped, and those that got another id."""
    skipped = [f"Skipped {skip.place}: {skip.reason}" for skip in summary.skipped]
    renamed = [f"{place}: its id was taken, so it is {id}" for place, id in summary.renamed.items()]
    for lines in (skipped, renamed):
        yield from map(printable, lines[:_MOST_LISTED])
        if len(lines) > _MOST_LISTED:
            yield f"... and {len(lines) - _MOST_LISTED:,} more, which --json lists."


def _colors(item: Item) -> Text:
    """A dot for each swatch, and the name of the main one."""
    dots = Text.assemble(*(("●", swatch.hex) for swatch in item.colors))
    dots.pad_right(4 - len(dots))
    return dots + item.colors[0].name


def _counted(counts: Iterable[tuple[str, int]]) -> str:
    return ", ".join(f"{count:,} {what}" for what, count in counts if count)
