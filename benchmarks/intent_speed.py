"""`mix` and fastText by turns in one process, so that both meet the same load.

Usage: python -m benchmarks.intent_speed FILE. It prints each one's least CPU seconds as JSON.
"""

import json
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import compsent
from benchmarks import peers

_SINGLES = 300


def _by_turns(works: dict[str, Callable[[], object]], repeats: int) -> dict[str, float]:
    seconds = dict.fromkeys(works, float("inf"))
    for _ in range(repeats):
        for name, work in works.items():
            start = time.process_time()
            work()
            seconds[name] = min(seconds[name], time.process_time() - start)
    return seconds


def _one_by_one(model: Any, texts: list[str]) -> None:
    for text in texts:
        model.predict([text])


def measure(path: str) -> dict[str, dict[str, float]]:
    """Training, the test texts as one batch, and some of them one by one. All include cleaning."""
    rows = peers.read(Path(path))
    train, test = ([row for row in rows if row["split"] == side] for side in ("train", "test"))
    examples = [row["text"] for row in train], [row["label"] for row in train]
    texts = [row["text"] for row in test]
    models = {"mix": compsent.TextClassifier(), "fastText": peers.PEERS["fasttext50"]()}

    def each(work: Callable[[Any], object], repeats: int, scale: float) -> dict[str, float]:
        found = _by_turns({name: partial(work, model) for name, model in models.items()}, repeats)
        return {name: seconds * scale for name, seconds in found.items()}

    singles = texts[:: len(texts) // _SINGLES]
    return {
        "fit": each(lambda model: model.fit(*examples), 3, 1),
        "batch": each(lambda model: model.predict(texts), 15, 1e6 / len(texts)),
        "single": each(lambda model: _one_by_one(model, singles), 15, 1e6 / len(singles)),
    }


if __name__ == "__main__":
    print(json.dumps(measure(sys.argv[1])))
