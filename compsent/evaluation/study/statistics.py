"""Tests over repeated runs, and across corpora. SciPy is imported only when one is made."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from math import inf, sqrt

import numpy as np

from compsent.arrays import Floats
from compsent.evaluation.significance import ALPHA


def corrected_t_test(first: Sequence[float], second: Sequence[float], correction: float) -> float:
    """The two-sided paired test of Nadeau and Bengio, for splits whose training sets overlap.

    `correction` is the ratio of test to training documents. With 0, it is the plain paired test.
    """
    from scipy.special import stdtr

    differences = np.round(np.subtract(first, second), 12)
    variance = differences.var(ddof=1) * (1 / len(differences) + correction)
    if not np.ptp(differences):  # no spread to judge by, so only their signs count
        return min(1.0, 2 * 0.5 ** len(differences)) if differences.any() else 1.0
    return float(2 * stdtr(len(differences) - 1, -abs(differences.mean()) / sqrt(variance)))


@dataclass(frozen=True)
class Ranking:
    """Backends ranked on each of several blocks, such as corpora, after Demšar (2006)."""

    backends: list[str]
    figures: Floats  # blocks x backends; higher is better

    @property
    def ranks(self) -> Floats:
        """From 1, the best. Ties share their ranks."""
        own = self.figures.round(12)
        above, level = own[:, None] > own[..., None], own[:, None] == own[..., None]
        return np.asarray(above.sum(axis=2) + (level.sum(axis=2) + 1) / 2)

    @property
    def mean_ranks(self) -> dict[str, float]:
        return dict(zip(self.backends, self.ranks.mean(axis=0).tolist(), strict=True))

    @property
    def can_be_tested(self) -> bool:
        return len(self.figures) > 1 and len(self.backends) > 1

    def friedman(self) -> tuple[float, float]:
        """The statistic, corrected for ties, and the p-value that all backends are alike."""
        from scipy.special import chdtrc

        centred, freedom = self.ranks - (len(self.backends) + 1) / 2, len(self.backends) - 1
        statistic = freedom * (centred.sum(axis=0) ** 2).sum() / ((centred**2).sum() or 1)
        return float(statistic), float(chdtrc(freedom, statistic))

    def critical_difference(self) -> float:
        """Mean ranks that are further apart than this differ, by Nemenyi's test."""
        from scipy.stats import studentized_range

        return float(studentized_range.ppf(1 - ALPHA, len(self.backends), inf) * self._unit)

    def nemenyi(self) -> dict[tuple[str, str], float]:
        """The p-value of each pair, which allows for there being many."""
        from scipy.stats import studentized_range

        ranks, pairs = self.mean_ranks, list(combinations(self.backends, 2))
        gaps, places = np.unique([abs(ranks[a] - ranks[b]) for a, b in pairs], return_inverse=True)
        p_values = studentized_range.sf(gaps / self._unit, len(ranks), inf)[places]
        return dict(zip(pairs, p_values.tolist(), strict=True))

    def cliques(self) -> list[tuple[float, float]]:
        """The first and last mean rank of each longest run of backends that do not differ."""
        ranks, reach = sorted(self.mean_ranks.values()), self.critical_difference()
        starts: dict[float, float] = {}
        for place, rank in enumerate(ranks):
            if within := [other for other in ranks[place + 1 :] if other - rank <= reach]:
                starts.setdefault(within[-1], rank)
        return [(start, end) for end, start in starts.items()]

    @property
    def _unit(self) -> float:
        blocks, count = self.figures.shape
        return sqrt(count * (count + 1) / (12 * blocks))
