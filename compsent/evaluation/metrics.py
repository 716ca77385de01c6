"""How good predictions are, by the measures of both papers."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Self

import numpy as np

from compsent.arrays import Floats, Mask, Rows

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
class Metrics:
    """Macro measures average over the classes that are true or predicted at least once."""

    documents: int
    accuracy: float
    accuracy_low: float  # Wilson's 95% interval, for as many documents as are independent
    accuracy_high: float
    macro_precision: float
    macro_recall: float
    macro_f1: float
    euclidean_distance: float | None  # only where every label is a number

    @classmethod
    def of(cls, truth: Rows, predicted: Rows, classes: Sequence[str], groups: Rows) -> Self:
        """`truth` and `predicted` are positions in `classes`."""
        counts = confusion(truth, predicted, len(classes))
        hits, actual, claimed = counts.diagonal(), counts.sum(axis=1), counts.sum(axis=0)

        def macro(totals: Floats | Rows) -> float:
            return float((hits / np.maximum(totals, 0.5))[actual + claimed > 0].mean())

        accuracy = float(hits.sum() / len(truth))
        values = _as_numbers(classes)
        return cls(
            len(truth),
            accuracy,
            *_wilson(accuracy, _effective_size(truth == predicted, groups)),
            macro(claimed),
            macro(actual),
            macro((actual + claimed) / 2),
            None
            if values is None
            else math.sqrt(np.mean((values[predicted] - values[truth]) ** 2)),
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


def _as_numbers(classes: Sequence[str]) -> Floats | None:
    try:
        values = np.array([float(label) for label in classes])
    except ValueError:
        return None
    return values if np.isfinite(values).all() else None
