"""A small logistic model, fitted in NumPy: importing an optimiser would take longer."""

import numpy as np

from compsent.arrays import Floats, Rows

_OFFSET_PENALTY = 0.05
_SLOPE_PENALTY = 0.05


def softmax(logits: Floats) -> Floats:
    """Rows of probabilities."""
    odds = np.exp(logits - logits.max(axis=1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))


def fit_softmax(
    leads: Floats, truth: Rows, offsets: Floats, *, learn_offsets: bool
) -> tuple[float, Floats]:
    """The positive slope, and the offsets, under which `truth` is likeliest."""
    spread = float(np.sqrt(np.mean(leads**2))) if leads.any() else 0.0
    if not spread:
        return 1e3, offsets
    x = leads / spread
    wanted = np.eye(x.shape[1])[truth]
    start = np.array([1.0, *offsets])
    penalty = np.array([_SLOPE_PENALTY, *np.full_like(offsets, _OFFSET_PENALTY)])
    free = slice(None) if learn_offsets else slice(1)

    def loss(w: Floats) -> float:
        chosen = softmax(w[0] * x + w[1:])[np.arange(len(x)), truth]
        return float(penalty @ (w - start) ** 2 / 2 - np.log(chosen + 1e-300).sum())

    w = start
    for _ in range(50):
        p = softmax(w[0] * x + w[1:])
        deviation = x - (p * x).sum(axis=1, keepdims=True)
        gradient = np.array([((p - wanted) * x).sum(), *(p - wanted).sum(axis=0)])
        hessian = np.diag(penalty)
        hessian[0, 0] += (p * deviation**2).sum()
        hessian[0, 1:] = hessian[1:, 0] = (p * deviation).sum(axis=0)
        hessian[1:, 1:] += np.diag(p.sum(axis=0)) - p.T @ p
        step = np.zeros_like(w)
        step[free] = np.linalg.solve(hessian[free, free], (gradient + penalty * (w - start))[free])
        current = loss(w)
        while np.abs(step).max() > 1e-6 and (step[0] >= w[0] or loss(w - step) > current):
            step /= 2
        if np.abs(step).max() <= 1e-6:
            break
        w = w - step
    return float(w[0] / spread), w[1:]
