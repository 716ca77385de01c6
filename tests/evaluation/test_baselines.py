import numpy as np
import pytest
from sklearn.base import clone
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import FixedThresholdClassifier
from sklearn.multiclass import OneVsRestClassifier
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier

import compsent
from compsent.evaluation.entries import entries


def cased(classifier):
    return make_pipeline(CountVectorizer(lowercase=False), classifier)


def refitted(found, classifier, targets):
    """Each split's own model, and its test texts as they were read."""
    texts = np.array(found.experiment.corpus.texts, dtype=object)
    for split in found.experiment.plan.splits:
        model = clone(classifier).fit(list(texts[split.train]), targets[split.train])
        yield model, list(texts[split.test])


def test_a_classifier_gets_the_text_as_read_and_is_judged_on_its_own_labels(demo):
    labels = ["pos" if n % 4 else "neg" for n in range(80)]
    texts = [
        f"<b>{label.title()}</b> {text}"
        for label, text in zip(labels, demo.texts[:560:7], strict=True)
    ]
    texts[1:9:3] = ["", "好", "POS"]
    own = {
        "bayes": cased(MultinomialNB()),
        "margins": cased(LinearSVC(random_state=0)),
        "wary": FixedThresholdClassifier(cased(LogisticRegression()), threshold=0.9),
        "ours": compsent.TextClassifier("fk:order=4", clean="none"),
    }
    corpus = compsent.Corpus(texts, labels)
    found = compsent.compare(corpus, own | {"codec": "zlib"}, folds=2, jobs=1, metric="macro_f1")
    assert [result.backend for result in found.results] == [*own, "codec"]
    for result, classifier in zip(found.results, own.values(), strict=False):
        models = list(refitted(found, classifier, np.array(labels)))
        said = np.concatenate([model.predict(test) for model, test in models])
        assert np.array(found.experiment.classes)[result.outcome.predicted].tolist() == list(said)
        if result.backend == "bayes":
            chances = np.vstack([model.predict_proba(test) for model, test in models])
            assert result.outcome.probabilities == pytest.approx(chances, abs=1e-5)
    assert "MultinomialNB()" in found.to_dict()["results"][0]["options"]["classifier"]


def test_several_labels_are_given_as_a_matrix(demo):
    labels = [sorted(pair) for pair in zip(demo.labels, demo.column("domain"), strict=True)][::5]
    own = [cased(OneVsRestClassifier(LinearSVC())), cased(DecisionTreeClassifier(random_state=0))]
    found = compsent.compare(compsent.Corpus(demo.texts[::5], labels), own, folds=2, jobs=1)
    matrix = np.array([[label in row for label in found.experiment.classes] for row in labels])
    for result, classifier in zip(found.results, own, strict=True):
        said = np.vstack(
            [model.predict(test) for model, test in refitted(found, classifier, matrix)]
        )
        assert np.array_equal(result.outcome.chosen, said)


def test_rows_are_named_for_their_steps():
    names = [entry.name for entry in entries([cased(LinearSVC()), cased(LinearSVC(C=2))])]
    assert names == ["CountVectorizer > LinearSVC", "CountVectorizer > LinearSVC (row 2)"]
    assert len(entries(cased(LinearSVC()))) == 1
    with pytest.raises(compsent.InputError, match="is no spec"):
        entries([LinearSVC])
