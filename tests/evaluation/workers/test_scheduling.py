import time
from collections import deque
from contextlib import closing

import pytest

from compsent.evaluation.workers.scheduling import Queue, Scheduler
from compsent.evaluation.workers.tasks import Piece, Task


class Slot:
    """Claims that preparing and a task take these seconds."""

    machine = "one"

    def __init__(self, preparing, seconds):
        self.first, self.later = Piece(None, seconds, preparing), Piece(None, seconds, 0)
        self.tasks, self.closed = [], False

    def __call__(self, task):
        self.tasks.append(task)
        time.sleep(0.001)
        return self.first if len(self.tasks) == 1 else self.later

    def close(self):
        self.closed = True


def queue(name, **traits):
    return Queue(deque(Task(name, b"", n, None, None) for n in range(10)), **traits)


def run(queues, slots):
    """The corpora of the tasks that ran together, at each moment."""
    with closing(Scheduler(slots)) as scheduler:
        scheduler.queues += queues
        scheduler.dispatch()
        while scheduler.running:
            yield sorted(own.task.corpus for own in scheduler.running.values())
            scheduler.finished(1)
            scheduler.dispatch()


@pytest.mark.parametrize(
    ("preparing", "seconds", "open_to_all", "helped"),
    [(5, 0.1, False, False), (0, 5, False, True), (0, 0, False, False), (0, 0, True, True)],
)
def test_a_second_worker_joins_only_where_it_pays(preparing, seconds, open_to_all, helped):
    slots = [Slot(preparing, seconds), Slot(preparing, seconds)]
    list(run([queue("a", open_to_all=open_to_all)], slots))
    assert len(slots[0].tasks + slots[1].tasks) == 10
    assert bool(slots[1].tasks) == helped
    assert all(slot.closed for slot in slots)


def test_a_threaded_backend_has_one_worker_and_all_the_cores():
    slots = [Slot(0, 5) for _ in range(3)]
    queues = [queue("plain", open_to_all=True), queue("threaded", open_to_all=True, threaded=True)]
    moments = list(run(queues, slots))
    assert {tuple(moment) for moment in moments if "threaded" in moment} == {("threaded",)}
    assert ["plain"] * 3 in moments
    threads = [[task.threads for task in slot.tasks if task.corpus == "threaded"] for slot in slots]
    assert threads == [[3] * 10, [], []]
