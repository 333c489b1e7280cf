"""The defaults and limits of recommendations. Light to import, for the command line's help."""

from enum import StrEnum

COUNT = 5
MAX_COUNT = 1000
VARIETY = 0.3
"""What an outfit pays, in logits, for each earlier use in the list of one of its products."""
COST = 0.3
"""What an outfit pays, in logits, for each optional item."""


class Action(StrEnum):
    """A kind of change to an outfit."""

    SWAP = "swap"
    DROP = "drop"
    RECOLOR = "recolor"
