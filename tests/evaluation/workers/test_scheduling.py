import time
from collections import deque
from types import SimpleNamespace

import pytest

from compsent.evaluation.workers.scheduling import Queue, run_tasks
from compsent.evaluation.workers.tasks import Piece


class Slot:
    """Claims that preparing and a task take these seconds."""

    def __init__(self, preparing, seconds):
        self.first, self.later = Piece(None, seconds, preparing), Piece(None, seconds, 0)
        self.tasks, self.closed = 0, False

    def __call__(self, task):
        self.tasks += 1
        time.sleep(0.001)
        return self.first if self.tasks == 1 else self.later

    def close(self):
        self.closed = True


@pytest.mark.parametrize(
    ("preparing", "seconds", "open_to_all", "helped"),
    [(5, 0.1, False, False), (0, 5, False, True), (0, 0, False, False), (0, 0, True, True)],
)
def test_a_second_worker_joins_only_where_it_pays(preparing, seconds, open_to_all, helped):
    slots = [Slot(preparing, seconds), Slot(preparing, seconds)]
    queue = Queue(deque([SimpleNamespace(backend=0)] * 10), open_to_all)
    assert len(list(run_tasks([queue], slots))) == 10
    assert bool(slots[1].tasks) == helped
    assert all(slot.closed for slot in slots)
