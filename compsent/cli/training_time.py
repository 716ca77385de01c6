"""The time left while `train` works in this process."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from typing import Any

import cloudpickle
import numpy as np

from compsent.cli.waiting import Wait, waiting
from compsent.estimator import CrossEntropyEstimator
from compsent.evaluation.probing import PROBE_AFTER_SECONDS, Prober
from compsent.evaluation.workers.tasks import Task
from compsent.examples import Examples
from compsent.runtime import Pacer, Runtime, Step
from compsent.training.committee import members_of


@contextmanager
def timed_training(
    candidates: Sequence[CrossEntropyEstimator], texts: Sequence[str], labels: Sequence[Any]
) -> Iterator[None]:
    """The estimate is a probe's or, if that is more, what the backend reports."""
    with waiting("Quicker: --backend mix or fk.") as wait, closing(Prober()) as prober:
        timer = _TrainingTimer(wait)
        threads = [
            threading.Thread(target=timer.tick),
            threading.Thread(
                target=timer.probe, args=(prober, candidates, texts, labels), daemon=True
            ),
        ]
        for thread in threads:
            thread.start()
        try:
            with Runtime(Pacer(timer.hear)).applied():
                yield
        finally:
            timer.over.set()
            threads[0].join()


class _TrainingTimer:
    def __init__(self, wait: Wait) -> None:
        self._wait, self.over = wait, threading.Event()
        self._reported_end = self._probed_end = 0.0

    def hear(self, step: Step) -> None:
        self._reported_end = self._wait.elapsed + step.seconds_left

    def tick(self) -> None:
        while not self.over.wait(0.5):
            left = max(self._reported_end, self._probed_end) - self._wait.elapsed
            self._wait.expect(max(0, left), informed=left > 0 and self._wait.elapsed > 2)

    def probe(
        self,
        prober: Prober,
        candidates: Sequence[CrossEntropyEstimator],
        texts: Sequence[str],
        labels: Sequence[Any],
    ) -> None:
        if self.over.wait(PROBE_AFTER_SECONDS):
            return
        with suppress(Exception):  # then there is no estimate, and training will say what is wrong
            rows, seconds = np.arange(len(texts)), 0.0
            examples = Examples.of(rows, labels, rows)
            for member in members_of(candidates[0]):
                if not member.threaded:  # which has no core to spare
                    task = Task("", cloudpickle.dumps(member), 0, examples, rows[:0], (0, 1))
                    seconds += prober.seconds_for(task, texts).result()
            self._probed_end = seconds * len(candidates)
