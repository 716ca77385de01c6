"""What a backend can ask of the run that it is part of: its threads, and an ear for progress."""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

Listener = Callable[[float, float], None]
"""Is told how much of a step is done, and how much there is."""

_SECONDS_BETWEEN_STEPS = 0.2


def cores() -> int:
    """How many this process may use."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


@dataclass(frozen=True)
class Runtime:
    """None of this is part of an estimator, so it is never copied or saved with one."""

    listener: Listener | None = None
    threads: int | None = None  # all cores by default

    @contextmanager
    def applied(self) -> Iterator[None]:
        """Hold for the backends that are called while the block runs."""
        token = _current.set(self)
        try:
            yield
        finally:
            _current.reset(token)

    @staticmethod
    def current() -> "Runtime":
        return _current.get(None) or Runtime()


_current: ContextVar[Runtime] = ContextVar("runtime")


class Threads:
    """The current number of threads. Unlike a property, it lets a backend assign its own."""

    def __get__(self, instance: object, owner: type) -> int:
        return Runtime.current().threads or cores()


@dataclass(frozen=True)
class Step:
    """How far a backend is through the work that it last reported."""

    done: float
    total: float
    seconds: float  # that all of it will take, at its pace so far

    @property
    def seconds_left(self) -> float:
        return self.seconds * max(0, 1 - self.done / self.total)


class Pacer:
    """A listener that times each step, and passes it on a few times a second."""

    def __init__(self, tell: Callable[[Step], None]) -> None:
        self._tell, self._told = tell, 0.0
        self._first = self._done = self._total = self._began = 0.0

    def __call__(self, done: float, total: float) -> None:
        now = time.monotonic()
        if total != self._total or done < self._done:  # a new step
            self._first, self._total, self._began = done, total, now
        self._done = done
        is_due = now - max(self._told, self._began) > _SECONDS_BETWEEN_STEPS
        if done > self._first and (is_due or (done >= total and self._told > self._began)):
            self._told, pace = now, (now - self._began) / (done - self._first)
            self._tell(Step(float(done), float(total), float(total * pace)))
