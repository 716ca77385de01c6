"""Cutting one backend's work on one split into tasks, and joining their results."""

from collections.abc import Sequence
from dataclasses import replace
from math import ceil, sqrt

import numpy as np

from compsent.arrays import Rows
from compsent.evaluation.workers.tasks import Piece, Task
from compsent.prepared import HeldOut

# Characters x classes that a slice scores: enough to repay a task, few enough to share evenly.
_SMALLEST_SLICE, _LARGEST_SLICE = 100_000, 2_000_000
_USUALLY_HELD_OUT, _USUAL_CHARACTERS = 150, 60_000  # documents and characters: the greater
_SMALL_CLASS = 16_000  # characters; past them scoring slows down, though less than in proportion


def cut(whole: Task, lengths: Rows, *, slow: bool, wanted: int) -> list[Task]:
    """A backend that is `slow` to estimate gets about `wanted` tasks, if they are worth it.

    `lengths` are those of the corpus's texts.
    """
    trained, classes = int(lengths[whole.examples.rows].sum()) + 1, len(whole.examples.classes)
    tested = int(lengths[whole.test].sum()) + 1
    if not slow:
        return [replace(whole, effort=trained * (2 if whole.held_out_share else 1) + tested / 4)]
    usual = max(_USUAL_CHARACTERS, _USUALLY_HELD_OUT * trained / len(whole.examples))
    held = min(trained, usual) if whole.held_out_share else 0
    size = min(max((held + tested) * classes / wanted, _SMALLEST_SLICE), _LARGEST_SLICE) / classes
    cost = classes * sqrt(1 + trained / classes / _SMALL_CLASS)  # of scoring a character
    if held + tested <= 1.01 * size:
        return [replace(whole, effort=cost * (held + tested))]
    shares = ceil(held / size) if wanted > 1 else int(held > 0)
    slices = np.array_split(whole.test, min(len(whole.test), ceil(tested / size)))
    holding = replace(whole, test=whole.test[:0], effort=cost * held / max(1, shares))
    testing = replace(whole, held_out_share=None, effort=cost * tested / len(slices))
    return [
        *(replace(holding, held_out_share=(number, shares)) for number in range(shares)),
        *(replace(testing, test=rows) for rows in slices),
    ]


def join(pieces: Sequence[Piece]) -> Piece:
    """The results of `cut`'s tasks, in their order, as one."""
    held_out = None
    if shares := [piece.held_out for piece in pieces if piece.held_out]:
        positions = np.concatenate([share.positions for share in shares])
        held_out = HeldOut(positions, np.concatenate([share.scores for share in shares]))
    scores = np.concatenate([piece.scores for piece in pieces])
    seconds = sum(piece.seconds for piece in pieces)
    preparing = max(piece.preparing_seconds for piece in pieces)
    return Piece(scores, seconds, preparing, held_out, pieces[0].details)
