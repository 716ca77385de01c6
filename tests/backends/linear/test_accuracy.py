"""Figures on real corpora, by the folds stored in them."""

import numpy as np
import pytest
from sklearn.metrics import f1_score

import compsent


def cross_validate(name, corpus):
    prepared = compsent.create(name).prepare(corpus.texts)
    labels, folds = np.array(corpus.labels), np.array(corpus.folds)
    predicted = labels.copy()
    for fold in set(folds):
        prepared.fit(np.flatnonzero(folds != fold), labels[folds != fold].tolist())
        best = prepared.estimate(np.flatnonzero(folds == fold)).argmax(axis=1)
        predicted[folds == fold] = np.array(prepared.estimator.classes)[best]
    return labels, predicted


@pytest.mark.parametrize(
    ("name", "published", "within"), [("svm", 86.35, 1.5), ("nbsvm", 89.45, 0.5)]
)
def test_baselines_are_near_their_published_accuracy(corpora, name, published, within):
    labels, predicted = cross_validate(name, compsent.read_corpus(corpora / "polarity.jsonl.gz"))
    assert 100 * np.mean(labels == predicted) == pytest.approx(published, abs=within)


def test_romip_on_movies_in_three_classes(corpora):
    corpus = compsent.read_corpus(corpora / "russian" / "movies.jsonl.gz", scale=3)
    assert f1_score(*cross_validate("romip", corpus), average="macro") >= 0.67
