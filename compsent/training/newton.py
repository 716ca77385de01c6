"""Newton's method for the small convex fits of a decision. Importing SciPy's would take longer."""

from collections.abc import Callable

import numpy as np

from compsent.arrays import Floats

_MOST_STEPS = 50
_TOLERANCE = 1e-5


def minimise(
    loss: Callable[[Floats], float],
    derivatives: Callable[[Floats], tuple[Floats, Floats]],
    start: Floats,
    positive: int = 0,
) -> Floats:
    """The weights of least loss, of which the first `positive` stay above 0.

    `derivatives` gives the gradient and the Hessian. A step is halved until it lowers the loss.
    """
    weights, least = start, loss(start)
    for _ in range(_MOST_STEPS):
        gradient, hessian = derivatives(weights)
        step = np.linalg.solve(hessian, gradient)
        while np.abs(step).max() > _TOLERANCE:
            tried = weights - step
            if (tried[:positive] > 0).all() and (found := loss(tried)) <= least:
                weights, least = tried, found
                break
            step /= 2
        else:
            break
    return weights
