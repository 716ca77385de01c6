import random
import subprocess
import sys
import threading
from dataclasses import replace

import numpy as np
import pytest

import compsent
from compsent import Corpus, InputError
from compsent.arrays import take
from tests.toys import Chatters, Crashes, Raises, Sliced, Words


def test_numbers_are_the_same_for_any_jobs_and_slices(demo):
    long = Corpus([text * 9 for text in demo.texts], demo.labels, split=["train", "test"] * 300)
    one, three = (compsent.compare(long, [Words(), Sliced()], jobs=jobs) for jobs in (1, 3))
    first, *others = one.results + three.results
    assert len(others) == 3
    for other in others:
        assert np.array_equal(first.outcome.scores, other.outcome.scores)
        assert np.array_equal(first.outcome.predicted, other.outcome.predicted)


@pytest.mark.parametrize("backend", ["fk", "zlib", "mix"])
def test_the_evaluator_decides_as_a_trained_classifier_does(demo, backend):
    train, test = demo.take(range(400)), demo.take(range(400, 600))
    records = compsent.compare(train, [backend], test=test).predictions()
    classifier = compsent.TextClassifier(backend).fit(train.texts, train.labels)
    assert [record["predicted"] for record in records] == classifier.predict(test.texts).tolist()
    assert [record["ratio"] for record in records] == pytest.approx(
        classifier.strength(test.texts), abs=1e-5
    )


def test_test_labels_change_no_prediction(demo):
    folds = [str(row % 3) for row in range(len(demo))]
    flipped = ["pos" if f == "0" else label for f, label in zip(folds, demo.labels, strict=True)]
    said = [
        [
            (record["scores"], record["predicted"])
            for record in compsent.compare(
                Corpus(demo.texts, labels, folds=folds), "fk,mix"
            ).predictions()
            if record["fold"] == "0"
        ]
        for labels in (demo.labels, flipped)
    ]
    assert len(said[0]) == 400
    assert said[0] == said[1]


def test_shuffled_labels_give_chance(demo):
    shuffled = Corpus(demo.texts, random.Random(0).sample(demo.labels, len(demo)))
    results = compsent.compare(shuffled, "ck,fk,zlib,ppm,mix").results
    assert [result.accuracy for result in results] == pytest.approx([0.5] * 5, abs=0.07)


def test_a_failing_backend_costs_its_own_row(demo):
    unpicklable = Words()
    unpicklable.lock = threading.Lock()
    with pytest.warns(RuntimeWarning, match="failed"):
        comparison = compsent.compare(demo, [Raises(), Crashes(), unpicklable, Chatters()], jobs=1)
    assert [failure.error for failure in comparison.failures] == [
        "RuntimeError: no luck",
        "its process crashed (Segmentation fault)",
        "TypeError: cannot pickle '_thread.lock' object",
    ]
    assert comparison.results[0].accuracy > 0.7
    assert comparison.to_frame()["accuracy"].isna().tolist() == [True, True, True, False]


def test_an_interrupt_keeps_the_finished_rows(demo):
    def interrupt(done, total):
        if done == 12:
            raise KeyboardInterrupt

    with pytest.raises(compsent.Interrupted) as caught:
        compsent.compare(demo, {"first": Words(), "second": Sliced()}, jobs=1, progress=interrupt)
    assert [result.backend for result in caught.value.comparison.results] == ["first"]


def test_an_estimator_from_a_script_without_a_main_guard(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        "import compsent\n"
        "class Great(compsent.CrossEntropyEstimator):\n"
        "    def learn(self, texts, targets): pass\n"
        "    def estimate(self, texts): return [[1, 2 - 2 * ('great' in t)] for t in texts]\n"
        "print(compsent.compare('demo', [Great()]).results[0].accuracy > 0.5)\n"
    )
    assert subprocess.check_output([sys.executable, script], text=True) == "True\n"


def test_the_majority_baseline_has_the_second_papers_figures():
    corpus = Corpus([f"text {n}" for n in range(100)], ["1"] * 12 + ["2"] * 20 + ["3"] * 68)
    baseline = compsent.compare(corpus, [Words()]).to_dict()["baseline"]
    figures = [baseline[key] for key in ("macro_precision", "macro_recall", "macro_f1", "accuracy")]
    assert np.round(figures, 3).tolist() == [0.227, 0.333, 0.270, 0.68]


@pytest.mark.parametrize(("scheme", "documents", "accuracy"), [("or", 4, 0.75), ("and", 2, 0.5)])
def test_two_assessors(scheme, documents, accuracy):
    train = Corpus([f"{word} {n}" for n in range(20) for word in ("bad", "good")], ["1", "2"] * 20)
    test = Corpus(["good", "good", "bad", "bad"], list("2121"), second_labels=list("2222"))
    [result] = compsent.compare(train, [Words()], test=test, scheme=scheme).results
    assert (result.metrics.documents, result.accuracy) == (documents, accuracy)


@pytest.mark.parametrize("others", [["a"] * 20, ["a", "b"] * 10])
def test_a_class_of_one_document_works(others):
    corpus = Corpus([f"{label} {n}" for n, label in enumerate([*others, "z"])], [*others, "z"])
    comparison = compsent.compare(corpus, "fk,zlib")
    assert [result.accuracy for result in comparison.results] == pytest.approx(
        [20 / 21] * 2, abs=0.2
    )
    assert "fewer documents than folds: z (1)" in repr(comparison)


def test_own_folds_are_used_unless_another_number_is_asked_for(demo):
    corpus = replace(demo, folds=["a", "b", "c"] * 200)
    plans = {n: compsent.compare(corpus, [Words()], folds=n).experiment.plan for n in (None, 3, 4)}
    assert {*take(corpus.folds, plans[None].splits[0].test)} == {"a"}
    assert plans[3].description == plans[None].description
    assert plans[4].description == "stratified 4-fold cross-validation, seed 0"


def test_naming_the_positive_class_flips_the_ratio_only(demo):
    usual, flipped = (
        compsent.compare(demo, [Words()], positive=p).results[0] for p in (None, "NEG")
    )
    assert flipped.outcome.ratio == pytest.approx(-usual.outcome.ratio)
    assert flipped.outcome.predicted.tolist() == usual.outcome.predicted.tolist()
    with pytest.raises(InputError, match="no class 'good'"):
        compsent.compare(demo, [Words()], positive="good")
