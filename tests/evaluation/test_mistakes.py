from dataclasses import replace

import numpy as np
import pytest

import compsent
from compsent.arrays import take
from compsent.evaluation import mistakes
from compsent.evaluation.mistakes import Mistakes
from compsent.training.scores import support


@pytest.fixture(scope="module")
def topics(demo):
    """Four classes, so that the two of a mistake are not all there are."""
    labels = [a + b for a, b in zip(demo.column("domain"), demo.labels, strict=True)]
    corpus = compsent.Corpus(demo.texts, labels)
    return compsent.compare(corpus, "fk:order=5,zlib", folds=3, jobs=1)


def test_the_worst_are_the_errors_with_the_widest_lead(topics):
    leads, estimator = {}, topics.results[0].entry.estimator
    for record in topics.predictions():
        scores, label, predicted = record["scores"], record["label"], record["predicted"]
        if record["backend"] == "fk:order=5" and label != predicted:
            [row] = support(estimator, np.array([list(scores.values())]))
            supports = dict(zip(scores, row, strict=True))
            leads[record["row"] - 1] = supports[predicted] - supports[label]
    found = Mistakes.of(topics.judge, topics.results[0])
    assert [m.document for m in found.worst] == sorted(leads, key=leads.get, reverse=True)[:6]
    assert (found.total, found.splits) == (len(leads), None)


@pytest.mark.parametrize(("row", "sign"), [(0, 1), (1, -1)])
def test_evidence_adds_up_to_the_scores_of_the_documents_own_fold(topics, row, sign):
    result, experiment = topics.results[row], topics.experiment
    found = Mistakes.of(topics.judge, result).explained(topics.judge, result)
    assert len({mistake.split for mistake in found.worst}) > 1
    for mistake in found.worst:
        place = experiment.plan.tested.tolist().index(mistake.document)
        columns = experiment.numbered([mistake.truth, mistake.predicted])
        total = sum((c.parts for c in mistake.evidence.contexts), mistake.evidence.base)
        assert sign * total == pytest.approx(result.outcome.scores[place, columns])


def test_a_large_corpus_is_refitted_only_as_often_as_can_be_afforded(topics, monkeypatch):
    everywhere = Mistakes.of(topics.judge, topics.results[0])
    monkeypatch.setattr(mistakes, "_MOST_REFITTED", 1)
    found = Mistakes.of(topics.judge, topics.results[0])
    assert (found.splits, len(found.worst), found.worst[0]) == (1, 6, everywhere.worst[0])
    assert {mistake.split for mistake in found.worst} == {found.worst[0].split}


def test_errors_that_the_scores_had_no_say_in_are_counted_but_not_shown(demo):
    test = compsent.Corpus(["a fine film", "很好", "很差"], ["unheard of", "pos", "neg"])
    found = compsent.compare(demo, "zlib", test=test, jobs=1)
    assert Mistakes.of(found.judge, found.results[0]) == Mistakes([], total=2)


def test_a_crash_costs_only_the_evidence(topics):
    class Crashes(compsent.CrossEntropyEstimator):
        def learn(self, texts, targets):
            import os

            os._exit(7)

        def estimate(self, texts):
            return np.ones((len(texts), len(self.classes)))

    result = topics.results[0]
    plain = Mistakes.of(topics.judge, result)
    crashing = replace(result, entry=replace(result.entry, estimator=Crashes()))
    found = plain.explained(topics.judge, crashing)
    assert found == replace(plain, problem="its process exited with status 7")
    documents = np.array([mistake.document for mistake in found.worst])
    assert [mistake.text for mistake in found.worst] == take(topics.experiment.texts, documents)
