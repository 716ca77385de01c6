"""Precision, recall, F and average precision: what rules are tuned for and rows are ranked by."""

from dataclasses import dataclass
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import NDArray

from compsent.arrays import Floats, Mask, Rows

Metric = Literal["accuracy", "macro_f1", "micro_f1", "macro_recall", "f1", "average_precision"]
Sizes = Rows | Floats  # of classes, as counts or as shares

_RARE = 0.4  # of an even share


def has_rare_class(sizes: Sizes) -> bool:
    """Whether a class is so small that accuracy would hardly notice its being ignored."""
    return bool(sizes.min() < _RARE * sizes.mean())


@dataclass(frozen=True)
class ClassTotals:
    """Documents by class, along the last axis. A measure with nothing to divide by is 0."""

    hits: Floats  # true, and predicted
    actual: Floats
    claimed: Floats

    @classmethod
    def of(cls, truth: Mask, chosen: Mask) -> Self:
        """From two arrays of documents x classes."""
        return cls((truth & chosen).sum(axis=0), truth.sum(axis=0), chosen.sum(axis=0))

    @property
    def precision(self) -> Floats:
        return _share(self.hits, self.claimed)

    @property
    def recall(self) -> Floats:
        return _share(self.hits, self.actual)

    @property
    def f1(self) -> Floats:
        return _share(2 * self.hits, self.actual + self.claimed)

    @property
    def pooled(self) -> "ClassTotals":
        """All classes as one, whose measures are the micro averages."""
        return ClassTotals(self.hits.sum(-1), self.actual.sum(-1), self.claimed.sum(-1))

    def macro(self, by_class: Floats) -> Floats:
        """The mean over the classes that are true or predicted at least once."""
        return _share(by_class.sum(axis=-1), (self.actual + self.claimed > 0).sum(axis=-1))

    def measure(self, metric: str, target: int | None) -> Floats:
        """`micro_f1`, a macro measure, or `f1` of the class `target`."""
        if metric == "f1":
            return self.f1[..., target]
        average, measure = metric.split("_")
        if average == "micro":
            return np.asarray(getattr(self.pooled, measure))
        return self.macro(getattr(self, measure))


def average_precision(is_member: Mask, scores: Floats, weights: Floats) -> Floats:
    """The mean, over a class's documents, of the precision among those that score as high.

    There is a result for each row of `weights`, which say how much each document counts.
    """
    order = np.argsort(-scores)
    last_of_ties = np.flatnonzero(np.diff(scores[order], append=-np.inf))
    weights = weights[:, order]
    hits = (weights * is_member[order]).cumsum(axis=1)[:, last_of_ties]
    precisions = _share(hits, weights.cumsum(axis=1)[:, last_of_ties])
    return _share((np.diff(hits, prepend=0) * precisions).sum(axis=1), hits[:, -1])


def _share(part: Floats, whole: NDArray[Any]) -> Floats:
    return np.asarray(part / np.where(whole > 0, whole, 1))
