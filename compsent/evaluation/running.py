"""Running backends over an experiment's splits, and gathering what they said."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import groupby
from math import ceil
from typing import Any

import cloudpickle
import numpy as np

from compsent.arrays import take
from compsent.errors import InputError, describe
from compsent.estimator import CrossEntropyEstimator
from compsent.evaluation.answers import Answers, Scored, answer
from compsent.evaluation.experiment import Experiment
from compsent.evaluation.workers.cluster import remote_slots
from compsent.evaluation.workers.process import Worker, WorkerError
from compsent.evaluation.workers.scheduling import Queue, run_tasks
from compsent.evaluation.workers.tasks import Piece, Scorer, Task
from compsent.registry.specs import Spec
from compsent.training import pipeline

Backends = str | Iterable[str | CrossEntropyEstimator] | Mapping[str, CrossEntropyEstimator]
INTERRUPTED = "interrupted"

# Characters of test text in a slice: enough to repay a task, few enough to share out evenly.
_SMALLEST_SLICE, _LARGEST_SLICE = 50_000, 1_000_000


@dataclass(frozen=True)
class Entry:
    """One row of a comparison."""

    name: str
    estimator: CrossEntropyEstimator
    swept: bool = False


@dataclass(frozen=True)
class Resources:
    """Where work runs, and who hears of it. None of this changes a result."""

    jobs: int | None = None  # all cores by default
    client: Any = None  # a Dask client, or a scheduler's address
    progress: Callable[[int, int], None] | None = None  # given tasks done and tasks in all


def entries(backends: Backends, *, paper: bool = False) -> list[Entry]:
    """Rows from specs, sweeps and estimator objects. Bad options are refused here, at once."""
    if isinstance(backends, Mapping):
        return [Entry(name, estimator) for name, estimator in backends.items()]
    found: list[Entry] = []
    for backend in backends.split(",") if isinstance(backends, str) else backends:
        if isinstance(backend, CrossEntropyEstimator):
            spec = Spec(type(backend).__name__, {}).with_options(backend.changed_options)
            found.append(Entry(str(spec), backend))
        elif not isinstance(backend, str):
            raise InputError(f"{backend!r} is neither a spec nor a CrossEntropyEstimator object")
        elif backend.strip():
            specs = Spec.parse(backend).sweep()
            swept = len(specs) > 1
            for spec in specs:
                name = str(spec) if swept else backend.strip()
                found.append(Entry(name, spec.create(paper=paper), swept))
    if not found:
        raise InputError("name at least one backend; `compsent backends` lists them")
    return found


def run(experiment: Experiment, rows: Sequence[Entry], resources: Resources) -> list[Answers | str]:
    """Each row's outcome, or why it has none. After Ctrl-C, unfinished rows are INTERRUPTED."""
    experiment.method.positive_among(experiment.trained_classes)  # refuse a bad name first
    pieces: list[list[tuple[Task, Piece]]] = [[] for _ in rows]
    errors: dict[int, str] = {}
    with remote_slots(resources.client, experiment.texts) as remote:
        slots = remote or [Worker(Scorer(experiment.texts)) for _ in range(_jobs(resources.jobs))]
        queues = []
        for number, entry in enumerate(rows):
            try:
                tasks = _tasks(experiment, number, entry.estimator, len(slots))
            except Exception as error:  # it cannot be pickled
                tasks, errors[number] = [], describe(error)
            queues.append(Queue(deque(tasks), open_to_all=entry.estimator.slow_to_estimate))
        totals = [len(queue.waiting) for queue in queues]
        try:
            with closing(run_tasks(queues, slots)) as results:
                for task, result in results:
                    if isinstance(result, WorkerError):
                        errors.setdefault(task.backend, str(result))
                    else:
                        pieces[task.backend].append((task, result))
                    if resources.progress:
                        done = (totals[n] if n in errors else len(p) for n, p in enumerate(pieces))
                        resources.progress(sum(done), sum(totals))
        except KeyboardInterrupt:
            unfinished = (n for n, total in enumerate(totals) if len(pieces[n]) < total)
            errors = dict.fromkeys(unfinished, INTERRUPTED) | errors
    return [
        errors.get(number) or answer(experiment, entry.estimator, _joined(pieces[number]))
        for number, entry in enumerate(rows)
    ]


def _jobs(asked: int | None) -> int:
    if asked is not None and asked < 1:
        raise InputError(f"--jobs must be 1 or more, not {asked}")
    if hasattr(os, "sched_getaffinity"):
        return asked or len(os.sched_getaffinity(0))
    return asked or os.cpu_count() or 1


def _tasks(
    experiment: Experiment, backend: int, estimator: CrossEntropyEstimator, workers: int
) -> list[Task]:
    pickled, splits, tasks = cloudpickle.dumps(estimator), experiment.plan.splits, []
    method = experiment.method
    for number, (split, examples) in enumerate(zip(splits, experiment.examples, strict=True)):
        if examples is None:
            continue
        slices = 1
        if estimator.slow_to_estimate:
            size = sum(map(len, take(experiment.texts, split.test)))
            shared_out = min(ceil(4 * workers / len(splits)), size // _SMALLEST_SLICE)
            slices = max(1, shared_out, ceil(size / _LARGEST_SLICE))
        step = ceil(len(split.test) / slices)
        hold_out = pipeline.labels_need_hold_out(estimator, method, experiment.evidence[number])
        whole = Task(backend, number, pickled, examples, split.test, 0, method, hold_out)
        tasks += [
            replace(whole, test=split.test[start : start + step], start=start)
            for start in range(0, len(split.test), step)
        ]
    return tasks


def _joined(pieces: list[tuple[Task, Piece]]) -> dict[int, Scored]:
    """Each split's slices as one."""
    found = {}
    # Each worker that helps prepares the corpus again, but how many do is not the backend's doing.
    preparing = min((p.preparing_seconds for _, p in pieces if p.preparing_seconds), default=0)
    pieces = sorted(pieces, key=lambda pair: (pair[0].split, pair[0].start))
    for split, pairs in groupby(pieces, key=lambda pair: pair[0].split):
        own = [piece for _, piece in pairs]
        assert own[0].decision
        scores = np.concatenate([piece.scores for piece in own])
        seconds, preparing = preparing + sum(piece.seconds for piece in own), 0
        found[split] = Scored(own[0].decision, scores, seconds, own[0].details)
    return found
