"""Intervals and paired tests for metrics that have no formula for them. Groups are drawn whole."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from compsent.arrays import Floats
from compsent.evaluation.metrics import Graded
from compsent.evaluation.significance import ALPHA
from compsent.measures import ClassTotals, Metric, average_precision

_BATCH = 100  # draws at a time
_BOOTSTRAP_BATCHES, _SWAP_BATCHES = 4, 20
_ENOUGH_AS_LARGE = 200  # differences, after which a p-value is plainly not small


def bootstrap_interval(graded: Graded, metric: Metric) -> tuple[float, float]:
    """The 95% percentile interval."""
    measure, random = _weighted(graded, metric), np.random.default_rng(0)
    _, groups = np.unique(graded.groups, return_inverse=True)
    values = [
        measure(random.poisson(size=(_BATCH, groups.max() + 1))[:, groups].astype(float))
        for _ in range(_BOOTSTRAP_BATCHES)
    ]
    low, high = np.percentile(values, [2.5, 97.5])
    return float(low), float(high)


def randomisation_test(first: Graded, second: Graded, metric: Metric, tests: int = 1) -> float:
    """How often swapping two backends' answers at random makes them differ as much as they do.

    It draws enough for its least p-value to stay significant when corrected for this many `tests`.
    """
    both = replace(
        first,
        truth=np.vstack([first.truth, second.truth]),
        chosen=np.vstack([first.chosen, second.chosen]),
    )
    if metric == "average_precision":  # ranks, as two backends' probabilities need not agree
        ranks = [_ranks(first.probabilities), _ranks(second.probabilities)]
        both = replace(both, probabilities=np.vstack(ranks))
    measure, random = _weighted(both, metric), np.random.default_rng(0)
    _, groups = np.unique(first.groups, return_inverse=True)

    def differences(swapped: Floats) -> Floats:
        weights = np.hstack([1 - swapped, swapped])
        return np.abs(measure(weights) - measure(1 - weights))

    observed = differences(np.zeros((1, len(groups))))[0]
    draws, as_large, most = 0, 0, max(_SWAP_BATCHES * _BATCH, 2 * tests / ALPHA)
    while draws < most and as_large < _ENOUGH_AS_LARGE:
        swapped = random.integers(2, size=(_BATCH, groups.max() + 1))[:, groups].astype(float)
        as_large += int((differences(swapped) >= observed - 1e-12).sum())
        draws += _BATCH
    return (as_large + 1) / (draws + 1)


def _weighted(graded: Graded, metric: Metric) -> Callable[[Floats], Floats]:
    """The metric for each row of weights, which say how much each document counts."""
    if metric == "average_precision":
        return lambda weights: np.mean(
            [
                average_precision(graded.truth[:, c], graded.probabilities[:, c], weights)
                for c in graded.ranked_classes
            ],
            axis=0,
        )
    from scipy.sparse import csr_array

    masks = graded.truth & graded.chosen, graded.truth, graded.chosen
    tallies = [csr_array(mask) for mask in masks]

    def measure(weights: Floats) -> Floats:
        totals = ClassTotals(*(np.asarray(weights @ tally) for tally in tallies))
        return totals.measure(metric, graded.target)

    return measure


def _ranks(values: Floats) -> Floats:
    """Twice the mid-ranks, column by column."""
    ranks = np.empty_like(values)
    for column, own in enumerate(values.T):
        ordered = np.sort(own)
        ranks[:, column] = ordered.searchsorted(own, "left") + ordered.searchsorted(own, "right")
    return ranks
