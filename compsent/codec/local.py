"""State that cannot be shared, such as a primed compressor or a pipe."""

import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Generic, Self, TypeVar

T = TypeVar("T")


class Local(Generic[T]):
    """A value made on first use, which serves one thread at a time and stays in its process.

    A pickled or forked copy makes its own.
    """

    def __init__(self) -> None:
        self._by_process: dict[int, tuple[threading.Lock, list[T]]] = {}

    @contextmanager
    def hold(self, make: Callable[[], T]) -> Iterator[T]:
        lock, made = self._by_process.setdefault(os.getpid(), (threading.Lock(), []))
        with lock:
            if not made:
                made.append(make())
            yield made[0]

    def __reduce__(self) -> tuple[type[Self], tuple[()]]:
        return type(self), ()
