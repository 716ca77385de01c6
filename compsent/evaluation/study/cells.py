"""A study's figures: one backend on one corpus at one training size."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from statistics import fmean, stdev
from typing import Self

from compsent.errors import InputError
from compsent.evaluation.answers import Answers
from compsent.evaluation.judge import Judge
from compsent.evaluation.metrics import Metrics
from compsent.evaluation.significance import ALPHA, holm
from compsent.evaluation.study.sampling import Shots
from compsent.evaluation.study.statistics import corrected_t_test


@dataclass(frozen=True)
class Repetition:
    """One repeat: a single split, or a whole cross-validation."""

    value: float  # of the cell's metric
    by_split: list[float]
    metrics: Metrics
    seconds: float
    details: list[dict[str, float | str]]

    @classmethod
    def of(cls, judge: Judge, answers: Answers, metric: str) -> Self:
        pooled = judge.metrics(answers)
        folds = judge.metrics_by_split(answers, pooled).values()
        value, *by_split = (getattr(own, metric) or 0.0 for own in (pooled, *folds))
        return cls(value, by_split, pooled, sum(answers.seconds), answers.details)


@dataclass(frozen=True)
class Cell:
    """It has no runs if any of them failed."""

    corpus: str
    backend: str
    shots: Shots
    metric: str = "accuracy"
    repetitions: list[Repetition] = field(default_factory=list)
    error: str | None = None
    best: bool = False  # of its corpus and size
    p: float | None = None  # against the best, Holm-corrected

    def judged(self, judges: Sequence[Judge], outcomes: Sequence[Answers | str]) -> Self:
        """With a run for each repeat, or else the first one's error."""
        repetitions = []
        for judge, outcome in zip(judges, outcomes, strict=True):
            if isinstance(outcome, str):
                return replace(self, error=outcome)
            try:
                repetitions.append(Repetition.of(judge, outcome, self.metric))
            except InputError as error:  # no test document counts
                return replace(self, error=str(error))
        return replace(self, repetitions=repetitions)

    @property
    def runs(self) -> list[float]:
        return [repetition.value for repetition in self.repetitions]

    @property
    def mean(self) -> float | None:
        return fmean(self.runs) if self.runs else None

    @property
    def sd(self) -> float | None:
        """The sample standard deviation of the runs."""
        return stdev(self.runs) if len(self.runs) > 1 else None

    @property
    def seconds(self) -> float:
        return sum(repetition.seconds for repetition in self.repetitions)

    @property
    def is_worse(self) -> bool:
        """Significantly, than the best."""
        return self.p is not None and self.p < ALPHA


def against_the_best(cells: Sequence[Cell], correction: float | None) -> list[Cell]:
    """The cells of one corpus and size, marked. Without a `correction`, none is tested."""
    means = {n: round(cell.mean, 12) for n, cell in enumerate(cells) if cell.mean is not None}
    best = [n for n, mean in means.items() if mean == max(means.values())]
    values = {n: [v for own in cells[n].repetitions for v in own.by_split] for n in means}
    others = [n for n in means if n not in best and len(values[n]) > 1 and correction is not None]
    tests = [corrected_t_test(values[best[0]], values[n], correction or 0) for n in others]
    p_values = dict(zip(others, holm(tests), strict=True))
    return [replace(cell, best=n in best, p=p_values.get(n)) for n, cell in enumerate(cells)]
