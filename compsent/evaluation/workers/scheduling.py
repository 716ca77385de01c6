"""Sharing tasks among workers, local or remote."""

import time
from collections import Counter, deque
from collections.abc import Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field, replace

from compsent.evaluation.workers.pool import Slot
from compsent.evaluation.workers.process import WorkerError
from compsent.evaluation.workers.tasks import Piece, Task

_WORKER_START_SECONDS = 0.15


@dataclass(eq=False)
class Queue:
    """One backend's waiting tasks on one corpus, and what they have cost so far."""

    waiting: deque[Task] = field(default_factory=deque)
    open_to_all: bool = False
    threaded: bool = False  # it takes one worker, and all the cores of that machine
    workers: int = 0
    preparing_seconds: float = 0.0
    task_seconds: float = 0.0

    def wants_help(self) -> bool:
        """Whether another worker would repay preparing the corpus once more."""
        each = len(self.waiting) * self.task_seconds / max(1, self.workers)
        preparing = self.preparing_seconds + _WORKER_START_SECONDS
        return not self.threaded and (self.open_to_all or each > 3 * preparing)


@dataclass(frozen=True)
class Assignment:
    """A task that is running."""

    slot: Slot
    queue: Queue
    task: Task
    began: float


class Scheduler:
    """Queues may be added at any time. Closing it ends the workers."""

    def __init__(self, slots: Sequence[Slot]) -> None:
        self.slots = slots
        self.queues: list[Queue] = []
        self.running: dict[Future[Piece], Assignment] = {}
        self._serving: dict[Slot, Queue] = {}
        self._threads = ThreadPoolExecutor(len(slots))

    def dispatch(self) -> bool:
        """Give idle workers tasks. Returns whether one is left with nothing to do."""
        self.queues = [queue for queue in self.queues if queue.waiting]
        cores = Counter(slot.machine for slot in self.slots)
        # Those with a backend in hand come first, so that a threaded one keeps its machine.
        for slot in sorted(self.slots, key=lambda slot: not self._has_work(slot)):
            if self._is_free(slot) and (queue := self._choose(slot)):
                self._serving[slot], task = queue, queue.waiting.popleft()
                sent = replace(task, threads=cores[slot.machine]) if queue.threaded else task
                future = self._threads.submit(slot, sent)
                self.running[future] = Assignment(slot, queue, task, time.monotonic())
        held_up = any(
            queue.threaded and queue.waiting and not queue.workers for queue in self.queues
        )
        return not held_up and any(map(self._is_free, self.slots))

    def finished(self, patience: float) -> list[tuple[Assignment, Piece | WorkerError]]:
        """The tasks that have ended. It waits that many seconds for the first."""
        results: list[tuple[Assignment, Piece | WorkerError]] = []
        for future in wait(self.running, patience, FIRST_COMPLETED).done:
            assignment = self.running.pop(future)
            try:
                piece, queue = future.result(), assignment.queue
            except WorkerError as error:
                results.append((assignment, error))
            else:
                queue.preparing_seconds = piece.preparing_seconds or queue.preparing_seconds
                queue.task_seconds = piece.seconds
                results.append((assignment, piece))
        return results

    def close(self) -> None:
        for slot in self.slots:
            slot.close()
        self._threads.shutdown()

    def _has_work(self, slot: Slot) -> bool:
        return slot in self._serving and bool(self._serving[slot].waiting)

    def _beside(self, slot: Slot) -> list[Assignment]:
        return [other for other in self.running.values() if other.slot.machine == slot.machine]

    def _is_free(self, slot: Slot) -> bool:
        return not any(other.slot is slot or other.queue.threaded for other in self._beside(slot))

    def _choose(self, slot: Slot) -> Queue | None:
        """A worker keeps to its backend, then starts an untouched one, then helps out."""
        if self._has_work(slot):
            return self._serving[slot]
        alone = not self._beside(slot)
        candidates = [
            queue
            for queue in self.queues
            if queue.waiting
            and (alone or not queue.threaded)
            and (not queue.workers or queue.wants_help())
        ]
        chosen = min(candidates, key=lambda q: (q.workers, not q.threaded), default=None)
        if chosen:
            chosen.workers += 1
        return chosen
