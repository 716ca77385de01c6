"""The unit of work: one backend on one fold, or on a slice of its test documents."""

import pickle
import platform
import time
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from compsent.arrays import Floats, Rows
from compsent.decision import Decision
from compsent.errors import InputError
from compsent.estimator import CrossEntropyEstimator
from compsent.prepared import Prepared, take


@dataclass(frozen=True)
class Task:
    """A worker is sent training labels only, so no backend can see a test label."""

    backend: int
    split: int
    estimator: bytes  # pickled apart, so that a worker without its package can say so
    train: Rows
    labels: list[str]
    test: Rows
    start: int  # of this slice within the split's test rows; the first slice learns the decision
    median: bool


@dataclass(frozen=True)
class Piece:
    """A task's result."""

    scores: Floats
    seconds: float
    warming_up: bool  # whether the seconds include work that later folds will reuse
    decision: Decision | None = None
    details: dict[str, float | str] = field(default_factory=dict)


class Scorer:
    """Carries out tasks on one corpus, keeping the last backend prepared and fitted."""

    def __init__(self, texts: Sequence[str]) -> None:
        self._texts = texts
        self._prepared: Prepared[CrossEntropyEstimator] | None = None
        self._backend = self._split = -1

    def __call__(self, task: Task) -> Piece:
        began, warming_up = time.perf_counter(), False
        if self._prepared is None or task.backend != self._backend:
            self._prepared = None  # free the last index before building the next
            self._prepared = _unpickle(task.estimator).prepare(self._texts)
            self._backend, self._split = task.backend, -1
            warming_up = type(self._prepared) is not Prepared  # the plain one shares nothing
        prepared = self._prepared

        decision = None
        if task.start == 0:
            decision = self._fit_and_decide(prepared, task)
        elif task.split != self._split:
            prepared.fit(task.train, task.labels)
        self._split = task.split
        scores = prepared.estimate(task.test)
        _check(scores, (len(task.test), len(set(task.labels))))
        details = prepared.estimator.details()
        return Piece(scores, time.perf_counter() - began, warming_up, decision, details)

    def _fit_and_decide(self, prepared: Prepared[CrossEntropyEstimator], task: Task) -> Decision:
        estimator, held_out = prepared.estimator, None
        if estimator.discriminative:  # held-out scores would change no label
            prepared.fit(task.train, task.labels)
        else:
            held_out = prepared.fit_held_out(task.train, task.labels)
            _check(held_out.scores, (len(held_out.positions), len(estimator.classes)))
        texts = take(self._texts, task.train)
        return Decision.learn(estimator, texts, task.labels, held_out, median=task.median)


def _unpickle(estimator: bytes) -> CrossEntropyEstimator:
    try:
        loaded: CrossEntropyEstimator = pickle.loads(estimator)
    except ModuleNotFoundError as error:
        raise InputError(
            f"the worker on {platform.node()} lacks the module {error.name}; "
            "install this backend's package on every worker"
        ) from None
    return loaded


def _check(scores: Floats, shape: tuple[int, int]) -> None:
    if scores.shape != shape or not np.isfinite(scores).all():
        raise InputError(
            f"estimate must give {shape[0]} x {shape[1]} finite scores; "
            "`compsent plugin check` shows what is wrong"
        )
