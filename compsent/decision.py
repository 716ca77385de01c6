"""From an estimator's scores to labels and probabilities."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from compsent.arrays import Floats, Rows
from compsent.calibration import fit_softmax, softmax
from compsent.estimator import CrossEntropyEstimator
from compsent.prepared import HeldOut

# Scores of longer texts are surer, but more slowly than independent characters would make them.
_LENGTH_POWER, _LENGTH_CAP = 1 / 3, 10


def support(estimator: CrossEntropyEstimator, scores: Floats) -> Floats:
    """How far each class stands above the average one, on a scale that fits any document."""
    if not estimator.discriminative:
        scores = _shares(np.sign(scores) * np.sqrt(np.abs(scores)))  # roots even out counts' noise
    centred = scores - scores.mean(axis=1, keepdims=True)
    centred[np.ptp(scores, axis=1) == 0] = 0  # exactly, whatever the mean's rounding
    return np.asarray(centred if estimator.higher_is_better else -centred)


def ratio(estimator: CrossEntropyEstimator, scores: Floats, positive: int = 1) -> Floats:
    """The regression ratio (s+ - s-) / (s+ + s-) of two classes: polarity strength, -1 to 1.

    Margins are read as logarithms of scores, which makes their ratio a tanh.
    """
    shares = softmax(scores) if estimator.discriminative else _shares(scores)
    good, bad = (positive, 1 - positive) if estimator.higher_is_better else (1 - positive, positive)
    return np.asarray(shares[:, good] - shares[:, bad])


def _shares(scores: Floats) -> Floats:
    total = np.abs(scores).sum(axis=1, keepdims=True)
    return np.asarray(scores / np.where(total > 0, total, 1))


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
    """Probabilities as `softmax(sureness * (slope * support + tilts) + offsets)`.

    `sureness` grows with a text's length. A text that offers no evidence gets the `prior`.
    """

    prior: Floats
    slope: float
    tilts: Floats  # undo a class's head start, such as that of more training text
    offsets: Floats
    typical_length: float  # 0 where length plays no part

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
        """Learn from the training documents' held-out scores. Without any, the best score wins.

        Margins, and the paper's median threshold, settle the labels themselves: for them only the
        slope is learnt.
        """
        targets = estimator.number_classes(labels)
        prior = np.bincount(targets) / len(targets)
        zeros = np.zeros_like(prior)
        if held_out is None or not (leads := support(estimator, held_out.scores)).any():
            return cls(prior, 1.0, zeros, zeros, 0)
        truth, no_traits = targets[held_out.positions], np.empty((len(leads), 0))
        if estimator.discriminative:
            return cls(prior, fit_softmax(leads, no_traits, zeros, truth)[0], zeros, zeros, 0)

        lengths = np.array([len(texts[position]) or 1 for position in held_out.positions.tolist()])
        typical = float(np.median(lengths))
        sureness = _sureness(lengths, typical)
        if median:
            centre = _median_centre(leads)
            slope, _ = fit_softmax(sureness * (leads - centre), no_traits, zeros, truth)
            return cls(prior, slope, -slope * centre, zeros, typical)
        traits = np.hstack([sureness, np.ones_like(sureness)])
        slope, (tilts, offsets) = fit_softmax(sureness * leads, traits, np.log(prior), truth)
        return cls(prior, slope, tilts, offsets + np.log(prior), typical)

    def probabilities(
        self, estimator: CrossEntropyEstimator, scores: Floats, lengths: Rows
    ) -> Floats:
        """Documents x classes. `lengths` is their `evidence`. The label is the likeliest class."""
        leads = support(estimator, scores)
        sureness = _sureness(lengths, self.typical_length) if self.typical_length else 1
        result = softmax(sureness * (self.slope * leads + self.tilts) + self.offsets)
        result[(lengths == 0) | ~scores.any(axis=1)] = self.prior
        return result


def _sureness(lengths: Rows, typical: float) -> Floats:
    return np.asarray(np.minimum(lengths / typical, _LENGTH_CAP)[:, None] ** _LENGTH_POWER)


def _median_centre(leads: Floats) -> Floats:
    """The paper's threshold. It has none for more than two classes: there the best score wins."""
    if leads.shape[1] != 2:
        return np.zeros(leads.shape[1])
    median = np.median(leads[:, 1])
    # Documents at the median itself go to the side that has fewer.
    more_above = (leads[:, 1] > median).sum() >= (leads[:, 1] < median).sum()
    threshold = median + (1e-12 if more_above else -1e-12)
    return np.array([-threshold, threshold])
