"""Reading a backend's scores, whichever way they point."""

import numpy as np

from compsent.arrays import Floats
from compsent.estimator import CrossEntropyEstimator


def softmax(logits: Floats) -> Floats:
    """Rows of probabilities."""
    odds = np.exp(logits - logits.max(axis=1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))


def spread(values: Floats) -> Floats:
    """`np.ptp` of each row, which is several times slower along short rows."""
    rows = np.arange(len(values))
    return np.asarray(values[rows, values.argmax(axis=1)] - values[rows, values.argmin(axis=1)])


def support(estimator: CrossEntropyEstimator, scores: Floats, smoothing: float = 0) -> Floats:
    """How far each class stands above the average one, on a scale that fits any document."""
    if not estimator.discriminative:
        roots = np.sign(scores) * np.sqrt(np.abs(scores))  # which even out the noise of counts
        scores = _shares(roots, smoothing)
    centred = scores - scores[:, :1]  # so that a tie is exactly 0, whatever the mean's rounding
    centred -= centred.sum(axis=1, keepdims=True) / scores.shape[1]
    return np.asarray(centred if estimator.higher_is_better else -centred)


def ratio(estimator: CrossEntropyEstimator, scores: Floats, positive: int = 1) -> Floats:
    """The regression ratio (s+ - s-) / (s+ + s-) of two classes: polarity strength, -1 to 1.

    Margins are read as logarithms of scores, which makes their ratio a tanh.
    """
    shares = softmax(scores) if estimator.discriminative else _shares(scores)
    good, bad = (positive, 1 - positive) if estimator.higher_is_better else (1 - positive, positive)
    return np.asarray(shares[:, good] - shares[:, bad])


def _shares(scores: Floats, smoothing: float = 0) -> Floats:
    total = np.abs(scores).sum(axis=1, keepdims=True) + smoothing
    return np.asarray(scores / np.where(total > 0, total, 1))
