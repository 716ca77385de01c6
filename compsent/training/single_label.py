"""From scores to probabilities, where each document has one class."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from compsent.arrays import Floats, Mask, Rows
from compsent.estimator import CrossEntropyEstimator
from compsent.training.calibration import calibrated, no_calibration
from compsent.training.evidence import Evidence
from compsent.training.scores import spread, support


@dataclass(frozen=True)
class ClassLogistic:
    """Logits that are linear in a text's leads, and then calibrated."""

    prior: Floats  # the class shares, which a text gets as far as it gives no evidence
    when_silent: Floats  # the class shares among texts whose scores say nothing
    bias: Floats  # each class's head start in support, such as that of more training text
    length_weights: Floats
    intercepts: Floats
    calibration: Floats
    slope: float = 1.0
    smoothing: float = 0.0  # keeps a few counts from looking like a large share
    typical_length: float = 0.0  # 0 where length plays no part
    widest: float = 0.0  # the gap in leads past which nothing is known; 0 for no limit
    literal: bool = False  # whether scores alone settle the label, even of unknown text

    @classmethod
    def best_score(cls, prior: Floats, *, literal: bool) -> Self:
        """The best score wins, and the commoner class wins a tie."""
        zeros = np.zeros_like(prior)
        calibration = no_calibration(len(prior))
        return cls(prior, prior, zeros, zeros, 1e-12 * prior, calibration, literal=literal)

    def leads(self, estimator: CrossEntropyEstimator, scores: Floats, lengths: Rows) -> Floats:
        """Each class's support less its bias, which counts for more in a longer text."""
        leads = support(estimator, scores, self.smoothing) - self.bias
        if self.typical_length:
            leads *= length_factor(lengths, self.typical_length)
        if self.widest:
            gaps = np.maximum(spread(leads), 1e-300)[:, None] / self.widest
            leads *= np.tanh(gaps) / gaps
        return leads

    def logits(self, estimator: CrossEntropyEstimator, scores: Floats, lengths: Rows) -> Floats:
        factor = length_factor(lengths, self.typical_length) if self.typical_length else 1
        logits = self.leads(estimator, scores, lengths)
        logits *= self.slope
        logits += factor * self.length_weights + self.intercepts
        return logits

    def probabilities(
        self, estimator: CrossEntropyEstimator, scores: Floats, evidence: Evidence
    ) -> Floats:
        """Documents x classes."""
        chances = calibrated(self.logits(estimator, scores, evidence.lengths), self.calibration)
        chances[self.are_silent(scores, evidence.lengths)] = self.when_silent
        trust = evidence.trust
        if self.literal:
            trust = trust.clip(min=0.01)
        fallback = 1 / len(self.prior) if self.literal else self.prior
        chances *= trust
        chances += (1 - trust) * fallback
        return chances

    def are_silent(self, scores: Floats, lengths: Rows) -> Mask:
        """Scores of 0, or a short text's tie. Another tie speaks against the greater bias."""
        is_short = lengths < self.typical_length / 2
        return np.asarray((spread(scores) == 0) & (is_short | (scores[:, 0] == 0)))


def length_factor(lengths: Rows, typical: float) -> Floats:
    """A column. A longer text is surer, but by less than independent characters would make it."""
    if not typical:
        return np.ones((len(lengths), 1))
    return np.asarray(np.cbrt(np.minimum(lengths / typical, 10))[:, None])
