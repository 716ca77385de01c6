"""The unit of work: one backend on one fold, or on a slice of its test documents."""

import pickle
import platform
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field

import numpy as np

from compsent.arrays import Floats, Rows, take
from compsent.errors import InputError
from compsent.estimator import CrossEntropyEstimator
from compsent.examples import Examples
from compsent.prepared import Prepared
from compsent.training import pipeline
from compsent.training.decision import Decision
from compsent.training.method import Method


@dataclass(frozen=True)
class Task:
    """A worker is sent training labels only, so no backend can see a test label."""

    backend: int
    split: int
    estimator: bytes  # pickled apart, so that a worker without its package can say so
    examples: Examples
    test: Rows
    start: int  # of this slice within the split's test rows; the first slice learns the decision
    method: Method
    hold_out: bool


@dataclass(frozen=True)
class Piece:
    """A task's result."""

    scores: Floats
    seconds: float
    preparing_seconds: float  # spent besides, on work that this worker's later folds will reuse
    decision: Decision | None = None
    details: dict[str, float | str] = field(default_factory=dict)


class Scorer:
    """Carries out tasks on one corpus, keeping the last backend prepared and fitted."""

    def __init__(self, texts: Sequence[str]) -> None:
        self._texts = texts
        self._prepared: Prepared[CrossEntropyEstimator] | None = None
        self._backend = self._split = -1
        self._warm: set[type] = set()

    def __call__(self, task: Task) -> Piece:
        preparing = 0.0
        if self._prepared is None or task.backend != self._backend:
            self._prepared = None  # free the last index before building the next
            estimator = _unpickle(task.estimator)
            if type(estimator) not in self._warm:
                self._warm.add(type(estimator))
                _warm_up(_unpickle(task.estimator), self._texts, task.examples)
            began = time.perf_counter()
            self._prepared = estimator.prepare(self._texts)
            self._backend, self._split, preparing = task.backend, -1, time.perf_counter() - began

        prepared, decision, began = self._prepared, None, time.perf_counter()
        if task.start == 0:
            decision = pipeline.fit(prepared, task.examples, task.method, hold_out=task.hold_out)
        elif task.split != self._split:
            prepared.fit_examples(task.examples)
        self._split = task.split
        scores = prepared.estimate(task.test)
        pipeline.check_scores(scores, len(task.test), len(task.examples.classes))
        details = prepared.estimator.details()
        return Piece(scores, time.perf_counter() - began, preparing, decision, details)


def _warm_up(estimator: CrossEntropyEstimator, texts: Sequence[str], examples: Examples) -> None:
    """Load the backend's libraries on a scrap of text, so that no row's seconds pay for that."""
    scrap = examples.take(np.unique(examples.targets, return_index=True)[1][:2])
    openings = [text[:200] for text in take(texts, scrap.rows)]
    with suppress(Exception):  # so little text may not do, and a real fault will show again
        estimator.fit(openings, scrap.labels).estimate(openings[:1])


def _unpickle(estimator: bytes) -> CrossEntropyEstimator:
    try:
        loaded: CrossEntropyEstimator = pickle.loads(estimator)
    except ModuleNotFoundError as error:
        raise InputError(
            f"the worker on {platform.node()} lacks the module {error.name}; "
            "install this backend's package on every worker"
        ) from None
    return loaded
