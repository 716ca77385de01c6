"""Exact two-sided tests. Importing scipy.stats for them would double the time of a small run."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

ALPHA = 0.05


def mcnemar(first: NDArray[np.bool_], second: NDArray[np.bool_]) -> float:
    """The p-value that two classifiers, right on these documents, are equally accurate."""
    wins, losses = int((first & ~second).sum()), int((second & ~first).sum())
    n = wins + losses
    scale = math.lgamma(n + 1) - n * math.log(2)
    tail = sum(
        math.exp(scale - math.lgamma(k + 1) - math.lgamma(n - k + 1))
        for k in range(min(wins, losses) + 1)
    )
    return min(1.0, 2 * tail)


def wilcoxon(first: Sequence[float], second: Sequence[float]) -> float:
    """The signed-rank p-value for paired figures, such as accuracies per fold."""
    differences = np.round(np.subtract(first, second), 12)
    differences = differences[differences != 0]
    sizes = np.abs(differences)
    ordered = np.sort(sizes)
    # Twice the mid-ranks, which are whole even with ties.
    ranks = np.searchsorted(ordered, sizes, "left") + np.searchsorted(ordered, sizes, "right") + 1
    observed = min(ranks[differences > 0].sum(), ranks[differences < 0].sum())
    chances = np.zeros(observed + 1)  # of each rank sum up to the observed one
    chances[0] = 1
    for rank in ranks:
        chances[rank:] += chances[:-rank]
        chances /= 2
    return min(1.0, 2 * float(chances.sum()))


def holm(p_values: Sequence[float]) -> list[float]:
    """The p-values, corrected for making all these tests at once."""
    order = np.argsort(p_values)
    corrected = np.empty(len(order))
    corrected[order] = np.maximum.accumulate(np.sort(p_values) * np.arange(len(order), 0, -1))
    return [min(1.0, p) for p in corrected.tolist()]
