"""Timing a backend on a sample, to tell early how long its tasks will take."""

import pickle
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial

import numpy as np

from compsent.arrays import Rows, lengths_of, take
from compsent.estimator import CrossEntropyEstimator
from compsent.evaluation.workers.process import Worker
from compsent.evaluation.workers.tasks import Task, warm_up
from compsent.examples import Examples

PROBE_AFTER_SECONDS = 3  # most runs are over, or have timed their backends, by then

_SAMPLE_CHARACTERS = 150_000
_ENOUGH_SECONDS = 0.05


class Prober:
    """Probes in a process of its own, beside the work, and one backend at a time."""

    def __init__(self) -> None:
        self._worker = Worker(_probe)
        self._thread = ThreadPoolExecutor(1)

    def seconds_for(self, task: Task, texts: Sequence[str]) -> Future[float]:
        """About how long the task takes."""
        return self._thread.submit(self._worker, (task, texts))

    def close(self) -> None:
        self._worker.close()
        self._thread.shutdown()


def _probe(order: tuple[Task, Sequence[str]]) -> float:
    task, texts = order
    warm_up(pickle.loads(task.estimator), texts, task.examples)
    estimator: CrossEntropyEstimator = pickle.loads(task.estimator)
    lengths = lengths_of(texts) + 1
    probe = _by_scoring if estimator.slow_to_estimate else _by_fitting
    return probe(estimator, task, texts, lengths)


def _by_scoring(
    estimator: CrossEntropyEstimator, task: Task, texts: Sequence[str], lengths: Rows
) -> float:
    """Fit in full, and score ever more documents until the clock can tell."""
    prepared, examples = estimator.prepare(texts), task.examples
    fitting = _seconds(partial(prepared.fit_examples, examples))
    fitted = prepared.fitted()
    priming = _seconds(partial(fitted.estimate, take(texts, examples.rows[:1])))
    characters = float(lengths[task.test].sum())
    if task.held_out_share:
        plan, shares = prepared.plan_hold_out(examples), task.held_out_share[1]
        characters += lengths[examples.rows[plan.positions]].sum() / shares
    rows, seconds = examples.rows[:0], 0.0
    while seconds < _ENOUGH_SECONDS and len(rows) < len(examples):
        rows = examples.rows[:: max(1, len(examples) // (4 * len(rows) + 2))]
        seconds = _seconds(partial(fitted.estimate, take(texts, rows)))
    return float(fitting + priming + seconds * characters / lengths[rows].sum())


def _by_fitting(
    estimator: CrossEntropyEstimator, task: Task, texts: Sequence[str], lengths: Rows
) -> float:
    """Fit on a sample that has every class, and scale up."""
    examples, characters = task.examples, lengths[task.examples.rows].sum()
    every = np.arange(0, len(examples), 1 + characters // _SAMPLE_CHARACTERS)
    sample: Examples = examples.take(np.union1d(every, np.unique(examples.targets, True)[1]))
    prepared = estimator.prepare(take(texts, sample.rows))
    fit = prepared.hold_out if task.held_out_share else prepared.fit_examples
    return float(
        _seconds(partial(fit, sample.in_order())) * characters / lengths[sample.rows].sum()
    )


def _seconds(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began
