"""The main job: several backends, one protocol."""

from dataclasses import dataclass
from typing import Self

from compsent.corpus import Corpus
from compsent.errors import InputError
from compsent.evaluation.entries import Entry
from compsent.evaluation.experiment import Experiment
from compsent.evaluation.judge import Judge
from compsent.evaluation.metrics import Scheme
from compsent.evaluation.results import Failure, Result, judge_rows
from compsent.evaluation.running import Resources, run
from compsent.evaluation.workload import INTERRUPTED
from compsent.training.method import Method


@dataclass(frozen=True, repr=False)
class Evaluation:
    """Backends' rows in the order asked for, and the experiment that they come from."""

    judge: Judge
    rows: list[Result | Failure]

    @classmethod
    def of(
        cls,
        experiment: Experiment,
        backends: list[Entry],
        resources: Resources,
        scheme: Scheme = Scheme.OR,
    ) -> Self:
        """Run `backends`. After Ctrl-C this still returns, with `interrupted` set."""
        judge = Judge(experiment, scheme)
        judge.baseline()  # refuses an experiment with nothing to judge, before any work
        return cls(judge, judge_rows(judge, backends, run(experiment, backends, resources)))

    @property
    def experiment(self) -> Experiment:
        return self.judge.experiment

    @property
    def results(self) -> list[Result]:
        """The rows that finished."""
        return [row for row in self.rows if isinstance(row, Result)]

    @property
    def failures(self) -> list[Failure]:
        """The rows that did not."""
        return [row for row in self.rows if isinstance(row, Failure)]

    @property
    def interrupted(self) -> bool:
        return any(failure.error == INTERRUPTED for failure in self.failures)


def compare_backends(
    corpus: Corpus,
    backends: list[Entry],
    method: Method,
    resources: Resources,
    *,
    test: Corpus | None = None,
    folds: int | None = None,
    seed: int | None = None,
    scheme: Scheme = Scheme.OR,
) -> Evaluation:
    """Cross-validate `backends` on `corpus`, or test them on `test`."""
    if test is not None and test.labels and not test.classes.keys() & corpus.classes.keys():
        raise InputError(
            f"{test.name} has none of the labels of {corpus.name}; "
            "use --scale, --label-column or, for ratings, `compsent strength`"
        )
    experiment = Experiment.design(corpus, test, method, folds, seed)
    return Evaluation.of(experiment, backends, resources, scheme)
