"""Results in the shapes that the HTML page lays out."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Self

import numpy as np

from compsent.evaluation import significance
from compsent.evaluation.compare import Evaluation
from compsent.evaluation.judge import Judge
from compsent.evaluation.results import Result
from compsent.report import comparison
from compsent.report.table import Table
from compsent.training.explanation import Explanation

MOST_ROWS = 24  # in anything that sets backends or classes side by side; tables have every row
_MOST_CLASSES = 40  # in a confusion matrix
_SHADES = 4


def leaders(results: Sequence[Result]) -> list[Result]:
    """The best first."""
    return sorted(results, key=lambda result: -result.score)


def ranking(evaluation: Evaluation) -> Table:
    """The main table in order of accuracy, with each interval's place on a common scale."""
    ranked = Evaluation(evaluation.judge, [*leaders(evaluation.results), *evaluation.failures])
    table = comparison.ranking(ranked)
    scored = [row for row in table.rows if row["accuracy"] is not None]
    # The baseline comes last. It is often far below, and would squeeze the others together.
    low = min(row["accuracy_low"] for row in scored[:-1] or scored)
    high = max(row["accuracy_high"] for row in scored[:-1] or scored)
    for row in scored:
        ends = np.array([row["accuracy_low"], row["accuracy"], row["accuracy_high"]])
        if low <= row["accuracy"] <= high:
            row["bar"] = (100 * (ends - low) / (high - low)).clip(0, 100).round(1).tolist()
    return table


def pairwise(judge: Judge, results: Sequence[Result]) -> dict[tuple[int, int], float]:
    """The p-value of each two results, by their positions, Holm-corrected over all the pairs."""
    said = [result.outcome for result in results]
    pairs = list(combinations(range(len(results)), 2))
    corrected = significance.holm([judge.p_value(said[a], said[b]) for a, b in pairs])
    found = dict(zip(pairs, corrected, strict=True))
    return found | {(b, a): p for (a, b), p in found.items()}


@dataclass(frozen=True)
class Confusion:
    """One backend's confusion matrix."""

    result: Result
    cells: list[list[tuple[int, float]]]  # counts and their shares of the row; empty if too many
    commonest: list[tuple[str, str, int]]  # errors: the true class, the predicted one, the count

    @classmethod
    def of(cls, judge: Judge, result: Result) -> Self:
        counts, classes = judge.confusion(result.outcome.predicted), judge.experiment.classes
        cells = []
        if len(classes) <= _MOST_CLASSES:
            cells = [[(n, n / (sum(row) or 1)) for n in row] for row in counts.tolist()]
        errors = [
            (classes[truth], classes[predicted], int(counts[truth, predicted]))
            for truth, predicted in np.argwhere(counts).tolist()
            if truth != predicted
        ]
        return cls(result, cells, sorted(errors, key=lambda error: -error[2])[:8])


@dataclass(frozen=True)
class Passage:
    """A stretch of a misclassified text, in runs of (characters, class, shade)."""

    runs: list[tuple[str, int, int]]
    cut_before: bool
    cut_after: bool

    @classmethod
    def of(cls, text: str, evidence: Explanation | None, size: int | None = None) -> Self:
        """All of `text`, or the `size` characters that speak most for the wrong class."""
        start, end = 0, min(size or len(text), len(text))
        if evidence is None:
            return cls([(text[:end], 0, 0)], False, end < len(text))
        if end < len(text):
            misleading = np.append(0, (evidence.force * evidence.favoured).cumsum())
            best = int((misleading[end:] - misleading[:-end]).argmax())
            start = max(text.rfind(" ", max(0, best - 20), best) + 1, best - 20, 0)
            end = max(text.find(" ", best + end, best + end + 20), best + end)
        part = slice(start, end)
        stretch = replace(
            evidence, text=text[part], favoured=evidence.favoured[part], force=evidence.force[part]
        )
        return cls(stretch.runs(_SHADES), start > 0, end < len(text))
