"""NBSVM (Wang and Manning 2012)."""

import numpy as np

from compsent.arrays import Floats, Rows
from compsent.backends.linear.bags import Bag
from compsent.backends.linear.terms import Ngrams
from compsent.backends.linear.word_svm import MIN_COUNT_HELP, LinearWords
from compsent.options import Integer, Real


class Nbsvm(LinearWords):
    """A linear SVM on words and word pairs, scaled by their naive Bayes ratios."""

    alpha = Real(1.0, "What naive Bayes adds to every count.", low=1e-6, high=1e6)
    beta = Real(0.25, "The SVM's share of each weight; the rest is naive Bayes's.", low=0, high=1)
    min_count = Integer(1, MIN_COUNT_HELP, low=1, high=1_000_000)

    analyser = Ngrams(pairs=True)

    def values(self, bag: Bag) -> Floats:
        return np.ones(len(bag.index.counts))

    def separate(self, bag: Bag, values: Floats, members: Rows) -> tuple[Floats, float]:
        inside, outside = bag.sum_by_term(members), bag.sum_by_term(1 - members)
        ratios = self._log_shares(inside) - self._log_shares(outside)
        weights, intercept = super().separate(bag, ratios[bag.index.contexts], members)
        magnitude = np.abs(weights).sum() / max(1, len(weights))
        blended = (1 - self.beta) * magnitude + self.beta * weights
        return blended * ratios, self.beta * intercept

    def _log_shares(self, counts: Floats) -> Floats:
        smoothed = counts + self.alpha
        return np.log(smoothed / float(smoothed.sum()))
