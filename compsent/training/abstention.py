"""The confidence that a label needs for the labels given to be as precise as asked."""

from dataclasses import dataclass, replace

import numpy as np

from compsent.arrays import Floats, Mask
from compsent.errors import InputError
from compsent.training.thresholds import Forecasts, Thresholds


@dataclass(frozen=True)
class Outlook:
    """What a model with a target precision did on its held-out documents."""

    threshold: float
    precision: float
    coverage: float  # the share of documents that got a label
    recall: float  # of the class that the precision is of, or of all labels


def reach_precision(
    thresholds: Thresholds, forecasts: Forecasts, wanted: float, target: int | None
) -> tuple[Thresholds, Outlook]:
    """The lowest threshold at which `target`, or all labels together, are that precise."""
    probabilities, classes = forecasts.probabilities, len(thresholds.weights)
    concerned = np.full(classes, True) if target is None else np.arange(classes) == target
    # A label that has at most one rival can be given more freely, too, which raises its recall.
    may_loosen = thresholds.multi_label or (target is not None and classes == 2)
    _, chosen = thresholds.choose(probabilities)
    threshold = _lowest_threshold(forecasts, (chosen | may_loosen) & concerned, wanted)

    thresholds = replace(thresholds, floors=threshold * concerned)
    if thresholds.multi_label:
        thresholds = replace(thresholds, costs=thresholds.costs * ~concerned)
    elif may_loosen:
        boundary = min(threshold, 0.5) - 1e-9
        thresholds = replace(thresholds, weights=1.0 * concerned, costs=boundary * concerned)

    _, chosen = thresholds.choose(probabilities)
    counts = forecasts.counts
    hits, claimed, actual = (
        float((counts @ labels)[concerned].sum())
        for labels in (chosen & forecasts.truth, chosen, forecasts.truth)
    )
    coverage = float(np.average(chosen.any(axis=1), weights=counts))
    return thresholds, Outlook(threshold, hits / claimed, coverage, hits / actual)


def _lowest_threshold(forecasts: Forecasts, candidates: Mask, wanted: float) -> float:
    documents, labels = np.nonzero(candidates)
    confidence = forecasts.probabilities[documents, labels]
    order = np.argsort(-confidence)
    counts = forecasts.counts[documents][order]
    right = forecasts.truth[documents, labels][order]
    # The lowest threshold that passes is a lucky one, so count one more error, and take off half
    # a standard error.
    sizes = counts.cumsum()
    precisions: Floats = (counts * right).cumsum() / (sizes + 1)
    precisions -= np.sqrt(precisions * (1 - precisions) / sizes) / 2
    precisions[np.diff(confidence[order], append=-1) == 0] = 0  # no threshold parts a tie
    if not (reached := np.flatnonzero(precisions >= wanted)).size:
        best = np.floor(100 * precisions.max(initial=0)) / 100
        raise InputError(
            f"precision {wanted:g} is out of reach: the {len(forecasts.counts):,} held-out "
            f"documents support {best:g} at most; ask for less, or add documents"
        )
    return float(confidence[order][reached[-1]])
