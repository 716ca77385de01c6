import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn.metrics import precision_recall_fscore_support

from compsent.arrays import one_hot
from compsent.evaluation.metrics import Graded, Metrics, Scheme


def measured(truth, predicted, classes, groups):
    truth, chosen = (one_hot(labels, len(classes)) for labels in (truth, predicted))
    return Metrics.of(Graded(classes, truth, chosen, chosen * 1.0, groups, None, False))


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)), min_size=1))
def test_metrics_equal_those_of_the_libraries(pairs):
    truth, predicted = np.array(pairs).T
    ours = measured(truth, predicted, list("abcd"), np.arange(len(pairs)))
    macro = precision_recall_fscore_support(truth, predicted, average="macro", zero_division=0)
    assert (ours.macro_precision, ours.macro_recall, ours.macro_f1) == pytest.approx(macro[:3])
    wilson = stats.binomtest(sum(truth == predicted), len(pairs)).proportion_ci(method="wilson")
    assert (ours.accuracy_low, ours.accuracy_high) == pytest.approx(tuple(wilson))
    assert ours.euclidean_distance is None


def test_distance_is_between_the_labels_values():
    metrics = measured(
        np.array([0, 1, 2, 2]), np.array([0, 0, 2, 0]), ["1", "10", "4"], np.arange(4)
    )
    assert metrics.euclidean_distance == pytest.approx(((81 + 9) / 4) ** 0.5)


def test_assessor_schemes():
    first, second, predicted = np.array([[0, 0, 0, 1], [0, 1, 1, 1], [0, 1, 2, 0]])
    assert Scheme.truth(first, second, predicted).tolist() == [0, 1, 0, 1]
    assert Scheme.OR.counted(first, second).tolist() == [0, 1, 2, 3]
    assert Scheme.AND.counted(first, second).tolist() == [0, 3]


@pytest.mark.parametrize("right", [0, 35, 60])
def test_twenty_copies_of_each_text_make_the_interval_no_narrower(right):
    truth, predicted, groups = np.zeros(60, int), (np.arange(60) >= right) * 1, np.arange(60)
    once = measured(truth, predicted, "ab", groups)
    copied = measured(truth.repeat(20), predicted.repeat(20), "ab", groups.repeat(20))
    assert (copied.accuracy_low, copied.accuracy_high) == pytest.approx(
        (once.accuracy_low, once.accuracy_high)
    )
