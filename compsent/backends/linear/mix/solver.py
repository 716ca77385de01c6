"""Linear support vector machines for several classes at once, on products with the data alone.

LIBLINEAR needs the matrix written out, in double precision, anew for each class's scaling. With
pieces of words, that is many times the size of the factors that `kernel` multiplies by.
"""

from collections.abc import Callable

import numpy as np

from compsent.backends.linear.mix.features import Singles

_MOST_STEPS = 100
_LINE_STEPS = 2


def solve(
    kernel: Callable[[Singles], Singles],
    targets: Singles,
    costs: Singles,
    tolerance: float,
    start: Singles | None = None,
) -> Singles:
    """Minimise `|w|² / 2 + sum(|costs| * shortfalls²)` for each column.

    `X @ w` falls short where it is below `targets` and the cost is positive, or above them and the
    cost is negative. `kernel(a)` is `X @ X.T @ a`, where each column may have its own X. The
    result is the `a` for which `w = X.T @ a`.

    This is the conjugate gradient method of Polak and Ribière, with every vector of weights held
    as such an `a`. It ends when the weights are provably within `tolerance * |w|` of the best.
    """
    solution = np.zeros_like(targets) if start is None else start.copy()
    errors = targets.copy() if start is None else targets - kernel(start)
    direction, shift, last, pulls, spare = np.zeros((5, *targets.shape), dtype=targets.dtype)
    stiffness, last_size = 2 * np.abs(costs), np.ones_like(targets[0])
    is_member = costs > 0

    def springs(errors: Singles) -> Singles:
        """The stiffness where a margin falls short, and 0 elsewhere."""
        return np.asarray(np.multiply(stiffness, (errors > 0) == is_member, out=pulls))

    for _ in range(_MOST_STEPS):
        descent = springs(errors) * errors
        descent -= solution
        image = kernel(descent)
        size = _dot(descent, image)
        norm = _dot(solution, targets) - _dot(solution, errors)
        if size.sum() <= tolerance**2 * norm.sum():
            break
        momentum = np.maximum(_divide(size - _dot(last, image), last_size), 0)
        for old, new in (direction, descent), (shift, image):
            old *= momentum
            old += new
        last, last_size = descent, size

        # Along the direction the loss is piecewise quadratic, so Newton's method soon settles.
        slope, curvature = _dot(solution, shift), _dot(direction, shift)
        step = np.zeros_like(size)
        for number in range(_LINE_STEPS):
            pull = np.multiply(springs(errors) if number else pulls, shift, out=pulls)
            gradient = slope + step * curvature - _dot(pull, errors)
            change = -_divide(gradient, curvature + _dot(pull, shift))
            errors -= np.multiply(shift, change, out=spare)
            step += change
        solution += np.multiply(direction, step, out=spare)
    return solution


def _dot(left: Singles, right: Singles) -> Singles:
    return np.asarray(np.einsum("ij,ij->j", left, right))


def _divide(above: Singles, below: Singles) -> Singles:
    return np.asarray(np.divide(above, below, out=np.zeros_like(above), where=below > 0))
