"""Judging what backends said: metrics, ranks and significance."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from compsent.arrays import Mask, Rows, take
from compsent.errors import InputError
from compsent.evaluation import significance
from compsent.evaluation.answers import Answers
from compsent.evaluation.experiment import Experiment
from compsent.evaluation.metrics import Metrics, Scheme, confusion
from compsent.evaluation.running import Entry


@dataclass(frozen=True)
class Judge:
    """The true labels of an experiment's test documents."""

    experiment: Experiment
    scheme: Scheme

    @cached_property
    def _assessors(self) -> tuple[Rows, Rows]:
        corpus, tested = self.experiment.corpus, self.experiment.plan.tested
        first, second = corpus.labels, corpus.second_labels or corpus.labels
        return self.experiment.numbered(first)[tested], self.experiment.numbered(second)[tested]

    @cached_property
    def _groups(self) -> Rows:
        return self.experiment.grouping.together[self.experiment.plan.tested]

    @cached_property
    def counted(self) -> Rows:
        """The positions in `Plan.tested` that count under the scheme."""
        counted = self.scheme.counted(*self._assessors)
        if not len(counted):
            raise InputError("the two assessors agree on no test document; use --scheme or")
        return counted

    def truth(self, predicted: Rows) -> Rows:
        """The class that each prediction is held against."""
        return self.scheme.truth(*self._assessors, predicted)

    def right(self, predicted: Rows) -> Mask:
        """Whether each counted prediction is right."""
        return np.asarray(predicted == self.truth(predicted))[self.counted]

    def metrics(self, predicted: Rows, among: Rows | None = None) -> Metrics:
        """Pooled over the counted documents, or over some of them."""
        among = self.counted if among is None else among
        truth, classes = self.truth(predicted), self.experiment.classes
        return Metrics.of(truth[among], predicted[among], classes, self._groups[among])

    def mcnemar(self, first: Rows, second: Rows) -> float:
        """The p-value that two backends, which predicted these classes, are equally accurate."""
        return significance.mcnemar(
            self.right(first), self.right(second), self._groups[self.counted]
        )

    def confusion(self, predicted: Rows) -> Rows:
        """True classes x predicted classes."""
        truth, size = self.truth(predicted), len(self.experiment.classes)
        return confusion(truth[self.counted], predicted[self.counted], size)

    def folds(self, outcome: Answers) -> list["Fold"]:
        """The figures of each split that has a counted document."""
        plan, folds = self.experiment.plan, []
        for number, (split, part) in enumerate(zip(plan.splits, plan.parts, strict=True)):
            among = self.counted[(self.counted >= part.start) & (self.counted < part.stop)]
            if len(among):
                metrics = self.metrics(outcome.predicted, among)
                folds.append(
                    Fold(split.name, metrics, outcome.seconds[number], outcome.details[number])
                )
        return folds

    def baseline(self) -> Metrics:
        """Always answering the commonest training class."""
        return self.metrics(self.experiment.majority)

    def distribution(self) -> dict[str, dict[str, int]]:
        """Documents per class on each side of a single split; empty for cross-validation."""
        split, *others = self.experiment.plan.splits
        sides = {} if others else {"train": split.train, "test": split.test}
        counts = {side: Counter(take(self.experiment.corpus.labels, sides[side])) for side in sides}
        return {side: {c: counts[side][c] for c in self.experiment.classes} for side in sides}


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
    best: bool = False
    mcnemar_p: float | None = None
    wilcoxon_p: float | None = None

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
        return None if self.mcnemar_p is None else self.mcnemar_p < significance.ALPHA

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
    """A row for each entry, in order, each tested against the most accurate."""
    rows: list[Result | Failure] = [
        Failure(entry, outcome)
        if isinstance(outcome, str)
        else Result(entry, outcome, judge.metrics(outcome.predicted), judge.folds(outcome))
        for entry, outcome in zip(entries, outcomes, strict=True)
    ]
    results = {number: row for number, row in enumerate(rows) if isinstance(row, Result)}
    if not results:
        return rows
    winner = max(results, key=lambda number: results[number].accuracy)
    best = results.pop(winner)
    rows[winner] = replace(best, best=True)
    mcnemar = significance.holm(
        [judge.mcnemar(best.outcome.predicted, r.outcome.predicted) for r in results.values()]
    )
    wilcoxon = significance.holm(
        [significance.wilcoxon(_per_fold(best), _per_fold(r)) for r in results.values()]
    )
    for (number, result), by_document, by_fold in zip(
        results.items(), mcnemar, wilcoxon, strict=True
    ):
        rows[number] = replace(
            result, mcnemar_p=by_document, wilcoxon_p=by_fold if len(best.folds) > 1 else None
        )
    return rows


def _per_fold(result: Result) -> list[float]:
    return [fold.metrics.accuracy for fold in result.folds]
