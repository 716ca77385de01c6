"""Sharing tasks among workers, local or remote."""

import contextlib
from collections import deque
from collections.abc import Generator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from typing import Protocol

from compsent.evaluation.workers.process import WorkerError
from compsent.evaluation.workers.tasks import Piece, Task

_WORKER_START_SECONDS = 0.15


class Slot(Protocol):
    """Somewhere to run one task at a time."""

    def __call__(self, task: Task, /) -> Piece: ...
    def close(self) -> None: ...


@dataclass
class Queue:
    """One backend's waiting tasks, and what they have cost so far."""

    waiting: deque[Task]
    open_to_all: bool
    workers: int = 0
    preparing_seconds: float = 0.0
    task_seconds: float = 0.0

    def wants_help(self) -> bool:
        """Whether another worker would repay preparing the corpus once more."""
        each = len(self.waiting) * self.task_seconds / max(1, self.workers)
        preparing = self.preparing_seconds + _WORKER_START_SECONDS
        return self.open_to_all or each > 3 * preparing


def run_tasks(
    queues: Sequence[Queue], slots: Sequence[Slot]
) -> Generator[tuple[Task, Piece | WorkerError], None, None]:
    """Yield each task's result as it comes. A failure drops that backend's waiting tasks."""
    serving: list[Queue | None] = [None] * len(slots)
    running: dict[Future[Piece], tuple[int, Task]] = {}
    with ThreadPoolExecutor(len(slots)) as threads, contextlib.ExitStack() as cleanup:
        for slot in slots:
            cleanup.callback(slot.close)
        while running or any(queue.waiting for queue in queues):
            busy = {number for number, _ in running.values()}
            for number, slot in enumerate(slots):
                if number not in busy and (queue := _choose(queues, serving[number])):
                    serving[number], task = queue, queue.waiting.popleft()
                    running[threads.submit(slot, task)] = number, task
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                _, task = running.pop(future)
                yield task, _record(queues[task.backend], future)


def _choose(queues: Sequence[Queue], current: Queue | None) -> Queue | None:
    """A worker keeps to its backend, then starts an untouched one, then helps out."""
    if current and current.waiting:
        return current
    candidates = [q for q in queues if q.waiting and (not q.workers or q.wants_help())]
    chosen = min(candidates, key=lambda queue: queue.workers, default=None)
    if chosen:
        chosen.workers += 1
    return chosen


def _record(queue: Queue, future: Future[Piece]) -> Piece | WorkerError:
    try:
        piece = future.result()
    except WorkerError as error:
        queue.waiting.clear()
        return error
    queue.preparing_seconds = piece.preparing_seconds or queue.preparing_seconds
    queue.task_seconds = piece.seconds
    return piece
