"""A comparison's rows: their metrics, and how each stands to the best."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from compsent.evaluation import significance
from compsent.evaluation.answers import Answers
from compsent.evaluation.entries import Entry
from compsent.evaluation.judge import Judge
from compsent.evaluation.metrics import Metrics
from compsent.measures import Metric


@dataclass(frozen=True)
class Fold:
    """One backend on one split."""

    name: str
    metrics: Metrics
    seconds: float
    details: dict[str, float | str]


@dataclass(frozen=True)
class Result:
    """One backend's finished row. The p-values are against the best row, Holm-corrected."""

    entry: Entry
    outcome: Answers
    metrics: Metrics
    folds: list[Fold]
    metric: Metric  # which ranks the rows
    interval: tuple[float, float]  # of that metric, at 95%
    best: bool = False
    p: float | None = None  # of that metric
    mcnemar_p: float | None = None
    wilcoxon_p: float | None = None

    @classmethod
    def of(cls, judge: Judge, entry: Entry, answers: Answers) -> Self:
        splits, metrics = judge.experiment.plan.splits, judge.metrics(answers)
        folds = [
            Fold(splits[number].name, own, answers.seconds[number], answers.details[number])
            for number, own in judge.metrics_by_split(answers, metrics).items()
        ]
        return cls(entry, answers, metrics, folds, judge.metric, judge.interval(answers))

    @property
    def score(self) -> float:
        """Its value of the metric that ranks the rows."""
        return getattr(self.metrics, self.metric) or 0.0

    @property
    def ties(self) -> float:
        """The share of test documents whose two best scores are equal."""
        if self.entry.estimator.discriminative or self.outcome.scores.shape[1] < 2:
            return 0.0
        sign = -1 if self.entry.estimator.higher_is_better else 1
        best = np.sort(sign * self.outcome.scores, axis=1)  # a class without a score comes last
        return float(np.mean(best[:, 0] == best[:, 1]))

    @property
    def backend(self) -> str:
        return self.entry.name

    @property
    def options(self) -> dict[str, Any]:
        return self.entry.options

    @property
    def accuracy(self) -> float:
        return self.metrics.accuracy

    @property
    def macro_f1(self) -> float:
        return self.metrics.macro_f1

    @property
    def seconds(self) -> float:
        """Time at work, added up over workers."""
        return sum(self.outcome.seconds)

    @property
    def differs_from_best(self) -> bool | None:
        return None if self.p is None else self.p < significance.ALPHA

    def __repr__(self) -> str:
        return f"<Result {self.backend}: accuracy {self.accuracy:.4f}>"


@dataclass(frozen=True)
class Failure:
    """A backend without a result, and why."""

    entry: Entry
    error: str

    @property
    def backend(self) -> str:
        return self.entry.name


def judge_rows(
    judge: Judge, entries: Sequence[Entry], outcomes: Sequence[Answers | str]
) -> list[Result | Failure]:
    """A row for each entry, in order, each tested against the best."""
    rows: list[Result | Failure] = [
        Failure(entry, outcome) if isinstance(outcome, str) else Result.of(judge, entry, outcome)
        for entry, outcome in zip(entries, outcomes, strict=True)
    ]
    results = {number: row for number, row in enumerate(rows) if isinstance(row, Result)}
    if not results:
        return rows
    winner = max(results, key=lambda number: results[number].score)
    best = results.pop(winner)
    rows[winner] = replace(best, best=True)
    others = list(results.values())
    mcnemars = p_values = [judge.mcnemar(best.outcome, other.outcome) for other in others]
    if judge.metric != "accuracy":
        p_values = [judge.p_value(best.outcome, other.outcome, len(others)) for other in others]
    wilcoxons = [significance.wilcoxon(_per_fold(best), _per_fold(other)) for other in others]
    tests = map(significance.holm, (p_values, mcnemars, wilcoxons))
    for number, other, p, mcnemar, wilcoxon in zip(results, others, *tests, strict=True):
        by_fold = wilcoxon if len(best.folds) > 1 else None
        rows[number] = replace(other, p=p, mcnemar_p=mcnemar, wilcoxon_p=by_fold)
    return rows


def _per_fold(result: Result) -> list[float]:
    return [getattr(fold.metrics, result.metric) or 0.0 for fold in result.folds]
