"""The time left while `train` works in this process."""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from typing import Any

import cloudpickle
import numpy as np

from compsent.cli.waiting import Background, waiting
from compsent.evaluation.entries import Entry
from compsent.evaluation.probing import PROBE_AFTER_SECONDS, Prober
from compsent.evaluation.workers.tasks import Task
from compsent.examples import Examples
from compsent.training.committee import members_of
from compsent.training.one_vs_rest import for_several_labels


@contextmanager
def timed_training(entry: Entry, texts: Sequence[str], labels: Sequence[Any]) -> Iterator[None]:
    """The estimate is a probe's or, if that is more, what the backend reports."""

    def probe() -> float:
        rows, seconds, estimator = np.arange(len(texts)), 0.0, entry.estimator
        examples = Examples.of(rows, labels, rows)
        if examples.memberships is not None:
            estimator = for_several_labels(estimator)
        for member in members_of(estimator):
            if not member.threaded:  # which has no core to spare
                task = Task("", cloudpickle.dumps(member), 0, examples, rows[:0], (0, 1))
                seconds += prober.seconds_for(task, texts).result()
        return seconds * (len(entry.candidates) + bool(entry.rivals))

    def seconds_left() -> float:
        probed = total.result() if wait.elapsed > PROBE_AFTER_SECONDS else 0
        return max(probed - wait.elapsed, wait.step.seconds_left if wait.step else 0)

    total = Background(probe)
    with (
        waiting("Quicker: --backend mix or fk.") as wait,
        closing(Prober()) as prober,
        wait.following(seconds_left),
    ):
        yield
