"""The pretrained peers: logistic regression on a frozen encoder's vectors.

Usage: python -m benchmarks.encoders MODEL FILE [SHOTS REPEATS]. It prints the accuracy.
Without SHOTS it is sentence-transformers on the file's split, and nothing of compsent is imported.
"""

import sys
from pathlib import Path
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from benchmarks import peers


class UnitVariance(TransformerMixin, BaseEstimator):
    """Encoders differ in how widely their vectors spread, and one C has to suit them all."""

    def fit(self, X: Any, y: Any = None) -> Self:
        self.mean_, self.scale_ = X.mean(axis=0), np.sqrt(X.var(axis=0).sum())
        return self

    def transform(self, X: Any) -> Any:
        return (X - self.mean_) / self.scale_


class Embedding(TransformerMixin, BaseEstimator):
    """The vectors of `embed`, which are cached, and read long texts whole."""

    def __init__(self, model: str) -> None:
        self.model = model

    def fit(self, X: Any, y: Any = None) -> Self:
        import compsent

        self.backend_ = compsent.create("embed", model=self.model).fit(["a", "b"], [0, 1])
        return self

    def transform(self, X: Any) -> Any:
        from compsent.corpus import Cleaning

        return self.backend_.embed(list(map(Cleaning("keep"), X)), keep=True).astype(float)


def _regression() -> list[Any]:
    return [UnitVariance(), LogisticRegression(C=10, max_iter=1000)]


def on_the_same_draws(model: str, path: str, shots: str, repeats: str) -> float:
    import compsent

    peer = {"peer": make_pipeline(Embedding(model), *_regression())}
    [cell] = compsent.study(path, peer, shots=shots, repeats=int(repeats), jobs=1).cells
    return float(cell.mean)


def with_sentence_transformers(model: str, path: str) -> float:
    from sentence_transformers import SentenceTransformer

    rows = peers.read(Path(path))
    prompt = "query: " if "e5" in model else None
    vectors = SentenceTransformer(model).encode([row["text"] for row in rows], prompt=prompt)
    labels = np.array([row["label"] for row in rows])
    test = np.array([row["split"] == "test" for row in rows])
    classifier = make_pipeline(*_regression()).fit(vectors[~test], labels[~test])
    return float(classifier.score(vectors[test], labels[test]))


if __name__ == "__main__":
    print((on_the_same_draws if sys.argv[3:] else with_sentence_transformers)(*sys.argv[1:]))
