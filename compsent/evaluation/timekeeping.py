"""How far a run is, and how long it will take."""

import time
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass

from compsent.evaluation.backend_work import BackendWork
from compsent.evaluation.probing import PROBE_AFTER_SECONDS, Prober
from compsent.evaluation.workers.scheduling import Assignment, Scheduler


@dataclass(frozen=True)
class TimeLeft:
    """An estimate. It is too low until it is `informed`."""

    seconds_left: float
    slowest: str = ""  # the backend that has most of them
    informed: bool = True


class Timekeeper:
    """Times tasks by their effort. A backend that has finished none is probed on a sample."""

    def __init__(
        self,
        scheduler: Scheduler,
        corpora: int,
        progress: Callable[[int, int], None] | None,
        watcher: Callable[[TimeLeft], None] | None,
    ) -> None:
        self._scheduler, self._progress, self._watcher = scheduler, progress, watcher
        self._began, self._prober = time.monotonic(), Prober()
        self._backends: list[BackendWork] = []
        self._unread, self._read, self._tasks, self._done = corpora, 0, 0, 0
        self._efforts: Counter[str] = Counter()  # of all tasks so far, by the backend's name
        self._paces: dict[str, float] = {}  # seconds for an effort of 1, by the backend's kind
        self._probes: dict[str, tuple[Future[float], float]] = {}  # by kind, with their efforts

    def admit(self, backends: Sequence[BackendWork]) -> None:
        """Count the tasks of another corpus."""
        self._backends += backends
        self._unread, self._read = max(0, self._unread - 1), self._read + 1
        for work in backends:
            self._tasks += len(work.queue.waiting)
            self._efforts[work.name] += round(sum(task.effort for task in work.queue.waiting))

    def dismiss(self, backends: Sequence[BackendWork]) -> None:
        self._backends = [work for work in self._backends if work not in backends]

    def report(self) -> None:
        if self._watcher:
            self._watcher(self._time_left())
        waiting = sum(len(work.queue.waiting) for work in self._backends)
        left = len(self._scheduler.running) + waiting
        while self._progress and self._done < self._tasks - left:
            self._done += 1
            self._progress(self._done, self._tasks + self._unread * self._tasks // self._read)

    def close(self) -> None:
        self._prober.close()

    def _time_left(self) -> TimeLeft:
        """The corpora that are not yet read count as like those that are."""
        now, workers = time.monotonic(), len(self._scheduler.slots)
        left: dict[str, float] = {"": 0.0}
        for work in self._backends:
            running = [own for own in self._scheduler.running.values() if own.queue is work.queue]
            pace = self._pace(work, running, now)
            seconds = pace * sum(task.effort for task in work.queue.waiting)
            if work.name not in left:
                seconds += pace * self._efforts[work.name] * self._unread / self._read
            for own in running:
                reported = step.seconds_left if (step := own.slot.step) else 0
                seconds += max(pace * own.task.effort - (now - own.began), reported)
            sharing = 1 if work.queue.threaded else workers
            left[work.name] = left.get(work.name, 0) + seconds / sharing
        informed = now - self._began > PROBE_AFTER_SECONDS
        informed &= all(probe.done() for probe, _ in self._probes.values())
        return TimeLeft(sum(left.values()), max(left, key=left.__getitem__), informed)

    def _pace(self, work: BackendWork, running: Sequence[Assignment], now: float) -> float:
        kind = work.name.partition(":")[0]
        # The first task may have filled a cache. For a pretrained model, that can be all the work.
        is_typical = work.queue.open_to_all or not work.estimator.pretrained
        if timings := work.timings[1:] or (work.timings if is_typical else []):
            self._paces[kind] = sum(seconds for seconds, _ in timings) / sum(e for _, e in timings)
        if kind in self._paces:
            return self._paces[kind]
        paces = [0.0]
        if work.queue.open_to_all:  # its time goes on scoring, so later tasks will be like these
            for own in running:
                reported = step.seconds if (step := own.slot.step) else 0
                paces.append(max(now - own.began, reported) / own.task.effort)
        tasks = [*(own.task for own in running), *work.queue.waiting]
        if kind in self._probes:
            probe, effort = self._probes[kind]
            paces += [probe.result() / effort] if probe.done() and not probe.exception() else []
        elif tasks and not work.queue.threaded and now - self._began > PROBE_AFTER_SECONDS:
            self._probes[kind] = (
                self._prober.seconds_for(tasks[0], work.texts.texts),
                tasks[0].effort,
            )
        return max(paces)
