import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

import compsent
from compsent import InputError, TextClassifier


def test_in_a_pipeline_under_cross_validation(demo):
    frame = pd.DataFrame({"review": demo.texts, "other": 0})
    pipeline = make_pipeline(FunctionTransformer(lambda rows: rows[["review"]]), TextClassifier())
    assert cross_val_score(pipeline, frame, demo.labels, cv=3, scoring="roc_auc").min() > 0.85


@pytest.mark.parametrize("backend", ["fk:k=2", compsent.create("fk:k=2")])
def test_grid_search_over_backend_options(demo, backend):
    search = GridSearchCV(TextClassifier(backend), {"backend__order": [1, 6]}, cv=3)
    best = search.fit(demo.texts, demo.labels).best_estimator_
    assert (best.classifier_.estimator.order, best.classifier_.estimator.k) == (6, 2)
    assert search.estimator.get_params()["backend__order"] == "auto"


@pytest.mark.parametrize("pair", [(2, 10), (False, True), (0.0, 1.0), ("bad", "good")])
def test_labels_keep_their_type_through_every_copy(demo, tmp_path, pair):
    labels = np.array(pair)[[int(label == "pos") for label in demo.labels]]
    fitted = clone(TextClassifier("fk")).fit(np.array(demo.texts), labels)
    fitted.save(tmp_path / "m")
    for copy in (fitted, pickle.loads(pickle.dumps(fitted)), compsent.load(tmp_path / "m")):
        predicted = copy.predict(["waste of money", "excellent, love it"])
        assert (predicted.tolist(), predicted.dtype) == (list(pair), labels.dtype)


def test_unknown_text_gets_the_prior(demo):
    rows = [row for row, label in enumerate(demo.labels) if label == "pos" or row % 3 == 0]
    corpus = demo.take(rows)
    prior = np.array(list(corpus.classes.values())) / len(corpus)
    for backend in ("mix", "fk", "ppm", "zlib"):
        classifier = TextClassifier(backend).fit(corpus.texts, corpus.labels)
        for chances in classifier.predict_proba(["", " \n", "Отлично, спасибо!"]):
            assert chances == pytest.approx(prior)
    assert classifier.predict([]).shape == (0,)


@pytest.mark.parametrize(
    ("texts", "message"),
    [
        ("one text", r"pass \[text\]"),
        (["fine", None], "text 1 is None"),
        (np.array([["a", "b"], ["c", "d"]]), "only its column"),
        (["a", "b", "c"], "3 texts but 2 labels"),
    ],
)
def test_bad_input_is_named(texts, message):
    with pytest.raises(InputError, match=message):
        TextClassifier("fk").fit(texts, ["a", "b"])


def test_predicting_needs_a_fit():
    with pytest.raises(NotFittedError):
        TextClassifier().predict(["text"])
