from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from compsent.evaluation.significance import holm, mcnemar, wilcoxon


@given(st.integers(0, 3000), st.integers(1, 3000))
def test_mcnemar_is_the_exact_binomial_test(wins, losses):
    first = np.array([True] * wins + [False] * losses + [True, False])
    second = np.array([False] * wins + [True] * losses + [True, False])
    expected, groups = stats.binomtest(wins, wins + losses).pvalue, np.arange(len(first))
    assert mcnemar(first, second, groups) == pytest.approx(expected)
    assert mcnemar(first.repeat(3), second.repeat(3), groups.repeat(3)) == pytest.approx(expected)


@given(st.lists(st.tuples(st.booleans(), st.booleans(), st.integers(0, 7)), min_size=1))
def test_mcnemar_over_groups_equals_trying_every_sign(rows):
    first, second, groups = map(np.array, zip(*rows, strict=True))
    net = np.bincount(groups, first * 1 - second)
    extreme = [abs(net @ signs) >= abs(net.sum()) for signs in product((-1, 1), repeat=len(net))]
    assert mcnemar(first, second, groups) == pytest.approx(np.mean(extreme))


@given(st.lists(st.integers(-4, 4), min_size=1, max_size=9))
def test_wilcoxon_equals_trying_every_sign(steps):
    differences = np.array([step for step in steps if step])
    ranks = stats.rankdata(abs(differences))
    observed = abs(ranks @ np.sign(differences))
    extreme = [abs(ranks @ signs) >= observed for signs in product((-1, 1), repeat=len(ranks))]
    base = np.linspace(0.5, 0.8, len(steps))
    assert wilcoxon(base + np.array(steps) / 200, base) == pytest.approx(np.mean(extreme))


def test_holm():
    assert holm([0.04, 0.01, 0.03, 0.6]) == pytest.approx([0.09, 0.04, 0.09, 0.6])
    assert holm([0.7, 0.9]) == [1, 1]
