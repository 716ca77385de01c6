"""One backend's work on one corpus, however many rows need it."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from compsent.arrays import Rows, lengths_of
from compsent.estimator import CrossEntropyEstimator
from compsent.evaluation.journal import Journal, digests
from compsent.evaluation.workers import slicing
from compsent.evaluation.workers.scheduling import Queue
from compsent.evaluation.workers.tasks import Piece, Task


@dataclass(frozen=True)
class Texts:
    """A corpus as workers get it: cleaned in one way, and without rows that no split uses."""

    key: str
    texts: Sequence[str]

    @cached_property
    def lengths(self) -> Rows:
        return lengths_of(self.texts)

    @cached_property
    def digests(self) -> list[bytes]:
        return digests(self.texts)


@dataclass(eq=False)
class BackendWork:
    """A unit is its scores on one split. Splits are numbered through all the experiments."""

    name: str
    estimator: CrossEntropyEstimator
    pickled: bytes
    texts: Texts
    journal: Journal | None
    queue: Queue = field(default_factory=Queue)
    units: dict[int, Piece] = field(default_factory=dict)
    errors: dict[int, str] = field(default_factory=dict)
    timings: list[tuple[float, float]] = field(default_factory=list)  # seconds and effort
    _pieces: dict[int, dict[Task, Piece | None]] = field(default_factory=dict)
    _keys: dict[int, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.queue.open_to_all = self.estimator.slow_to_estimate
        self.queue.threaded = self.estimator.threaded

    def ask(self, whole: Task, wanted: int) -> None:
        """Take a unit from the journal, or else queue it in about `wanted` tasks."""
        if self.journal:
            key = self._keys[whole.split] = self.journal.key(
                self.estimator, self.texts.digests, whole
            )
            unit = self.journal.read(key)
            if unit and (unit.held_out or not whole.held_out_share):
                self.units[whole.split] = unit
                return
        slow, wanted = self.estimator.slow_to_estimate, 1 if self.estimator.threaded else wanted
        tasks = slicing.cut(whole, self.texts.lengths, slow=slow, wanted=wanted)
        self._pieces[whole.split] = dict.fromkeys(tasks)
        self.queue.waiting += tasks

    def record(self, task: Task, piece: Piece) -> None:
        self.timings.append((piece.seconds, task.effort))
        if task.split in self.errors:
            return
        pieces = self._pieces[task.split]
        # Each worker that helps prepares again, but how many do is not the backend's doing.
        pieces[task] = piece if len(self.timings) == 1 else replace(piece, preparing_seconds=0)
        if len(finished := list(filter(None, pieces.values()))) == len(pieces):
            self.units[task.split] = slicing.join(finished)
            del self._pieces[task.split]
            if self.journal:
                self.journal.write(self._keys[task.split], self.units[task.split])

    def fail(self, splits: Sequence[int], error: str) -> None:
        """Give up on these splits, and on no others."""
        self.errors = dict.fromkeys(splits, error) | self.errors
        kept = [task for task in self.queue.waiting if task.split not in self.errors]
        self.queue.waiting = deque(kept)
