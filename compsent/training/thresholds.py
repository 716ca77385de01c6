"""From probabilities to labels: by default the likeliest class, or what serves a metric best."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from compsent.arrays import Floats, Mask, Rows, one_hot
from compsent.measures import ClassTotals, Metric

_ROUNDS = 12


@dataclass(frozen=True)
class Thresholds:
    """A label's expected gain is `weights * (probability - costs)`.

    A document gets the label that gains most or, where it may have several, all that gain.
    """

    weights: Floats
    costs: Floats
    floors: Floats  # the probability that a label needs besides; without it, the model abstains
    multi_label: bool

    @classmethod
    def plain(cls, classes: int, *, multi_label: bool = False) -> Self:
        """The likeliest class, or each label that is likelier than not."""
        zeros = np.zeros(classes)
        return cls(zeros + 1, zeros + multi_label / 2, zeros, multi_label)

    def choose(self, probabilities: Floats) -> tuple[Rows, Mask]:
        """Each document's first choice, and the labels that it is given."""
        gains = self.weights * (probabilities - self.costs)
        best = (probabilities if self.multi_label else gains).argmax(axis=1)
        gaining = gains > 0 if self.multi_label else one_hot(best, len(self.weights))
        return best, gaining & (probabilities >= self.floors)


@dataclass(frozen=True)
class Forecasts:
    """Held-out documents' probabilities, beside their labels."""

    probabilities: Floats
    truth: Mask
    counts: Floats  # how much each document counts


def tune(
    plain: Thresholds,
    forecasts: Forecasts,
    prior: Floats,
    metric: Metric | None,
    target: int | None,
) -> Thresholds:
    """The thresholds with the best expected `metric`. `target` is the class that `f1` is of."""
    if metric == "accuracy" or (metric in (None, "micro_f1") and not plain.multi_label):
        return plain
    if metric == "macro_recall":
        return Thresholds(1 / prior, plain.costs, plain.floors, plain.multi_label)

    # Labels are few for a rare class, and probabilities may be off: half of each is steadier.
    truth = (forecasts.truth + forecasts.probabilities) / 2 * forecasts.counts[:, None]
    weights, costs = 1 / prior, prior
    for _ in range(_ROUNDS):
        thresholds = Thresholds(weights, costs, plain.floors, plain.multi_label)
        _, chosen = thresholds.choose(forecasts.probabilities)
        totals = ClassTotals((truth * chosen).sum(0), truth.sum(0), forecasts.counts @ chosen)
        # One more claim adds (2p - F) / (actual + claimed) to F, so it pays where p > F / 2.
        weights = 1 / (totals.actual + totals.claimed).clip(min=1e-9)
        costs = (costs + _f_at_stake(totals, metric).clip(min=prior) / 2) / 2
        if metric in ("f1", "average_precision") and target is not None:
            weights = (np.arange(len(prior)) == target).astype(float)
    return Thresholds(weights, costs, plain.floors, plain.multi_label)


def _f_at_stake(totals: ClassTotals, metric: Metric | None) -> Floats:
    """For each class. Without a metric, micro and macro F count alike."""
    micro_share = {"micro_f1": 1.0, None: 0.5}.get(metric, 0.0)
    return micro_share * totals.pooled.f1 + (1 - micro_share) * totals.f1
