"""Learning class probabilities from held-out scores. With few of them, the best score wins."""

from dataclasses import dataclass, replace

import numpy as np

from compsent.arrays import Floats, Rows, one_hot
from compsent.estimator import CrossEntropyEstimator
from compsent.examples import Examples
from compsent.prepared import HeldOut
from compsent.training.calibration import learn_calibration
from compsent.training.logistic import Logistic
from compsent.training.method import Rule
from compsent.training.scores import support
from compsent.training.single_label import ClassLogistic, length_factor

_SMOOTHING = 0.05  # of a typical document's sum of root scores
_SHRINKAGE = 3  # a bias counts only as far as its square passes this many times its variance
# The prior deviations, in leads, of a class's level and its trend with length, at ten held-out
# documents a class. They widen with more.
_DEVIATIONS = np.array([0.25, 0.3])
_PRIOR_WEIGHT = 20  # in documents, beside those held out whose scores say nothing
_CLEARLY_FEWER = 3  # right answers on the held-out documents


def learn_class_logistic(
    estimator: CrossEntropyEstimator,
    examples: Examples,
    lengths: Rows,
    held_out: HeldOut | None,
    rule: Rule,
) -> ClassLogistic:
    """`lengths` are those of the examples' texts. Without held-out scores, the best score wins."""
    prior = examples.class_sizes / len(examples)
    plain = ClassLogistic.best_score(prior, literal=rule != "learnt")
    if held_out is None or not support(estimator, held_out.scores).any():
        return plain
    sample = _Sample.of(estimator, examples, lengths, held_out)
    if not estimator.discriminative:
        plain = replace(plain, typical_length=float(np.median(sample.lengths)))
        if rule == "median":
            plain = replace(plain, bias=_median_threshold(support(estimator, sample.scores)))
        else:
            roots = np.sqrt(np.abs(sample.scores)).sum(axis=1)
            plain = replace(plain, smoothing=_SMOOTHING * float(np.median(roots)))

    chosen = sample.with_slope(plain)
    if rule == "learnt" and not estimator.discriminative:  # margins are weighed already
        learnt = sample.with_weights(replace(plain, bias=sample.bias(plain)))
        if sample.right(learnt) > sample.right(chosen) - _CLEARLY_FEWER:
            chosen = learnt
        chosen = replace(chosen, when_silent=sample.shares_when_silent(chosen))
    calibration = learn_calibration(sample.logits(chosen), sample.truth, sample.counts, prior)
    return replace(chosen, calibration=calibration)


@dataclass(frozen=True)
class _Sample:
    """The held-out documents."""

    estimator: CrossEntropyEstimator
    scores: Floats
    lengths: Rows
    truth: Rows
    counts: Floats  # how much each counts

    @classmethod
    def of(
        cls, estimator: CrossEntropyEstimator, examples: Examples, lengths: Rows, held_out: HeldOut
    ) -> "_Sample":
        positions = held_out.positions
        truth, counts = examples.targets[positions], examples.sample_weights(positions)
        return cls(estimator, held_out.scores, lengths[positions].clip(min=1), truth, counts)

    def logits(self, decision: ClassLogistic) -> Floats:
        return decision.logits(self.estimator, self.scores, self.lengths)

    def right(self, decision: ClassLogistic) -> float:
        return float(self.counts @ (self.logits(decision).argmax(axis=1) == self.truth))

    def shares_when_silent(self, decision: ClassLogistic) -> Floats:
        silent = decision.are_silent(self.scores, self.lengths)
        seen = np.bincount(self.truth, self.counts * silent, len(decision.prior))
        return np.asarray((seen + _PRIOR_WEIGHT * decision.prior) / (seen.sum() + _PRIOR_WEIGHT))

    def bias(self, decision: ClassLogistic) -> Floats:
        """The mean support that each class gets, with James-Stein shrinkage towards 0.

        Every true class weighs the same in the mean, less what a class gains by being the true one.
        """
        supports = support(self.estimator, self.scores, decision.smoothing)
        weights = self.counts * length_factor(self.lengths, decision.typical_length)[:, 0] ** 2
        weights /= np.bincount(self.truth, weights)[self.truth] * len(np.unique(self.truth))
        is_true = one_hot(self.truth, supports.shape[1]).astype(float)
        is_true -= 1 / supports.shape[1]
        centred = is_true - weights @ is_true
        gain = np.sum(weights @ (supports * centred)) / max(np.sum(weights @ centred**2), 1e-9)
        bias: Floats = weights @ (supports - gain * is_true)
        residuals = ((supports - gain * is_true - bias) ** 2).sum(axis=1)
        variance = weights**2 @ residuals * len(weights) / max(1, len(weights) - 2)
        return bias * max(0.0, 1 - _SHRINKAGE * variance / max(bias @ bias, 1e-300))

    def with_slope(self, decision: ClassLogistic) -> ClassLogistic:
        """`decision` with a fitted slope, which changes no label."""
        decision, model, unit = self._model(decision, np.zeros_like(decision.prior))
        return replace(decision, slope=model.slope() / unit)

    def with_weights(self, decision: ClassLogistic) -> ClassLogistic:
        """`decision` with the class shares, and each class's fitted level and trend with length."""
        if len(np.unique(self.truth)) < len(decision.prior):
            return self.with_slope(decision)  # a class that is never true would be pushed away
        log_prior = np.log(decision.prior)
        decision, model, unit = self._model(decision, log_prior)
        factor = length_factor(self.lengths, decision.typical_length)
        # Priors in proportion to the slope, so that weak scores are not overruled by constants.
        plenty = len(self.truth) / len(decision.prior) / 10
        deviations = _DEVIATIONS * model.slope() * plenty**0.75
        slope, (levels, trends) = model.fit(np.hstack([factor, factor - 1]), deviations)
        return replace(
            decision,
            slope=slope / unit,
            length_weights=levels + trends,
            intercepts=log_prior - trends,
        )

    def _model(
        self, decision: ClassLogistic, base: Floats
    ) -> tuple[ClassLogistic, Logistic, float]:
        """`decision` limited to the leads seen here, its model, and the model's unit of leads."""
        gaps = np.ptp(decision.leads(self.estimator, self.scores, self.lengths), axis=1)
        decision = replace(decision, widest=float(gaps.max()))
        leads = decision.leads(self.estimator, self.scores, self.lengths)
        unit = float(np.sqrt(np.mean(leads**2))) or 1.0
        return decision, Logistic(leads / unit, base, self.truth, self.counts), unit


def _median_threshold(supports: Floats) -> Floats:
    """The paper's. It has none for more than two classes: there the best score wins."""
    if supports.shape[1] != 2:
        return np.zeros(supports.shape[1])
    median = np.median(supports[:, 1])
    # Documents at the median itself go to the side that has fewer.
    more_above = (supports[:, 1] > median).sum() >= (supports[:, 1] < median).sum()
    threshold = median + (1e-9 if more_above else -1e-9)
    return np.array([-threshold, threshold])
