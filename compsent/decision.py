"""From an estimator's scores to labels and probabilities."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from compsent.arrays import Floats, Rows
from compsent.calibration import fit_softmax, softmax
from compsent.estimator import CrossEntropyEstimator
from compsent.prepared import HeldOut


def support(estimator: CrossEntropyEstimator, scores: Floats) -> Floats:
    """How far each class stands above the average one, on a scale that fits any document."""
    centred = scores - scores.mean(axis=1, keepdims=True)
    if not estimator.discriminative:
        total = np.abs(scores).sum(axis=1, keepdims=True)
        centred = np.divide(centred, total, out=np.zeros_like(centred), where=total > 0)
    return np.asarray(centred if estimator.higher_is_better else -centred)


def ratio(estimator: CrossEntropyEstimator, scores: Floats, positive: int = 1) -> Floats:
    """The regression ratio (s+ - s-) / (s+ + s-) of two classes: polarity strength, -1 to 1.

    Margins are read as logarithms of scores, which makes their ratio a tanh.
    """
    lead = support(estimator, scores)[:, positive]
    return np.asarray(np.tanh(lead) if estimator.discriminative else 2 * lead) + 0.0


def evidence(texts: Sequence[str], known: str) -> Rows:
    """Each text's length, or 0 if `known` has none of its letters (or, failing letters, signs).

    What a model makes of a script that it has never met is noise, however strong it looks.
    """
    verdicts: dict[str, bool] = {}

    def is_known(character: str) -> bool:
        if character not in verdicts:
            verdicts[character] = character in known
        return verdicts[character]

    def is_familiar(text: str) -> bool:
        has_letters = any(map(str.isalpha, text))
        return any(
            map(is_known, filter(str.isalpha, text) if has_letters else "".join(text.split()))
        )

    return np.array([len(text) * is_familiar(text) for text in texts], dtype=np.intp)


@dataclass(frozen=True)
class Decision:
    """Probabilities as `softmax(slope * (support - centre) + offsets)`, or else the prior."""

    prior: Floats
    centre: Floats
    slope: float
    offsets: Floats

    @classmethod
    def learn(
        cls,
        estimator: CrossEntropyEstimator,
        texts: Sequence[str],
        labels: Sequence[Any],
        held_out: HeldOut | None,
        *,
        median: bool = False,
    ) -> Self:
        """Learn from the training documents' held-out scores.

        Margins and the paper's median threshold settle the labels themselves, and only the slope
        is learnt. For margins `held_out` can therefore be None where labels are all one needs.
        """
        targets = estimator.number_classes(labels)
        prior = np.bincount(targets) / len(targets)
        zeros = np.zeros_like(prior)
        if held_out is None:
            return cls(prior, zeros, 1.0, zeros)
        leads, truth = support(estimator, held_out.scores), targets[held_out.positions]
        if estimator.discriminative or median:
            centre = _median_centre(leads) if median and not estimator.discriminative else zeros
            slope, _ = fit_softmax(leads - centre, truth, zeros, learn_offsets=False)
            return cls(prior, centre, slope, zeros)
        slope, offsets = fit_softmax(leads, truth, np.log(prior), learn_offsets=True)
        return cls(prior, zeros, slope, offsets)

    def probabilities(
        self, estimator: CrossEntropyEstimator, scores: Floats, lengths: Rows
    ) -> Floats:
        """Documents x classes. `lengths` is their `evidence`. The label is the likeliest class."""
        leads = support(estimator, scores) - self.centre
        result = softmax(self.slope * leads + self.offsets)
        result[(lengths == 0) | ~leads.any(axis=1)] = self.prior
        return result


def _median_centre(leads: Floats) -> Floats:
    """The paper's threshold. It has none for more than two classes: there the best score wins."""
    if leads.shape[1] != 2 or not len(leads):
        return np.zeros(leads.shape[1])
    median = np.median(leads[:, 1])
    # Documents at the median itself go to the side that has fewer.
    more_above = (leads[:, 1] > median).sum() >= (leads[:, 1] < median).sum()
    threshold = median + (1e-12 if more_above else -1e-12)
    return np.array([-threshold, threshold])
