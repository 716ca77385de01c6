"""What a backend can ask for with its class flags."""

import os

import numpy as np

import compsent
from compsent.runtime import Runtime, cores
from tests.toys import Cased, Words

TEXTS = [f"{word} {n}" for n in range(12) for word in ("US", "us")]
LABELS = ["country", "pronoun"] * 12


class KnowsRussian(Words):
    discriminative = True

    def estimate(self, texts):
        return super().estimate([text.replace("нас", "us") for text in texts])


def test_case_is_kept_unless_the_user_sets_one():
    kept = compsent.TextClassifier(Cased()).fit(TEXTS, LABELS)
    assert kept.predict(["<b>US</b>", "us"]).tolist() == ["country", "pronoun"]
    lowered = compsent.TextClassifier(Cased(), case="lower").fit(TEXTS, LABELS)
    assert np.array_equal(*lowered.predict_proba(["US", "us"]))


def test_a_pretrained_backend_is_believed_in_an_unknown_script(monkeypatch):
    def chance(text):
        model = compsent.TextClassifier(KnowsRussian(), case="keep").fit(TEXTS, LABELS)
        return model.predict_proba([text])[0, 1]

    assert chance("нас") == 0.5
    monkeypatch.setattr(KnowsRussian, "pretrained", True)
    assert chance("нас") > 0.7
    assert chance("") == 0.5


def test_threads_and_progress_belong_to_the_run():
    heard, backend = [], Words()
    with Runtime(lambda *step: heard.append(step), threads=5).applied():
        backend.report_progress(1, 4)
        assert backend.threads == 5
    backend.report_progress(2, 4)
    assert (heard, backend.threads) == ([(1, 4)], cores())


class Threaded(Cased):
    threaded = True

    def details(self):
        return {"threads": self.threads, "process": os.getpid()}


def test_a_comparison_keeps_case_and_gives_one_worker_all_the_jobs():
    corpus = compsent.read_corpus(TEXTS, LABELS)
    [row] = compsent.compare(corpus, [Threaded()], folds=3, jobs=3).results
    assert row.accuracy == 1
    assert [fold.details for fold in row.folds] == [row.folds[0].details | {"threads": 3}] * 3
