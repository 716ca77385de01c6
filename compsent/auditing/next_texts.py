"""Texts worth labelling next: those that a model is unsure of, and unlike each other."""

from collections.abc import Sequence
from copy import deepcopy

import numpy as np

from compsent.arrays import Floats, Rows, take
from compsent.corpus import Corpus
from compsent.errors import InputError
from compsent.evaluation.entries import Entry
from compsent.examples import label_lists
from compsent.report.records import Record
from compsent.training.classifier import Classifier
from compsent.training.method import Method

DEFAULT_COUNT = 50
_CANDIDATES = 10  # for each text that is wanted
_BATCH = 5000
_OPENING = 2000  # characters by which texts are told apart


def list_next_texts(
    corpus: Corpus, pool: Corpus, backends: Sequence[Entry], method: Method, count: int
) -> list[Record]:
    """The least certain first. None is a copy of another, or of a labelled text."""
    rows = _new_rows(corpus, pool, method)
    texts = take(pool.texts, rows)
    chances = np.zeros((len(texts), len(corpus.classes)))
    for entry in backends:
        model = Classifier.train(
            deepcopy(entry.estimator), corpus.texts, corpus.labels, method, corpus.groups
        )
        for start in range(0, len(texts), _BATCH):
            part = slice(start, start + _BATCH)
            chances[part] += model.classify(texts[part]).probabilities / len(backends)
    classes, margins = list(corpus.classes), _margins(chances, corpus.multi_label)
    candidates = np.argsort(margins, kind="stable")[: _CANDIDATES * count]
    picked = candidates[_varied(take(texts, candidates), count)]
    suggested = (
        label_lists(chances[picked] > 0.5, classes)
        if corpus.multi_label
        else take(classes, chances[picked].argmax(axis=1))
    )
    return [
        {
            "document": row,
            "place": pool.place(row),
            "suggested": label,
            "margin": margin,
            "text": pool.texts[row],
        }
        for row, label, margin in zip(
            rows[picked].tolist(), suggested, margins[picked].tolist(), strict=True
        )
    ]


def _new_rows(corpus: Corpus, pool: Corpus, method: Method) -> Rows:
    firsts: dict[str, int] = {}
    for row, text in enumerate(pool.texts):
        firsts.setdefault(method.cleaning(text), row)
    known = {"", *map(method.cleaning, corpus.texts)}
    if not (rows := [row for text, row in firsts.items() if text not in known]):
        raise InputError(f"every text of {pool.name} is in {corpus.name} already; give new ones")
    return np.array(rows)


def _margins(chances: Floats, multi_label: bool) -> Floats:
    """The gap between the two likeliest classes, or between the closest yes and no."""
    if multi_label:
        return np.asarray(np.abs(2 * chances - 1).min(axis=1))
    second, first = np.partition(chances, -2, axis=1)[:, -2:].T
    return np.asarray(first - second)


def _varied(texts: list[str], count: int) -> Rows:
    """The positions, in order, of the most typical text of each of `count` clusters."""
    from sklearn.cluster import KMeans
    from sklearn.feature_extraction.text import TfidfVectorizer

    if len(texts) <= count:
        return np.arange(len(texts))
    vectoriser = TfidfVectorizer(
        analyzer="char", ngram_range=(1, 4), sublinear_tf=True, max_features=20_000
    )
    vectors = vectoriser.fit_transform(text[:_OPENING] for text in texts)
    distances = KMeans(count, random_state=0, max_iter=10).fit_transform(vectors)
    picked = []
    for column in distances.T:
        picked.append(column.argmin())
        distances[picked[-1]] = np.inf
    return np.sort(picked)
