"""Top-label calibration: Platt scaling of each winning class's odds. It changes no label."""

import numpy as np

from compsent.arrays import Floats, Rows

_PRECISIONS = np.array([0.5, 0.2]) ** -2  # of the normal priors of an intercept and a slope
_LEAST_SLOPE = 0.05


def no_calibration(classes: int) -> Floats:
    """Intercepts of 0 and slopes of 1."""
    return np.tile([0.0, 1.0], (classes, 1))


def calibrated(logits: Floats, calibration: Floats) -> Floats:
    """Probabilities in which a winner's log odds `z` become `intercept + slope * z`.

    `calibration` has an intercept and a slope for each class. The winner stays ahead.
    """
    best, lead, odds = _winners(logits)
    rest = odds.sum(axis=1)
    intercepts, slopes = calibration[best].T
    # The floor keeps a little of the winner's lead, and so the order of the texts that reach it.
    lead = np.maximum(lead + intercepts + (slopes - 1) * (lead - np.log(rest)), 1e-3 * lead)
    behind = np.exp(-lead)  # the runner-up's odds against the winner
    top = 1 / (1 + rest * behind)
    odds *= (top * behind)[:, None]
    odds[np.arange(len(best)), best] = top
    return odds


def learn_calibration(logits: Floats, truth: Rows, counts: Floats, prior: Floats) -> Floats:
    """For each class, regress whether it was right on its log odds where it won.

    A rare class seldom wins, and the odds that suit the others overrate it, so its slope is
    expected to be lower.
    """
    best, lead, odds = _winners(logits)
    log_odds = lead - np.log(odds.sum(axis=1))
    right = ((best == truth) * counts.sum() + 1) / (counts.sum() + 2)  # Platt's smoothed targets
    inputs = np.column_stack([np.ones(len(best)), log_odds])
    expected = no_calibration(len(prior))
    expected[:, 1] = np.sqrt(np.minimum(len(prior) * prior, 1))

    calibration = expected.copy()
    for _ in range(20):  # Newton's method, for all classes at once
        p = np.exp(-np.logaddexp(0, -(inputs * calibration[best]).sum(axis=1)))
        gradients = _PRECISIONS * (calibration - expected)
        np.add.at(gradients, best, inputs * (counts * (p - right))[:, None])
        hessians = np.tile(np.diag(_PRECISIONS), (len(prior), 1, 1))
        np.add.at(hessians, best, np.einsum("di,dj,d->dij", inputs, inputs, counts * p * (1 - p)))
        steps = np.linalg.solve(hessians, gradients[..., None])[..., 0]
        calibration -= steps.clip(-0.5, 0.5)
        calibration[:, 1] = calibration[:, 1].clip(min=_LEAST_SLOPE)
        if np.abs(steps).max() < 1e-4:
            break
    return calibration


def _winners(logits: Floats) -> tuple[Rows, Floats, Floats]:
    """Each row's best class, its lead, and the other classes' odds against the runner-up."""
    rows, best, others = np.arange(len(logits)), logits.argmax(axis=1), logits.copy()
    others[rows, best] = -np.inf
    runner_up = others[rows, others.argmax(axis=1)]  # quicker than `max`, along short rows
    others -= runner_up[:, None]
    return best, logits[rows, best] - runner_up, np.exp(others, out=others)
