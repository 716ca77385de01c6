"""A small logistic model, fitted in NumPy: importing an optimiser would take longer."""

import numpy as np

from compsent.arrays import Floats, Rows

_SLOPE_PENALTY, _WEIGHT_PENALTY = 0.05, 0.5
_TOLERANCE = 1e-6


def softmax(logits: Floats) -> Floats:
    """Rows of probabilities."""
    odds = np.exp(logits - logits.max(axis=1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))


def fit_softmax(leads: Floats, traits: Floats, base: Floats, truth: Rows) -> tuple[float, Floats]:
    """Fit `softmax(slope * leads + traits @ weights + base)` to `truth`, by Newton's method.

    `leads` is documents x classes and `traits` documents x anything. The slope stays positive,
    so that more support never counts against a class. Returns the slope and the weights.
    """
    documents, classes = leads.shape
    spread = np.sqrt(np.mean(leads**2))
    # Platt's doubt: a few documents, even if all are right, cannot justify certainty.
    x, doubt = leads / spread, 2 / (documents + 2)
    wanted = (1 - doubt) * np.eye(classes)[truth] + doubt / classes
    start = np.array([1.0, *np.zeros(traits.shape[1] * classes)])
    penalty = np.where(start, _SLOPE_PENALTY, _WEIGHT_PENALTY)

    def chances(w: Floats) -> Floats:
        return softmax(w[0] * x + traits @ w[1:].reshape(-1, classes) + base)

    def loss(w: Floats) -> float:
        return float(penalty @ (w - start) ** 2 / 2 - (wanted * np.log(chances(w) + 1e-300)).sum())

    w = start
    for _ in range(50):
        p = chances(w)
        gradient = np.array([((p - wanted) * x).sum(), *(traits.T @ (p - wanted)).ravel()])
        hessian = _hessian(p, x, traits) + np.diag(penalty)
        step = np.linalg.solve(hessian, gradient + penalty * (w - start))
        current = loss(w)
        while np.abs(step).max() > _TOLERANCE and (step[0] >= w[0] or loss(w - step) > current):
            step /= 2
        if np.abs(step).max() <= _TOLERANCE:
            break
        w = w - step
    return float(w[0] / spread), w[1:].reshape(-1, classes)


def _hessian(p: Floats, x: Floats, traits: Floats) -> Floats:
    deviation = x - (p * x).sum(axis=1, keepdims=True)
    mixed = (traits.T @ (p * deviation)).reshape(-1, 1)
    weighted = traits[:, :, None] * p[:, None, :]  # documents x traits x classes
    flat = weighted.reshape(len(p), -1)
    same_class = np.einsum(
        "ijc,ck->icjk", np.einsum("di,djc->ijc", traits, weighted), np.eye(len(p.T))
    )
    between_weights = same_class.reshape(len(mixed), len(mixed)) - flat.T @ flat
    return np.block([[(p * deviation**2).sum(), mixed.T], [mixed, between_weights]])
