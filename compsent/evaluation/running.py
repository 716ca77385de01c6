"""Running backends over experiments' splits on one pool of workers."""

from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from typing import Any

from compsent.evaluation.answers import Answers
from compsent.evaluation.entries import Entry
from compsent.evaluation.experiment import Experiment
from compsent.evaluation.journal import Journal
from compsent.evaluation.timekeeping import Timekeeper, TimeLeft
from compsent.evaluation.workers.cluster import open_pool
from compsent.evaluation.workers.pool import Pool
from compsent.evaluation.workers.scheduling import Scheduler
from compsent.evaluation.workload import Workload
from compsent.files import PathLike

_SECONDS_BETWEEN_REPORTS = 0.5


@dataclass(frozen=True)
class Resources:
    """Where work runs, and who hears of it. None of this changes a result."""

    jobs: int | None = None  # all cores by default
    client: Any = None  # a Dask client, or a scheduler's address
    progress: Callable[[int, int], None] | None = None  # given tasks done and tasks in all
    journal: PathLike | None = None  # a folder that keeps finished work
    watcher: Callable[[TimeLeft], None] | None = None  # is told the time left


def run(experiment: Experiment, rows: Sequence[Entry], resources: Resources) -> list[Answers | str]:
    """Each row's outcome, or why it has none. After Ctrl-C, unfinished rows are INTERRUPTED."""
    [workload] = run_corpora([[experiment]], 1, rows, resources)
    return workload.outcomes(0)


def run_corpora(
    corpora: Iterable[Sequence[Experiment]], count: int, rows: Sequence[Entry], resources: Resources
) -> Generator[Workload, None, None]:
    """Yield each corpus's work when it is done or, after Ctrl-C, as far as it got.

    A corpus's experiments are asked for only once a worker is free for them. There are about
    `count` corpora.
    """
    journal = Journal(resources.journal) if resources.journal else None
    with (
        open_pool(resources.jobs, resources.client) as pool,
        closing(Scheduler(pool.slots)) as scheduler,
        closing(Timekeeper(scheduler, count, resources.progress, resources.watcher)) as timekeeper,
    ):
        coming = (
            Workload(own, [row.adapted_to(own[0].method) for row in rows], len(pool.slots), journal)
            for own in corpora
        )
        active: list[Workload] = []
        try:
            yield from _serve(coming, active, pool, scheduler, timekeeper)
        except KeyboardInterrupt:
            if not active and count == 1:
                raise
            scheduler.close()
            yield from active


def _serve(
    coming: Iterator[Workload],
    active: list[Workload],
    pool: Pool,
    scheduler: Scheduler,
    timekeeper: Timekeeper,
) -> Iterator[Workload]:
    while True:
        if scheduler.dispatch() and (workload := next(coming, None)):
            active.append(workload)
            timekeeper.admit(list(workload.backends.values()))
            for texts in workload.texts.values():
                pool.offer(texts.key, texts.texts)
            scheduler.queues += [work.queue for work in workload.backends.values()]
        elif not active:
            return
        else:
            _collect(active, scheduler)
            timekeeper.report()
        running = {assignment.task.corpus for assignment in scheduler.running.values()}
        for workload in list(active):
            keys = {texts.key for texts in workload.texts.values()}
            if workload.is_done and not keys & running:
                for work in workload.backends.values():
                    work.queue.waiting.clear()  # of a member whose committee has failed
                for key in keys:
                    pool.withdraw(key)
                timekeeper.dismiss(list(workload.backends.values()))
                yield workload
                active.remove(workload)


def _collect(active: Sequence[Workload], scheduler: Scheduler) -> None:
    results = scheduler.finished(_SECONDS_BETWEEN_REPORTS)
    # No worker need wait while decisions are learnt here. But a row that has ended is settled
    # before the next begins, so that Ctrl-C cannot lose it.
    if all(own.queue.waiting and not isinstance(result, Exception) for own, result in results):
        scheduler.dispatch()
    owners = {work.queue: (own, work) for own in active for work in own.backends.values()}
    for assignment, result in results:
        workload, work = owners[assignment.queue]
        workload.record(work, assignment.task, result)
