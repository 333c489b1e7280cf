"""The defaults and limits of recommendations. Light to import, for the command line's help."""

from enum import StrEnum

COUNT = 5
MAX_COUNT = 1000
VARIETY = 0.5
"""The share of an outfit's worth that a copy of it would pay to come later in the same list."""
COST = 0.6
"""What an outfit pays, in logits, for each optional item. It keeps suggestions to real sizes."""


class Action(StrEnum):
    """A kind of change to an outfit."""

    SWAP = "swap"
    DROP = "drop"
    RECOLOR = "recolor"
