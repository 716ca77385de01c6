"""Exact two-sided tests. Importing scipy.stats for them would double the time of a small run."""

import math
from collections.abc import Sequence

import numpy as np

from compsent.arrays import Mask, Rows

ALPHA = 0.05


def mcnemar(first: Mask, second: Mask, groups: Rows) -> float:
    """The p-value that two classifiers, right on these documents, are equally accurate.

    A group's net wins count as one trial of that size. For single documents this is McNemar's test.
    """
    return _sign_flips(np.bincount(groups, first.astype(int) - second).astype(np.intp))


def wilcoxon(first: Sequence[float], second: Sequence[float]) -> float:
    """The signed-rank p-value for paired figures, such as accuracies per fold."""
    differences = np.round(np.subtract(first, second), 12)
    differences = differences[differences != 0]
    sizes = np.abs(differences)
    ordered = np.sort(sizes)
    # Twice the mid-ranks, which are whole even with ties.
    ranks = np.searchsorted(ordered, sizes, "left") + np.searchsorted(ordered, sizes, "right") + 1
    return _sign_flips(ranks * np.sign(differences).astype(np.intp))


def _sign_flips(values: Rows) -> float:
    """The chance that random signs would put the sum of these whole numbers as far from 0."""
    observed = min(values[values > 0].sum(), -values[values < 0].sum())
    sizes = np.abs(values)
    ones = int((sizes == 1).sum())
    chances = np.zeros(observed + 1)  # of each sum of the positive ones, up to the observed one
    scale = math.lgamma(ones + 1) - ones * math.log(2)
    for k in range(min(ones, observed) + 1):
        chances[k] = math.exp(scale - math.lgamma(k + 1) - math.lgamma(ones - k + 1))
    for size in sizes[sizes > 1]:
        chances[size:] += chances[:-size]
        chances /= 2
    return min(1.0, 2 * float(chances.sum()))


def holm(p_values: Sequence[float]) -> list[float]:
    """The p-values, corrected for making all these tests at once."""
    order = np.argsort(p_values)
    corrected = np.empty(len(order))
    corrected[order] = np.maximum.accumulate(np.sort(p_values) * np.arange(len(order), 0, -1))
    return [min(1.0, p) for p in corrected.tolist()]
