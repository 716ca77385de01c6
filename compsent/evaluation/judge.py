"""Holding answers against the true labels of an experiment's test documents."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from compsent.arrays import Mask, Rows, one_hot, take
from compsent.errors import InputError
from compsent.evaluation import significance
from compsent.evaluation.answers import Answers, majority_answers
from compsent.evaluation.experiment import Experiment
from compsent.evaluation.metrics import Graded, Metrics, Scheme, confusion
from compsent.evaluation.resampling import bootstrap_interval, randomisation_test
from compsent.examples import each_label, memberships_of
from compsent.measures import Metric, has_rare_class


@dataclass(frozen=True)
class Judge:
    """The only part of an evaluation that sees test labels."""

    experiment: Experiment
    scheme: Scheme

    @cached_property
    def metric(self) -> Metric:
        """What ranks the rows: as asked, or else accuracy unless that would mislead."""
        method = self.experiment.method
        if method.multi_label:
            return method.metric or "micro_f1"
        is_lopsided = has_rare_class(self.experiment.trained_sizes)
        return method.metric or ("macro_f1" if is_lopsided else "accuracy")

    @cached_property
    def _assessors(self) -> tuple[Rows, Rows]:
        corpus, tested = self.experiment.corpus, self.experiment.plan.tested
        first, second = corpus.labels, corpus.second_labels or corpus.labels
        return self.experiment.numbered(first)[tested], self.experiment.numbered(second)[tested]

    @cached_property
    def _memberships(self) -> Mask:
        labels = take(self.experiment.corpus.labels, self.experiment.plan.tested)
        return memberships_of(labels, self.experiment.classes)

    @cached_property
    def counted(self) -> Rows:
        """The positions in `Plan.tested` that count under the scheme."""
        if self.experiment.method.multi_label:
            return np.arange(len(self._memberships))
        counted = self.scheme.counted(*self._assessors)
        if not len(counted):
            raise InputError("the two assessors agree on no test document; use --scheme or")
        return counted

    def truth(self, predicted: Rows) -> Rows:
        """The class that each prediction is held against, where documents have one."""
        return self.scheme.truth(*self._assessors, predicted)

    def right(self, predicted: Rows) -> Mask:
        """Whether each counted prediction is right, where documents have one class."""
        return np.asarray(predicted == self.truth(predicted))[self.counted]

    def confusion(self, predicted: Rows) -> Rows:
        """True classes x predicted classes, where documents have one."""
        truth, size = self.truth(predicted), len(self.experiment.classes)
        return confusion(truth[self.counted], predicted[self.counted], size)

    def graded(self, answers: Answers, among: Rows | None = None) -> Graded:
        """The counted documents, or some of them. An abstention is judged by its first choice."""
        experiment, among = self.experiment, self.counted if among is None else among
        if experiment.method.multi_label:
            truth, chosen = self._memberships[among], answers.chosen[among]
        else:
            size, predicted = len(experiment.classes), answers.predicted
            truth = one_hot(self.truth(predicted)[among], size)
            chosen = one_hot(predicted[among], size)
        return Graded(
            experiment.classes,
            truth,
            chosen,
            answers.probabilities[among],
            experiment.grouping.together[experiment.plan.tested[among]],
            experiment.target,
            experiment.method.multi_label,
        )

    def metrics(self, answers: Answers, among: Rows | None = None) -> Metrics:
        """Pooled over the counted documents, or over some of them."""
        return Metrics.of(self.graded(answers, among))

    def metrics_by_split(self, answers: Answers, pooled: Metrics) -> dict[int, Metrics]:
        """By number, of each split that has a counted document. One that has all gets `pooled`."""
        counted, found = self.counted, {}
        for number, part in enumerate(self.experiment.plan.parts):
            if len(among := counted[(counted >= part.start) & (counted < part.stop)]):
                found[number] = (
                    pooled if len(among) == len(counted) else self.metrics(answers, among)
                )
        return found

    def interval(self, answers: Answers) -> tuple[float, float]:
        """The 95% interval of the ranking metric."""
        graded = self.graded(answers)
        if self.metric == "accuracy":
            return graded.accuracy_interval
        return bootstrap_interval(graded, self.metric)

    def mcnemar(self, first: Answers, second: Answers) -> float:
        """The p-value that two backends are equally accurate."""
        one, other = self.graded(first), self.graded(second)
        return significance.mcnemar(one.right, other.right, one.groups)

    def p_value(self, first: Answers, second: Answers, tests: int = 1) -> float:
        """That two backends are equally good by the ranking metric, as one of so many `tests`."""
        if self.metric == "accuracy":
            return self.mcnemar(first, second)
        return randomisation_test(self.graded(first), self.graded(second), self.metric, tests)

    def baseline(self) -> Metrics:
        """Always answering the commonest training class."""
        return self.metrics(majority_answers(self.experiment))

    def distribution(self) -> dict[str, dict[str, int]]:
        """Documents per class on each side of a single split; empty for cross-validation."""
        split, *others = self.experiment.plan.splits
        sides = {} if others or not len(split.train) else {"train": split.train, "test": split.test}
        labels = self.experiment.corpus.labels
        counts = {side: Counter(each_label(take(labels, rows))) for side, rows in sides.items()}
        return {side: {c: counts[side][c] for c in self.experiment.classes} for side in sides}
