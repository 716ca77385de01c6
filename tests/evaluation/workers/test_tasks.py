import time

import numpy as np

from compsent import Examples
from compsent.evaluation.workers.tasks import Scorer, Task
from tests.toys import Words

LOADED = []


class SlowToLoad(Words):
    """Its first fit in a process takes an hour by the test's clock."""

    def learn(self, texts, targets):
        LOADED.append(3600 * (not LOADED))
        super().learn(texts, targets)


def test_no_row_pays_for_loading_a_backends_libraries(monkeypatch):
    monkeypatch.setattr(time, "perf_counter", lambda: sum(LOADED))
    monkeypatch.setattr("pickle.loads", lambda _: SlowToLoad())
    texts, rows = ["good", "bad", "fine"], np.arange(2)
    examples = Examples.among(texts, rows, "ab")
    piece = Scorer()((Task("", b"", 0, examples, np.array([2])), texts))
    assert (sum(LOADED), piece.seconds, piece.preparing_seconds) == (3600, 0, 0)
