"""`order=auto`: choosing the length of contexts on training documents alone."""

from collections.abc import Callable, Sequence
from functools import cache

import numpy as np

from compsent.arrays import Floats, Rows
from compsent.backends.counts.keys import code_points
from compsent.holding_out import checksums

ORDERS = (1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 14, 16)

PILOT_CHARACTERS = 2**23  # about the most training text that a search looks at


def best_order(first: int, merit: Callable[[int], float]) -> int:
    """Climb from `first` through `ORDERS` for as long as the merit rises."""
    merit, at = cache(merit), ORDERS.index(first)
    for step in (-1, 1):
        while 0 <= at + step < len(ORDERS) and merit(ORDERS[at + step]) > merit(ORDERS[at]):
            at += step
    return ORDERS[at]


def first_tried(first: int) -> Sequence[int]:
    """The orders that a climb from `first` nearly always looks at."""
    at = ORDERS.index(first)
    return ORDERS[max(0, at - 1) : at + 2]


def likely_order(texts: Sequence[str]) -> int:
    """A first guess: more text supports longer contexts, and a richer script shorter ones."""
    sample, _ = code_points([text[:1000] for text in texts[:: len(texts) // 200 + 1]])
    shares = np.unique(sample, return_counts=True)[1] / len(sample)
    bits_per_character = max(1.0, -float(shares @ np.log2(shares)))
    guess = 1.75 * np.log2(1 + sum(map(len, texts))) / bits_per_character
    guess = min(guess, np.median([len(text) for text in texts]) / 2)  # or most would have none
    return min(ORDERS, key=lambda order: abs(order - guess))


def separation(scores: Floats, truth: Rows) -> float:
    """How well each class's share of the scores ranks that class's documents above the rest.

    For two classes this rises with the area under the ROC curve, which needs no threshold
    and is steadier than accuracy.
    """
    totals = scores.sum(axis=1, keepdims=True)
    shares = np.divide(
        scores, totals, out=np.full_like(scores, 1 / scores.shape[1]), where=totals > 0
    )
    ranks = 0
    for target, column in enumerate(shares.T.round(9)):
        ascending, own = np.sort(column), column[truth == target]
        ranks += int((ascending.searchsorted(own) + ascending.searchsorted(own, "right")).sum())
    return ranks


def pilot_rows(texts: Sequence[str], lengths: Rows, training: Rows) -> Rows:
    """The rows to index for a search, which then uses the training rows among them.

    A large corpus is sampled by the texts' checksums, so that every fold has the same sample
    and can share its index, and yet the rows that a fold uses depend on that fold alone.
    """
    rows, one_in = np.arange(len(texts)), 1
    while lengths[training].sum() > one_in * PILOT_CHARACTERS:
        one_in *= 2
    if one_in > 1:
        rows = rows[checksums(texts) % one_in == 0]
    own = np.intersect1d(rows, training)
    # Sharing pays only if most of the index is of use.
    return rows if lengths[own].sum() >= 0.6 * lengths[rows].sum() else own
