"""Log losses of margins at their best scale. They compare settings with less noise than errors."""

import numpy as np

from compsent.arrays import Floats, Mask
from compsent.backends.linear.mix.features import Singles

_MOST_STEPS = 12
_SETTLED = 0.02  # a step of Newton's method this small changes the loss by nothing that counts
_RIDGE = 1e-2  # keeps the scale finite where margins make no mistake


def log_losses(margins: Floats, members: Mask, *, several: bool) -> Floats:
    """Each document's loss. Both arguments are documents x columns."""
    standard = ((margins - margins.mean()) / (margins.std() or 1)).astype(np.float32)
    if several or members.shape[1] == 1:
        return _logistic(standard, members)
    return _softmax(standard, members)


def _softmax(margins: Singles, members: Mask) -> Floats:
    """Of one class among the columns, at the best temperature."""
    behind = margins - margins.max(axis=1, keepdims=True)
    right, squares, slope = behind[members], behind * behind, 1.0
    for _ in range(_MOST_STEPS):
        odds = np.exp(slope * behind)
        totals = np.einsum("ij->i", odds)
        means, seconds = (np.einsum("ij,ij->i", odds, own) / totals for own in (behind, squares))
        losses = np.log(totals) - slope * right
        gradient = (means - right).sum() + _RIDGE * slope
        step = float(gradient / ((seconds - means**2).sum() + _RIDGE))
        if abs(step) < _SETTLED:
            break
        slope = max(slope - step, slope / 2)
    return np.asarray(losses, dtype=float)


def _logistic(margins: Singles, members: Mask) -> Floats:
    """Of each column by itself, with the best slope and intercept for all of them."""
    share = (members.sum() + 1) / (members.size + 2)
    slope, intercept = 1.0, float(np.log(share / (1 - share)))
    for _ in range(_MOST_STEPS):
        logits = (slope * margins + intercept).clip(-30, 30)
        chances = 1 / (1 + np.exp(-logits))
        errors, spread = chances - members, chances * (1 - chances)
        moment = spread * margins
        gradient = [(errors * margins).sum() + _RIDGE * slope, errors.sum()]
        hessian = np.array([[(moment * margins).sum(), moment.sum()], [moment.sum(), spread.sum()]])
        step = np.linalg.solve(hessian + _RIDGE * np.eye(2), gradient)
        if np.abs(step).max() < _SETTLED:
            break
        slope, intercept = ([slope, intercept] - step / max(1, np.abs(step).max())).tolist()
    return np.asarray((np.log1p(np.exp(logits)) - logits * members).sum(axis=1), dtype=float)
