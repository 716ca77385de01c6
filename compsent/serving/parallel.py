"""A function mapped over a stream, in order, on all cores once the work is seen to repay them."""

import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from queue import LifoQueue
from typing import TypeVar

from compsent.evaluation.workers.process import Worker

Item = TypeVar("Item")
Question = TypeVar("Question")
Answer = TypeVar("Answer")

_SECONDS_ALONE = 2.0  # starting a worker takes about a fifth of that


def answered(
    function: Callable[[Question], Answer],
    items: Iterable[tuple[Item, Question]],
    jobs: int,
    has_paused: Callable[[], bool],
) -> Generator[tuple[Item, Answer], None, None]:
    """Each item with the answer to its question. None is held back while the input has paused."""
    remaining, seconds = iter(items), 0.0
    for item, question in remaining:
        began = time.perf_counter()
        answer = function(question)
        seconds += time.perf_counter() - began
        yield item, answer
        if jobs > 1 and seconds > _SECONDS_ALONE:
            yield from _on_workers(function, remaining, jobs, has_paused)


def _on_workers(
    function: Callable[[Question], Answer],
    items: Iterator[tuple[Item, Question]],
    jobs: int,
    has_paused: Callable[[], bool],
) -> Iterator[tuple[Item, Answer]]:
    idle: LifoQueue[Worker[Question, Answer]] = LifoQueue()  # so that no more start than are needed

    def ask(question: Question) -> Answer:
        worker = idle.get()
        try:
            return worker(question)
        finally:
            idle.put(worker)

    pending: deque[tuple[Item, Future[Answer]]] = deque()
    with ThreadPoolExecutor(jobs) as threads, ExitStack() as cleanup:
        for worker in (Worker(function) for _ in range(jobs)):
            cleanup.callback(worker.close)
            idle.put(worker)
        for item, question in items:
            pending.append((item, threads.submit(ask, question)))
            while pending and (len(pending) > 2 * jobs or has_paused()):
                oldest, future = pending.popleft()
                yield oldest, future.result()
        yield from ((item, future.result()) for item, future in pending)
