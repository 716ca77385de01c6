"""Linear support vector machines for several classes at once, on products with the data alone.

LIBLINEAR needs the matrix written out, in double precision, anew for each class's scaling. With
pieces of words, that is many times the size of the factors that `kernel` multiplies by.
"""

from collections.abc import Callable

import numpy as np

from compsent.arrays import Floats

_MOST_STEPS = 200
_LINE_STEPS = 4


def solve(
    kernel: Callable[[Floats], Floats], signs: Floats, costs: Floats, tolerance: float = 0.05
) -> Floats:
    """Minimise `|w|² / 2 + sum(costs * max(0, 1 - signs * (X @ w))²)` for each column of `signs`.

    `kernel(a)` is `X @ X.T @ a`, where each column may have its own X, and the result is the `a`
    for which `w = X.T @ a`. This is the conjugate gradient method of Polak and Ribière, with
    every vector of weights held as such an `a`. It ends when each `w` is provably within
    `tolerance * |w|` of the best one.
    """
    solution, margins, direction, shift, last = np.zeros((5, *signs.shape))
    last_size = np.ones(signs.shape[1])
    for _ in range(_MOST_STEPS):
        descent = 2 * costs * signs * np.maximum(1 - signs * margins, 0) - solution
        image = kernel(descent)
        size = _dot(descent, image)
        if (size <= tolerance**2 * _dot(solution, margins)).all():
            break
        momentum = np.maximum(_divide(size - _dot(last, image), last_size), 0)
        direction, shift = descent + momentum * direction, image + momentum * shift
        last, last_size = descent, size

        # Along the direction the loss is piecewise quadratic, so Newton's method soon settles.
        slope, curvature = _dot(solution, shift), _dot(direction, shift)
        step = np.zeros_like(size)
        for _ in range(_LINE_STEPS):
            errors = signs - margins - step * shift
            pull = 2 * costs * shift * (signs * errors > 0)
            gradient = slope + step * curvature - _dot(pull, errors)
            step -= _divide(gradient, curvature + _dot(pull, shift))
        solution += step * direction
        margins += step * shift
    return np.asarray(solution)


def _dot(left: Floats, right: Floats) -> Floats:
    return np.asarray(np.einsum("ij,ij->j", left, right))


def _divide(above: Floats, below: Floats) -> Floats:
    return np.asarray(np.divide(above, below, out=np.zeros_like(above), where=below > 0))
