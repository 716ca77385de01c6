import numpy as np
import pytest
from scipy import stats

from compsent.evaluation.study.statistics import Ranking, corrected_t_test

RNG = np.random.default_rng(0)


def test_ranks_and_friedman_are_scipys_with_ties():
    figures = RNG.integers(0, 4, (9, 5)) + np.arange(5) // 2.0
    ranking = Ranking(list("abcde"), figures)
    assert np.array_equal(ranking.ranks, stats.rankdata(-figures, axis=1))
    assert ranking.friedman() == pytest.approx(tuple(stats.friedmanchisquare(*figures.T)))
    assert Ranking(list("ab"), np.ones((3, 2))).friedman() == (0, 1)


def test_nemenyi_has_demsars_critical_difference():
    """His example has 4 classifiers and 14 data sets."""
    ranking = Ranking(list("abcd"), np.tile([4.0, 3, 2, 1], (14, 1)))
    assert ranking.critical_difference() == pytest.approx(1.25, abs=0.005)
    assert [pair for pair, p in ranking.nemenyi().items() if p > 0.05] == list(
        zip("abc", "bcd", strict=True)
    )
    assert ranking.cliques() == [(1, 2), (2, 3), (3, 4)]


def test_the_correction_widens_the_paired_test():
    first, second = RNG.normal(size=(2, 30)) + np.array([[1], [0]])
    plain = stats.ttest_rel(first, second)
    assert corrected_t_test(first, second, 0) == pytest.approx(plain.pvalue)
    shrunk = plain.statistic / np.sqrt(1 + 30 / 9)
    assert corrected_t_test(first, second, 1 / 9) == pytest.approx(2 * stats.t.sf(shrunk, 29))
    assert corrected_t_test([0.7, 0.8], [0.6, 0.7], 0) == 0.5
