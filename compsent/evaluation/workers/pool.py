"""The workers of one run, here or on a Dask cluster. They serve one corpus after another."""

from collections.abc import Sequence
from typing import Protocol

from compsent.evaluation.workers.process import Worker, WorkerError, count_jobs
from compsent.evaluation.workers.tasks import Piece, Scorer, Task
from compsent.runtime import Step


class Slot(Protocol):
    """Somewhere to run one task at a time."""

    @property
    def machine(self) -> str:
        """The slots of one machine share its cores."""

    @property
    def step(self) -> Step | None:
        """What the running task last reported."""

    def __call__(self, task: Task, /) -> Piece: ...
    def close(self) -> None: ...


class Pool(Protocol):
    @property
    def slots(self) -> Sequence[Slot]: ...

    def offer(self, corpus: str, texts: Sequence[str]) -> None:
        """Let tasks name these texts by this key."""

    def withdraw(self, corpus: str) -> None: ...


class ScoringProcess:
    """A worker process, which is sent texts only when it does not hold them."""

    def __init__(self) -> None:
        self.worker = Worker(Scorer())
        self._held: str | None = None

    def run(self, task: Task, texts: Sequence[str]) -> Piece:
        held, self._held = self._held, task.corpus
        try:
            return self.worker((task, None if held == task.corpus else texts))
        except WorkerError:
            self._held = None  # the process may be gone
            raise


class LocalSlot(ScoringProcess):
    machine = "local"

    def __init__(self, corpora: dict[str, Sequence[str]]) -> None:
        super().__init__()
        self._corpora = corpora

    @property
    def step(self) -> Step | None:
        return self.worker.step

    def __call__(self, task: Task) -> Piece:
        return self.run(task, self._corpora[task.corpus])

    def close(self) -> None:
        self.worker.close()


class LocalPool:
    def __init__(self, jobs: int | None) -> None:
        self._corpora: dict[str, Sequence[str]] = {}
        self.slots = [LocalSlot(self._corpora) for _ in range(count_jobs(jobs))]

    def offer(self, corpus: str, texts: Sequence[str]) -> None:
        self._corpora[corpus] = texts

    def withdraw(self, corpus: str) -> None:
        del self._corpora[corpus]
