"""What a worker does: one backend on one split, or a slice of that."""

import pickle
import platform
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

import numpy as np

from compsent.arrays import Floats, Rows, take
from compsent.errors import InputError
from compsent.estimator import CrossEntropyEstimator
from compsent.examples import Examples
from compsent.prepared import HeldOut, Prepared
from compsent.runtime import Runtime
from compsent.training.pipeline import check_scores


@dataclass(frozen=True, eq=False)
class Task:
    """A worker is sent training labels only, so no backend can see a test label."""

    corpus: str  # the key of the texts that its rows are of
    estimator: bytes  # pickled apart, so that a worker without its package can say so
    split: int  # the same for the tasks of one corpus that have the same examples
    examples: Examples
    test: Rows
    held_out_share: tuple[int, int] | None = None  # which one, from 0, of how many
    threads: int = 1
    effort: float = 1  # roughly in proportion to its time, among the tasks of one backend


@dataclass(frozen=True)
class Piece:
    """A task's result."""

    scores: Floats
    seconds: float
    preparing_seconds: float = 0.0  # spent besides, on work that later splits will reuse
    held_out: HeldOut | None = None
    details: dict[str, float | str] = field(default_factory=dict)


class Scorer:
    """Carries out tasks, keeping the last corpus, and the last backend prepared and fitted."""

    def __init__(self) -> None:
        self._texts: Sequence[str] = ()
        self._prepared: Prepared[CrossEntropyEstimator] | None = None
        self._estimator, self._split = b"", -1
        self._warm: set[type] = set()

    def __call__(self, order: tuple[Task, Sequence[str] | None]) -> Piece:
        """The task comes with its texts, unless they are those of the last task."""
        task, texts = order
        if texts is not None:
            self._texts, self._prepared = texts, None
        with replace(Runtime.current(), threads=task.threads).applied():
            return self._carry_out(task)

    def _carry_out(self, task: Task) -> Piece:
        preparing = 0.0
        if self._prepared is None or task.estimator != self._estimator:
            self._prepared = None  # free the last index before building the next
            estimator = _unpickle(task.estimator)
            if type(estimator) not in self._warm:
                self._warm.add(type(estimator))
                warm_up(_unpickle(task.estimator), self._texts, task.examples)
            began = time.perf_counter()
            self._prepared = estimator.prepare(self._texts)
            self._estimator, self._split = task.estimator, -1
            preparing = time.perf_counter() - began

        prepared, held_out, began = self._prepared, None, time.perf_counter()
        classes, fitted, self._split = len(task.examples.classes), self._split, -1
        if task.held_out_share:
            held_out = prepared.hold_out_share(task.examples, *task.held_out_share)
            check_scores(held_out.scores, len(held_out.positions), classes)
        elif task.split != fitted:
            prepared.fit_examples(task.examples)
        self._split = task.split
        scores = prepared.estimate(task.test) if len(task.test) else np.empty((0, classes))
        check_scores(scores, len(task.test), classes)
        details = prepared.estimator.details()
        return Piece(scores, time.perf_counter() - began, preparing, held_out, details)


def warm_up(estimator: CrossEntropyEstimator, texts: Sequence[str], examples: Examples) -> None:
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
