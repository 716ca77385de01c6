from itertools import product

import numpy as np
import pytest
from sklearn.metrics import average_precision_score, f1_score, precision_recall_fscore_support

import compsent
from compsent.arrays import one_hot
from compsent.evaluation.metrics import Graded, Metrics
from compsent.evaluation.resampling import bootstrap_interval, randomisation_test
from tests.toys import Words


def graded(truth, chances, groups=None):
    probabilities = np.column_stack([1 - chances, chances])
    masks = one_hot(truth, 2), one_hot((chances > 0.5) * 1, 2)
    groups = np.arange(len(truth)) if groups is None else groups
    return Graded("ab", *masks, probabilities, groups, 1, False)


def forecasts(size, skill, seed):
    truth = (np.arange(size) % 5 == 0) * 1
    noise = np.random.default_rng(seed).normal(size=size)
    return truth, (1 / (1 + np.exp(1 - noise - skill * truth))).round(1)


@pytest.mark.parametrize("seed", range(5))
def test_measures_by_class_equal_scikit_learns(seed):
    truth, chances = forecasts(80, 1.5, seed)
    found = graded(truth, chances)
    assert Metrics.of(found).average_precision == pytest.approx(
        average_precision_score(truth, chances)
    )
    theirs = np.array(precision_recall_fscore_support(truth, chances > 0.5, zero_division=0))
    assert [[*own.values()] for own in found.per_class().values()] == pytest.approx(theirs.T)


def test_the_randomisation_test_agrees_with_trying_every_swap():
    truth, first = np.array([1, 1, 1, 1, 0, 0, 0, 0]), np.array([1, 1, 1, 1, 0, 0, 1, 0.0])
    second = np.array([0, 0, 1, 0, 1, 0, 0, 0.0])
    gaps = [
        abs(
            f1_score(truth, np.where(s, second, first))
            - f1_score(truth, np.where(s, first, second))
        )
        for s in ([a, b, 0, c, d, 0, e, 0] for a, b, c, d, e in product([0, 1], repeat=5))
    ]
    p = randomisation_test(graded(truth, first), graded(truth, second), "f1")
    assert p == pytest.approx(np.mean(np.array(gaps) >= gaps[0] - 1e-9), abs=0.04)


def test_a_real_gap_outlasts_the_correction_for_a_long_sweep():
    good, poor = graded(*forecasts(300, 4, 0)), graded(*forecasts(300, 0, 1))
    assert 300 * randomisation_test(good, poor, "macro_f1", tests=300) < 0.05


@pytest.mark.parametrize("metric", ["macro_f1", "average_precision"])
def test_a_real_gap_is_found_and_copies_add_no_certainty(metric):
    good, poor = forecasts(300, 3, 0), forecasts(300, 0.5, 1)
    assert randomisation_test(graded(*good), graded(*poor), metric) < 0.01
    once = graded(*poor)
    copied = graded(*(column.repeat(5) for column in poor), np.arange(300).repeat(5))
    assert bootstrap_interval(copied, metric) == pytest.approx(bootstrap_interval(once, metric))
    low, high = bootstrap_interval(once, metric)
    assert low < getattr(Metrics.of(once), metric) < high


def test_a_backend_that_ignores_a_rare_class_is_not_crowned():
    class Ignores(Words):
        discriminative = True

        def estimate(self, texts):
            return np.tile([1.0, 0], (len(texts), 1))

    class Alert(Ignores):
        def estimate(self, texts):
            return np.array([[0.0, 1] if "odd" in text else [1.0, 0] for text in texts])

    labels = ["rare" if n % 20 == 0 else "common" for n in range(400)]
    texts = [f"{'odd' if n % 20 in (0, 1) or n % 100 == 2 else 'even'} {n}" for n in range(400)]
    found = compsent.compare(compsent.Corpus(texts, labels), [Ignores(), Alert()], folds=2, jobs=1)
    ignores, alert = found.results
    assert ignores.accuracy > alert.accuracy
    assert (alert.best, ignores.differs_from_best) == (True, True)
