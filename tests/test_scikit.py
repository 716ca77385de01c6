import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.ensemble import StackingClassifier, VotingClassifier
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, cross_val_predict, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

import compsent
from compsent import InputError, TextClassifier
from tests.toys import Words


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


@pytest.mark.parametrize("missing", [None, float("nan"), pd.NA])
def test_a_missing_label_is_no_class(missing):
    with pytest.raises(InputError, match="label 2 is"):
        TextClassifier("fk").fit(["a", "b", "c"], ["x", "y", missing])


def test_scores_that_are_not_finite_are_refused():
    class Lost(Words):
        def estimate(self, texts):
            return np.array([[np.nan if text == "lost" else 1.0] * 2 for text in texts])

    classifier = TextClassifier(Lost()).fit(["a", "b"], ["x", "y"])
    with pytest.raises(InputError, match="finite scores"):
        classifier.predict(["lost"])


def test_a_named_positive_class_survives_ensembles_that_number_the_labels(demo):
    texts, labels = demo.texts[:200], np.array(demo.labels[:200])
    members = [(name, TextClassifier(name, positive="pos")) for name in ("fk", "mix")]
    chances = cross_val_predict(members[1][1], texts, labels, cv=2, method="predict_proba")
    assert ((chances[:, 1] > 0.5) == (labels == "pos")).mean() > 0.7
    for ensemble in (StackingClassifier(members, cv=2), VotingClassifier(members, voting="soft")):
        assert ensemble.fit(texts, labels).score(demo.texts[200:], demo.labels[200:]) > 0.7
    with pytest.raises(InputError, match="no class 'pos'"):
        members[0][1].fit(texts, labels == "pos").strength(texts)


def test_parameters_are_read_and_set_without_building_a_backend(monkeypatch):
    monkeypatch.setattr(compsent.CrossEntropyEstimator, "__init__", None)
    classifier = TextClassifier("fk:order=4").set_params(backend__k=3)
    assert classifier.get_params().items() >= {"backend__order": 4, "backend__k": 3}.items()
    assert TextClassifier("nonesuch").set_params(backend__k=-1).get_params()["protocol"]
