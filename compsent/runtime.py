"""What a backend can ask of the run that it is part of: its threads, and an ear for progress."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

Listener = Callable[[float, float], None]
"""Is told how much of a step is done, and how much there is."""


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
