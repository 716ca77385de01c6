"""One cell of the speed matrix, in a process of its own. It prints seconds as JSON.

Usage: python -m benchmarks.probe python|scikit|peer BACKEND FILE [HUGE_DOCUMENT]
"""

import json
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from benchmarks import peers


def _model(interface: str, backend: str) -> tuple[Any, Callable[[list[str]], object]]:
    import sklearn.svm  # noqa: F401  (for all alike, before any timing)

    if interface == "peer":
        model = peers.PEERS[backend]()
        return model, model.predict
    import compsent

    if interface == "python":
        estimator = compsent.create(backend)
        return estimator, estimator.estimate
    classifier = compsent.TextClassifier(backend)
    return classifier, classifier.predict


def _seconds(work: Callable[..., object], *arguments: object) -> float:
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def probe(interface: str, backend: str, path: str, huge: str | None = None) -> dict[str, float]:
    """Time fitting and predicting; given a huge document, also that and single texts."""
    rows = peers.read(Path(path))
    train, test = ([row for row in rows if row["split"] == side] for side in ("train", "test"))
    model, predict = _model(interface, backend)
    texts = [row["text"] for row in test]
    found = {
        "fit": _seconds(model.fit, [row["text"] for row in train], [row["label"] for row in train]),
        "batch": _seconds(predict, texts),
    }
    if huge:
        found["single"] = statistics.median(_seconds(predict, [text[:200]]) for text in texts[:21])
        found["huge"] = _seconds(predict, [Path(huge).read_text(encoding="utf-8")])
    return found


if __name__ == "__main__":
    print(json.dumps(probe(*sys.argv[1:])))
