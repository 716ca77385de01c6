"""Confusions and p-values as matrices that fit across a printed page."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from math import ceil
from typing import Self

from compsent.evaluation import significance
from compsent.evaluation.findings import MixUp, commonest_mix_ups
from compsent.evaluation.judge import Judge
from compsent.evaluation.results import Result

_MOST_CLASSES = 40  # in a confusion matrix
_MOST_RANDOMISED = 8  # rows
_MOST_COLUMNS, _MOST_CHARACTERS = 24, 120  # across A4 or Letter, beside the names of the rows


def slabs(columns: int, characters: int) -> list[range]:
    """The columns in even parts, one below the other. A cell has at most so many characters."""
    parts = ceil(columns / min(_MOST_COLUMNS, _MOST_CHARACTERS // characters))
    size = ceil(columns / parts)
    return [range(start, min(start + size, columns)) for start in range(0, columns, size)]


def to_be_paired(judge: Judge, results: list[Result]) -> list[Result]:
    """A randomisation test is slow, and its least p would not outlast the correction for more."""
    return results if judge.metric == "accuracy" else results[:_MOST_RANDOMISED]


def pairwise(judge: Judge, results: Sequence[Result]) -> dict[tuple[int, int], float]:
    """The p-value of each two results, by their positions. The first result is the best.

    Its tests are those of the ranking. The other pairs are Holm-corrected among themselves.
    """
    pairs = list(combinations(range(1, len(results)), 2))
    raw = [judge.p_value(results[a].outcome, results[b].outcome) for a, b in pairs]
    found = dict(zip(pairs, significance.holm(raw), strict=True))
    found |= {(0, b): result.p for b, result in enumerate(results) if result.p is not None}
    return found | {(b, a): p for (a, b), p in found.items()}


@dataclass(frozen=True)
class Confusion:
    """One backend's confusion matrix. It has no cells for many classes, or for several labels."""

    result: Result
    cells: list[list[tuple[int, float]]]  # counts, and their shares of the row
    slabs: list[range]
    commonest: list[MixUp]

    @classmethod
    def of(cls, judge: Judge, result: Result) -> Self:
        experiment, commonest = judge.experiment, commonest_mix_ups(judge, result, 8)
        if experiment.method.multi_label or len(experiment.classes) > _MOST_CLASSES:
            return cls(result, [], [], commonest)
        counts = judge.confusion(result.outcome.predicted)
        cells = [[(n, n / (sum(row) or 1)) for n in row] for row in counts.tolist()]
        return cls(result, cells, slabs(len(counts), len(f"{counts.max():,}")), commonest)
