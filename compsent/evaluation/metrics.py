"""How good predictions are, by the measures of both papers."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Self

import numpy as np

from compsent.arrays import Floats, Mask, Rows
from compsent.measures import ClassTotals, average_precision

_Z95 = 1.959963984540054


class Scheme(StrEnum):
    """How to judge predictions against two assessors."""

    OR = "or"
    AND = "and"

    def counted(self, first: Rows, second: Rows) -> Rows:
        """Which documents count: under AND, those on which the assessors agree."""
        return np.flatnonzero((first == second) | (self is Scheme.OR))

    @staticmethod
    def truth(first: Rows, second: Rows, predicted: Rows) -> Rows:
        """Either assessor's label is right. Where neither was predicted, the first's is true."""
        return np.where(predicted == second, second, first)


@dataclass(frozen=True)
class Graded:
    """Test documents' labels beside those predicted. Masks are documents x classes."""

    classes: Sequence[str]
    truth: Mask
    chosen: Mask
    probabilities: Floats
    groups: Rows
    target: int | None  # the class that `f1` and average precision are of
    multi_label: bool

    @property
    def right(self) -> Mask:
        """Whether all of each document's labels are."""
        return np.asarray((self.truth == self.chosen).all(axis=1))

    @property
    def totals(self) -> ClassTotals:
        return ClassTotals.of(self.truth, self.chosen)

    @property
    def accuracy_interval(self) -> tuple[float, float]:
        """Wilson's 95% interval, for as many documents as are independent."""
        return _wilson(float(self.right.mean()), _effective_size(self.right, self.groups))

    @property
    def ranked_classes(self) -> list[int]:
        """Those whose average precisions are averaged."""
        if self.target is not None:
            return [self.target]
        return np.flatnonzero(self.truth.any(axis=0) & self.multi_label).tolist()

    def per_class(self) -> dict[str, dict[str, float]]:
        """Precision, recall, F and support, by label."""
        totals = self.totals
        columns = totals.precision, totals.recall, totals.f1, totals.actual
        rows = zip(self.classes, *(column.tolist() for column in columns), strict=True)
        keys = "precision", "recall", "f1", "support"
        return {label: dict(zip(keys, figures, strict=True)) for label, *figures in rows}


@dataclass(frozen=True)
class Metrics:
    """Macro measures average over the classes that are true or predicted at least once."""

    documents: int
    accuracy: float
    accuracy_low: float
    accuracy_high: float
    macro_precision: float
    macro_recall: float
    macro_f1: float
    micro_f1: float
    f1: float | None  # of the target class
    average_precision: float | None  # of the target class, or the mean over several labels
    euclidean_distance: float | None  # only where every label is a number

    @classmethod
    def of(cls, graded: Graded) -> Self:
        totals, target, once = graded.totals, graded.target, np.ones((1, len(graded.truth)))
        averages = "macro_precision", "macro_recall", "macro_f1", "micro_f1"
        precisions = [
            average_precision(graded.truth[:, c], graded.probabilities[:, c], once)
            for c in graded.ranked_classes
        ]
        low, high = graded.accuracy_interval
        return cls(
            documents=len(graded.truth),
            accuracy=float(graded.right.mean()),
            accuracy_low=low,
            accuracy_high=high,
            **{name: float(totals.measure(name, target)) for name in averages},
            f1=None if target is None else float(totals.f1[target]),
            average_precision=float(np.mean(precisions)) if precisions else None,
            euclidean_distance=_distance(graded),
        )


def confusion(truth: Rows, predicted: Rows, classes: int) -> Rows:
    """Counts, with a row for each true class and a column for each predicted one."""
    return np.bincount(truth * classes + predicted, minlength=classes**2).reshape(classes, classes)


def _effective_size(right: Mask, groups: Rows) -> float:
    """How many independent documents would make accuracy vary as much as these groups do.

    It lies between Kish's count of the groups and the number of documents.
    """
    sizes, share = np.bincount(groups).astype(float), right.mean()
    fewest = len(right) ** 2 / (sizes @ sizes)
    variance = ((np.bincount(groups, right) - share * sizes) ** 2).sum() / len(right) ** 2
    size = share * (1 - share) / variance if variance else fewest
    return float(np.clip(size, fewest, len(right)))


def _wilson(share: float, count: float) -> tuple[float, float]:
    pull = _Z95**2 / count
    centre = (share + pull / 2) / (1 + pull)
    half = math.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    return max(0.0, centre - half), min(1.0, centre + half)


def _distance(graded: Graded) -> float | None:
    try:
        values = np.array([float(label) for label in graded.classes])
    except ValueError:
        return None
    if graded.multi_label or not np.isfinite(values).all():
        return None
    gaps = values[graded.chosen.argmax(axis=1)] - values[graded.truth.argmax(axis=1)]
    return math.sqrt(np.mean(gaps**2))
