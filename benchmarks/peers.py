"""The peers, each on the folds or the split that a corpus file holds.

Usage: python -m benchmarks.peers PEER FILE [SCALE]. It prints accuracy and macro F as JSON.
Nothing here imports compsent, so a peer's process pays for the peer alone.
"""

import gzip
import json
import re
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Self

import numpy as np

# Words, single Chinese characters, and punctuation marks.
_TOKEN = r"[\u4e00-\u9fff]|[^\W\u4e00-\u9fff]+|[^\w\s]"
_SCALE_TOPS = {"2": (7,), "3": (6, 8), "5": (3, 5, 7, 8)}


def tfidf(**options: Any) -> Any:
    """TF-IDF and a linear SVM, as most scikit-learn users would write it."""
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.pipeline import make_pipeline
    from sklearn.svm import LinearSVC

    return make_pipeline(TfidfVectorizer(sublinear_tf=True, **options), LinearSVC(random_state=0))


def both_tfidf() -> Any:
    """Word pairs and character n-grams side by side: the strongest plain scikit-learn recipe."""
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.pipeline import make_pipeline, make_union
    from sklearn.svm import LinearSVC

    words = TfidfVectorizer(sublinear_tf=True, ngram_range=(1, 2))
    characters = TfidfVectorizer(sublinear_tf=True, analyzer="char_wb", ngram_range=(2, 5))
    return make_pipeline(make_union(words, characters), LinearSVC(random_state=0))


class Nbsvm:
    """Wang and Manning (2012) on scikit-learn, one class against the rest."""

    def fit(self, texts: list[str], labels: list[str]) -> Self:
        from sklearn.feature_extraction.text import CountVectorizer
        from sklearn.svm import LinearSVC

        self.vectorizer = CountVectorizer(token_pattern=_TOKEN, ngram_range=(1, 2), binary=True)
        present = self.vectorizer.fit_transform(texts)
        self.classes, weights, self.intercepts = np.unique(labels), [], []
        for label in self.classes[1:] if len(self.classes) == 2 else self.classes:
            inside = np.array(labels) == label
            p, q = (1 + np.asarray(present[rows].sum(axis=0))[0] for rows in (inside, ~inside))
            ratio = np.log(p / p.sum() * q.sum() / q)
            svm = LinearSVC(random_state=0).fit(present.multiply(ratio).tocsr(), inside)
            weights.append(ratio * (0.75 * np.abs(svm.coef_).mean() + 0.25 * svm.coef_[0]))
            self.intercepts.append(0.25 * svm.intercept_[0])
        self.weights = np.array(weights).T
        return self

    def predict(self, texts: list[str]) -> Any:
        margins = self.vectorizer.transform(texts) @ self.weights + self.intercepts
        best = (margins[:, 0] > 0).astype(int) if len(self.classes) == 2 else margins.argmax(axis=1)
        return self.classes[best]


class FastText:
    """fastText (`pip install fasttext-wheel`) with word pairs, on shuffled rows."""

    def __init__(self, **options: int) -> None:
        self.options = {"epoch": 25, "lr": 1.0, "wordNgrams": 2, "dim": 10} | options

    def fit(self, texts: list[str], labels: list[str]) -> Self:
        import fasttext

        order = np.random.default_rng(0).permutation(len(texts))
        with tempfile.NamedTemporaryFile("w", encoding="utf-8") as file:
            file.writelines(f"__label__{labels[i]} {self._line(texts[i])}\n" for i in order)
            file.flush()
            self.model = fasttext.train_supervised(file.name, thread=1, verbose=0, **self.options)
        return self

    def predict(self, texts: list[str]) -> list[str]:
        labels, _ = self.model.predict([self._line(text) for text in texts])
        return [best.removeprefix("__label__") for best, *_ in labels]

    @staticmethod
    def _line(text: str) -> str:
        return " ".join(re.findall(_TOKEN, text.lower()))


PEERS: dict[str, Any] = {
    "word": tfidf,
    "char": lambda: tfidf(analyzer="char_wb", ngram_range=(2, 5)),
    "both": both_tfidf,
    "nbsvm": Nbsvm,
    "fasttext": FastText,
    "fasttext50": lambda: FastText(dim=50, bucket=100_000),  # for many classes
}
TITLES = {
    "word": "word TF-IDF",
    "char": "char TF-IDF",
    "both": "both TF-IDF",
    "nbsvm": "NBSVM",
    "fasttext": "fastText",
}


def read(path: Path) -> list[dict[str, Any]]:
    """The rows of a gzipped JSON Lines file."""
    with gzip.open(path, "rt", encoding="utf-8") as file:
        return [json.loads(line) for line in file]


def _labels(rows: list[dict[str, Any]], scale: str | None) -> list[str]:
    if scale is None:
        return [row["label"] for row in rows]
    ratings = np.array([row["rating"] for row in rows], dtype=float)
    ratings *= 2 if ratings.max() <= 5 else 1
    return [str(step) for step in np.searchsorted(_SCALE_TOPS[scale], ratings)]


def _test_masks(rows: list[dict[str, Any]]) -> Iterator[Any]:
    parts = np.array([str(row.get("fold", row.get("split"))) for row in rows])
    return (parts == part for part in np.unique(parts) if part != "train")


def evaluate(peer: str, path: str, scale: str | None = None) -> dict[str, float]:
    """Pooled accuracy and macro F; for `yes` against `no`, also average precision."""
    rows = read(Path(path))
    texts = np.array([row["text"] for row in rows], dtype=object)
    if "labels" in rows[0]:
        return _several_labels(peer, texts, rows)
    labels = np.array(_labels(rows, scale))
    predicted, tested = labels.copy(), np.zeros(len(rows), dtype=bool)
    margins, is_ranked = np.zeros(len(rows)), set(labels) == {"yes", "no"}
    for test in _test_masks(rows):
        model = PEERS[peer]().fit(texts[~test].tolist(), labels[~test].tolist())
        predicted[test] = model.predict(texts[test].tolist())
        tested |= test
        if is_ranked:
            margins[test] = model.decision_function(texts[test].tolist())
    truth, said = labels[tested], predicted[tested]
    f = [
        2 * (said[truth == c] == c).sum() / ((truth == c).sum() + (said == c).sum())
        for c in {*truth}
    ]
    found = {"accuracy": float(np.mean(truth == said)), "macro_f1": float(np.mean(f))}
    if is_ranked:
        from sklearn.metrics import average_precision_score

        found["average_precision"] = average_precision_score(truth == "yes", margins[tested])
    return found


def _several_labels(peer: str, texts: Any, rows: list[dict[str, Any]]) -> dict[str, float]:
    """Pooled micro and macro F of a scikit-learn peer, with one label against the rest."""
    from sklearn.metrics import f1_score
    from sklearn.multiclass import OneVsRestClassifier
    from sklearn.preprocessing import MultiLabelBinarizer

    labels = MultiLabelBinarizer().fit_transform([row["labels"] for row in rows])
    truth, said = [], []
    for test in _test_masks(rows):
        model = PEERS[peer]()
        model.steps[-1] = "svm", OneVsRestClassifier(model[-1])
        truth.append(labels[test])
        said.append(model.fit(texts[~test], labels[~test]).predict(texts[test]))
    pooled = np.vstack(truth), np.vstack(said)
    return {f"{mean}_f1": float(f1_score(*pooled, average=mean)) for mean in ("micro", "macro")}


if __name__ == "__main__":
    print(json.dumps(evaluate(*sys.argv[1:])))
