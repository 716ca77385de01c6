"""Results in the shapes that the HTML page lays out."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from compsent.estimator import CrossEntropyEstimator
from compsent.evaluation.compare import Evaluation
from compsent.evaluation.judge import Judge
from compsent.evaluation.results import Failure, Result
from compsent.evaluation.saved import SavedExperiment
from compsent.report import comparison, saved
from compsent.report.details import summarise
from compsent.report.table import Table
from compsent.training.explanation import Explanation

MOST_ROWS = 24  # in anything that sets backends or classes side by side; tables have every row
_MOST_CLASS_ROWS = 600  # in all the tables by class
_CLASSES_IN_ORDER = 12
_SHADES = 4


def leaders(results: Sequence[Result]) -> list[Result]:
    """The best first."""
    return sorted(results, key=lambda result: -result.score)


def is_of_saved_models(evaluation: Evaluation) -> bool:
    return isinstance(evaluation.experiment, SavedExperiment)


def ranking(evaluation: Evaluation) -> Table:
    """The main table, with each interval's place on a common scale. Backends come best first."""
    if is_of_saved_models(evaluation):
        table = saved.measures(evaluation)
    else:
        rows: list[Result | Failure] = [*leaders(evaluation.results), *evaluation.failures]
        table = comparison.ranking(Evaluation(evaluation.judge, rows))
    metric = evaluation.judge.metric
    scored = [row for row in table.rows if row.get("low") is not None]  # not the baseline
    low, high = (
        min((r["low"] for r in scored), default=0),
        max((r["high"] for r in scored), default=0),
    )
    for row in scored:
        ends = np.array([row["low"], row[metric] or 0, row["high"]])
        places = 100 * (ends - low) / (high - low or 1)
        row |= {"bar": places.clip(0, 100).round(1).tolist(), "ranked_by": metric}
    return table


def by_class(judge: Judge, results: Sequence[Result]) -> list[tuple[Result, Table]]:
    """Each class's measures, for as many results as are affordable. Of many, the weakest first."""
    found = []
    for result in results[: max(2, _MOST_CLASS_ROWS // len(judge.experiment.classes))]:
        table = comparison.by_class(Evaluation(judge, [result]))
        if len(table.rows) > _CLASSES_IN_ORDER:
            table = replace(table, rows=sorted(table.rows, key=lambda row: row["f1"]))
        found.append((result, table))
    return found


def glossary(results: Sequence[Result]) -> dict[str, list[str]]:
    """What the backends say that their details mean, each with the backends that say so."""
    meanings: dict[str, dict[str, None]] = {}
    for result in results:
        estimator = result.entry.estimator
        if summarise([fold.details for fold in result.folds], result.options):
            for owner in type(estimator).__mro__[::-1]:
                if owner is not CrossEntropyEstimator and (own := vars(owner).get("details")):
                    text = " ".join((own.__doc__ or "").split())
                    meanings.setdefault(text, {})[result.backend.partition(":")[0]] = None
    return {text: list(names) for text, names in meanings.items() if text}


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
