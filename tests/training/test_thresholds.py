"""Labels tuned for a metric or a precision, on margins whose true probabilities are known."""

import numpy as np
import pytest
from sklearn.metrics import f1_score, recall_score

from compsent import Examples, HeldOut, InputError, TextClassifier
from compsent.training import pipeline
from compsent.training.evidence import Evidence
from compsent.training.method import Method
from tests.toys import Words


class Margins(Words):
    discriminative = True


def predictions(shares, held_out=1000, seed=0, **options):
    """The decision, its predictions for 20,000 new documents, and their labels."""
    rng, size = np.random.default_rng(seed), held_out + 20_000
    labels = rng.choice(len(shares), size, p=shares)
    margins = 1.5 * (rng.normal(size=(size, len(shares))) + 1.5 * np.eye(len(shares))[labels])
    margins += np.log(shares)
    rows = np.arange(held_out)
    examples, scores = Examples.of(rows, labels[rows].tolist(), rows), HeldOut(rows, margins[rows])
    decision = pipeline.decide(
        Margins(), ["text"] * size, examples, scores, Method.named(**options)
    )
    evidence = Evidence(np.full(20_000, 4), np.ones(20_000))
    found = pipeline.predict(Margins(), decision, margins[held_out:], evidence, None)
    return decision, found, labels[held_out:]


@pytest.mark.parametrize(
    ("metric", "shares", "measure"),
    [
        ("f1", [0.96, 0.04], f1_score),
        ("macro_f1", [0.9, 0.06, 0.04], lambda *pair: f1_score(*pair, average="macro")),
        ("macro_recall", [0.9, 0.06, 0.04], lambda *pair: recall_score(*pair, average="macro")),
    ],
)
def test_tuning_for_a_metric_raises_it_and_leaves_the_probabilities(metric, shares, measure):
    (_, plain, truth), (_, tuned, _) = predictions(shares), predictions(shares, metric=metric)
    assert measure(truth, tuned.best) > measure(truth, plain.best) + 0.02
    assert np.array_equal(tuned.probabilities, plain.probabilities)


def test_a_target_precision_holds_on_new_documents():
    reached = []
    for seed in range(8):
        decision, found, truth = predictions([0.4, 0.3, 0.3], seed=seed, precision=0.9)
        answered = found.chosen.any(axis=1)
        assert decision.outlook.coverage == pytest.approx(answered.mean(), abs=0.05)
        reached.append((found.best == truth)[answered].mean())
    assert np.mean(reached) == pytest.approx(0.9, abs=0.01)


@pytest.mark.parametrize("wanted", [0.4, 0.85])
def test_a_named_class_gets_its_precision_and_no_more(wanted):
    decision, found, truth = predictions([0.85, 0.15], 4000, precision=wanted, positive="1")
    said = found.chosen[:, 1]
    assert truth[said].mean() == pytest.approx(wanted, abs=0.04)
    assert said[truth == 1].mean() == pytest.approx(decision.outlook.recall, abs=0.05)


def test_a_few_lucky_documents_promise_no_precision():
    with pytest.raises(InputError, match=r"0\.95 is out of reach: the 15 held-out documents"):
        predictions([0.5, 0.5], held_out=15, precision=0.95)


def test_a_codec_holds_out_enough_documents_to_measure_a_precision(demo):
    with pytest.raises(InputError, match="the 600 held-out documents"):
        TextClassifier("zlib", precision=0.999).fit(demo.texts, demo.labels)
