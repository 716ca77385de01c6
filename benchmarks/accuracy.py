"""Accuracy and calibration with default options, beside the peers."""

import json
import sys
from pathlib import Path
from typing import Any

import numpy as np

import compsent
from benchmarks import peers, study_files
from benchmarks.harness import peer, run
from compsent.report.table import Column, Table


def against_peers(corpora: Path) -> Table:
    """`mix` beside each peer, and its lead over each corpus's best."""
    rows: list[dict[str, Any]] = []
    for name, mix in study_files.accuracies("mix", corpora)["mix"].items():
        data = corpora / f"{name}.jsonl.gz"
        theirs = {
            title: 100 * peer(key, data).json["accuracy"] for key, title in peers.TITLES.items()
        }
        rows.append({"corpus": name, "mix": mix, **theirs, "lead": mix - max(theirs.values())})
    figures = ["mix", *peers.TITLES.values()]
    rows.append({"corpus": "mean"} | {k: np.mean([r[k] for r in rows]) for k in (*figures, "lead")})
    columns = [Column("corpus", "corpus"), *(Column(key, key, "{:.2f}") for key in figures)]
    return Table([*columns, Column("lead", "mix minus the best peer", "{:+.2f}")], rows)


def calibration(corpora: Path) -> Table:
    """Expected calibration error over the ten folds."""
    names, command = ["polarity", "amazon"], [sys.executable, "-m", "benchmarks.accuracy"]
    rows = [
        {"backend": b}
        | {name: run(*command, b, corpora / f"{name}.jsonl.gz").json for name in names}
        for b in ("mix", "fk")
    ]
    return Table([Column("backend", "backend"), *(Column(n, n, "{:.3f}") for n in names)], rows)


def _calibration_error(backend: str, path: str) -> float:
    """The gap between confidence and accuracy, averaged over ten bins of equal width."""
    from sklearn.model_selection import PredefinedSplit, cross_val_predict

    corpus = compsent.read_corpus(path)
    folds = PredefinedSplit(np.array(corpus.folds, dtype=int))
    classifier = compsent.TextClassifier(backend)
    chances = cross_val_predict(
        classifier, corpus.texts, corpus.labels, cv=folds, method="predict_proba"
    )
    right = np.array(list(corpus.classes))[chances.argmax(axis=1)] == corpus.labels
    confidence = chances.max(axis=1)
    gaps = np.bincount(np.minimum(confidence * 10, 9).astype(int), weights=right - confidence)
    return float(np.abs(gaps).sum() / len(right))


if __name__ == "__main__":
    print(json.dumps(_calibration_error(*sys.argv[1:])))
