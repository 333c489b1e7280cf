"""How any grader answers questions. Each function gives the (Q,) credit that it earns."""

import numpy as np

from sartor.evaluation.metrics import Doubles, credit
from sartor.evaluation.questions import Blanks, Misfits, without
from sartor.features import ABSENT, Floats, Ints
from sartor.graders.grader import Encoded, Grader
from sartor.graders.slots import seen

_BLOCK = 4096


def answer_blanks(grader: Grader, encoded: Encoded, blanks: Blanks) -> Doubles:
    """The grader picks the choice that scores highest. A right choice with no slot is a miss."""
    completed = blanks.completed
    logits = grader.logits(encoded, completed.reshape(-1, completed.shape[2]))
    scores = np.where(blanks.choices == ABSENT, np.nan, logits.reshape(blanks.choices.shape))
    right = completed[np.arange(len(completed)), blanks.answers]
    return credit(scores, blanks.answers) * seen(grader, encoded, right)[:, 0]


def answer_misfits(grader: Grader, encoded: Encoded, misfits: Misfits) -> Doubles:
    """The grader blames the item of lowest total influence. A misfit with no slot is a miss.

    A black box blames the item without which the outfit scores highest.
    """
    blame = -influences(grader, encoded, misfits.outfits).sum(axis=2)
    if np.isnan(blame).all():
        blame = _left_out_logits(grader, encoded, misfits.outfits)
    return credit(blame, misfits.answers)


def influences(grader: Grader, encoded: Encoded, outfits: Ints) -> Floats:
    """(B, L, 2), in blocks, because a grader's pair terms take L times as much room."""
    blocks = np.array_split(outfits, 1 + len(outfits) // _BLOCK)
    return np.concatenate([grader.grade(encoded, block).influences for block in blocks])


def _left_out_logits(grader: Grader, encoded: Encoded, outfits: Ints) -> Floats:
    rows, positions = np.nonzero(seen(grader, encoded, outfits))
    logits = np.full(outfits.shape, np.nan, dtype=np.float32)
    logits[rows, positions] = grader.logits(encoded, without(outfits[rows], positions))
    return logits
