"""What must hold for every built-in backend on copied, grouped and tiny data."""

import random

import numpy as np
import pytest

import compsent
from compsent import Corpus, TextClassifier
from compsent.evaluation.experiment import Experiment
from compsent.registry import discovery
from compsent.training.method import Method

BUILT_IN = list(discovery.built_in().backends)
every_backend = pytest.mark.parametrize("backend", BUILT_IN)
SIZE = 80  # training documents: enough to learn from, and quick for the slowest codec


def near_copy(text, rng):
    return rng.choice([f"RT @fan: {text}", f"{text.upper()}!", f"{text} So true.", f"Wow. {text}"])


def said(backend, texts, labels, unseen):
    return TextClassifier(backend).fit(texts, labels).predict_proba(unseen)


@every_backend
def test_copies_change_nothing_and_near_copies_little(backend, demo):
    texts, labels = demo.texts[:SIZE], demo.labels[:SIZE]
    unseen, truth = demo.texts[-150:], np.array(demo.labels[-150:]) == "pos"
    plain = said(backend, texts, labels, unseen)
    liked = [text for text, label in zip(texts, labels, strict=True) if label == "pos"]
    assert np.array_equal(said(backend, texts * 2, labels * 2, unseen), plain)
    oversampled = said(backend, texts + liked * 2, labels + ["pos"] * 2 * len(liked), unseen)
    assert np.array_equal(oversampled, plain)

    rng = random.Random(0)
    near = [near_copy(text, rng) for text in liked * 2]
    found = said(backend, texts + near, labels + ["pos"] * len(near), unseen)
    assert (found.argmax(axis=1) == truth).mean() > (plain.argmax(axis=1) == truth).mean() - 0.06


@pytest.mark.parametrize("kind", ["copies", "near copies", "groups"])
def test_random_labels_give_chance(kind, demo):
    rng = random.Random(0)
    owners = list(range(50)) * 2
    texts, groups = [demo.texts[owner] for owner in owners], None
    if kind == "near copies":
        texts = [near_copy(text, rng) for text in texts]
    if kind == "groups":  # each author signs a different text
        signatures = ["".join(rng.choices("jkqvwxz", k=12)) for _ in range(50)]
        texts = [f"{demo.texts[n][:30]} {signatures[o] * 3}" for n, o in enumerate(owners)]
        groups = list(map(str, owners))
    labels = rng.sample(["a", "b"] * 25, 50) * 2
    found = compsent.compare(Corpus(texts, labels, groups=groups), BUILT_IN, folds=3, jobs=1)
    assert len(found.results) == len(BUILT_IN)
    assert max(result.accuracy for result in found.results) < 0.7
    assert np.mean([result.accuracy for result in found.results]) < 0.58


def test_train_then_predict_equals_compare_with_a_test_file(demo):
    rng = random.Random(0)
    texts = demo.texts[:SIZE] + demo.texts[:9] + [near_copy(t, rng) for t in demo.texts[9:20]]
    labels, groups = demo.labels[:SIZE] + demo.labels[:20], [str(n % 40) for n in range(100)]
    unseen = [*demo.texts[-40:], "", "ok", "очень плохо, but great", texts[0] + texts[1]]
    test = Corpus(unseen, demo.labels[-44:])
    found = compsent.compare(Corpus(texts, labels, groups=groups), BUILT_IN, test=test, jobs=1)
    for backend, result in zip(BUILT_IN, found.results, strict=True):
        classifier = TextClassifier(backend).fit(texts, labels, groups)
        ours = classifier.classifier_.classify(unseen)
        assert ours.best.tolist() == result.outcome.predicted.tolist(), backend
        np.testing.assert_allclose(ours.scores, result.outcome.scores, 1e-12, err_msg=backend)


@every_backend
def test_five_documents_a_class_never_collapse(backend, demo):
    rng, unseen = random.Random(0), demo.texts[-40:]
    by_class = [[n for n in range(500) if demo.labels[n] == label] for label in ("neg", "pos")]
    for _ in range(3):
        few = demo.take(row for rows in by_class for row in rng.sample(rows, 5))
        learnt, best = (
            set(TextClassifier(backend, rule=rule).fit(few.texts, few.labels).predict(unseen))
            for rule in ("learnt", "best")
        )
        assert len(learnt) >= len(best)


@every_backend
def test_one_character_texts_are_right_or_get_the_prior(backend):
    texts, labels = list("abcdef") * 10, ["x", "x", "x", "y", "y", "y"] * 10
    chances = said(backend, texts, labels, ["a", "f"])
    assert chances.diagonal().min() > 0.45


def test_a_slip_among_many_copies_is_outvoted(demo):
    corpus = Corpus(demo.texts[:30] + ["ok"] * 9, demo.labels[:30] + ["neg"] + ["pos"] * 8)
    test = Corpus(["a"], ["pos"])
    [examples] = Experiment.design(corpus, test, Method(), None, None).examples
    assert (len(examples), examples.labels[-1]) == (31, "pos")


def test_a_template_keeps_the_words_that_tell_its_classes_apart():
    rng = random.Random(0)
    words = ["".join(rng.choices("abcdefghij", k=7)) for _ in range(60)]
    form = "The customer wrote to say that order {} had arrived and that it was {} in every way."
    texts, labels = [form.format(n, words[n % 60]) for n in range(360)], [0, 1] * 180
    assert TextClassifier().fit(texts[:300], labels[:300]).score(texts[300:], labels[300:]) == 1
