"""Kernel ridge regression with a Gaussian kernel, at a cost that is linear in the documents."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import linalg

from compsent.arrays import Floats, Rows, State
from compsent_embed.encoder import Vectors

_BLOCK = 2048  # rows of the kernel that are in memory at once
_NO_ROWS = np.empty(0, dtype=np.intp)
_JITTER = 1e-4  # keeps the equations solvable when landmarks coincide


@dataclass(frozen=True)
class KernelRidge:
    """f(x) = intercepts + the sum over landmarks z of weights[z] exp(-gamma |x - z|^2)."""

    landmarks: Vectors
    weights: Floats  # landmarks x classes
    intercepts: Floats
    gamma: float

    def predict(self, vectors: Vectors) -> Floats:
        """Documents x classes."""
        scores = np.empty((len(vectors), len(self.intercepts)))
        for rows in _blocks(len(vectors)):
            scores[rows] = _kernel(vectors[rows], self.landmarks, self.gamma) @ self.weights
        return scores + self.intercepts

    def to_state(self) -> State:
        return {name: np.asarray(value) for name, value in vars(self).items()}

    @classmethod
    def from_state(cls, state: State, width: int, classes: int) -> Self:
        landmarks, weights, intercepts = state["landmarks"], state["weights"], state["intercepts"]
        shapes = landmarks.shape, weights.shape, intercepts.shape
        if shapes != ((len(weights), width), (len(weights), classes), (classes,)):
            raise ValueError("its arrays do not fit together")
        return cls(landmarks, weights, intercepts, float(state["gamma"]))


class Regression:
    """Exact if every row is `chosen` as a landmark, and otherwise Nystroem's approximation.

    `gamma` is relative to the vectors' variance, which differs greatly between encoders.
    """

    def __init__(
        self, vectors: Vectors, goals: Floats, chosen: Rows, gamma: float, ridge: float
    ) -> None:
        self._vectors, self._goals, self._chosen = vectors, goals, chosen
        self._landmarks = vectors[chosen]
        self._gamma = gamma / max(float(self._landmarks.var(axis=0, dtype=float).sum()), 1e-3)
        self._matrix = _kernel(self._landmarks, self._landmarks, self._gamma).T  # Fortran's order
        self._exact = len(chosen) == len(vectors)
        if self._exact:
            self._matrix[np.diag_indices(len(chosen))] += ridge
        else:
            self._matrix[np.diag_indices(len(chosen))] += _JITTER
            self._matrix *= ridge
            self._sums = self._accumulate(self._matrix, np.arange(len(vectors)), sign=1)

    def solve(self, without: Rows = _NO_ROWS) -> KernelRidge:
        """Leaving rows out costs far less than starting again, as their terms are subtracted."""
        intercepts = np.delete(self._goals, without, axis=0).mean(axis=0)
        if self._exact:
            kept = np.flatnonzero(~np.isin(self._chosen, without))
            landmarks, matrix = self._landmarks[kept], self._matrix.T[np.ix_(kept, kept)].T
            right = self._goals[self._chosen[kept]] - intercepts
        else:
            landmarks, matrix = self._landmarks, self._matrix.copy(order="F")
            sums = self._sums + self._accumulate(matrix, without, sign=-1)
            right = sums[:, :-1] - sums[:, -1:] * intercepts
        weights = linalg.cho_solve(linalg.cho_factor(matrix, overwrite_a=True), right)
        return KernelRidge(landmarks, weights, intercepts, self._gamma)

    def _accumulate(self, matrix: Floats, rows: Rows, sign: int) -> Floats:
        """With K the rows' kernel: add K'K to the upper half of `matrix`, and give K'[goals, 1]."""
        sums = np.zeros((len(matrix), self._goals.shape[1] + 1))
        for some in (rows[block] for block in _blocks(len(rows))):
            kernel = _kernel(self._vectors[some], self._landmarks, self._gamma)
            linalg.blas.dsyrk(sign, kernel.T, beta=1, c=matrix, overwrite_c=True)
            sums += sign * (kernel.T @ np.column_stack([self._goals[some], np.ones(len(some))]))
        return sums


def _kernel(vectors: Vectors, landmarks: Vectors, gamma: float) -> Floats:
    """In double precision: the weights are large and cancel, which would magnify rounding."""
    rows, columns = vectors.astype(float), landmarks.astype(float)
    exponents: Floats = (2 * gamma * rows) @ columns.T
    exponents -= gamma * np.vecdot(rows, rows)[:, None]
    exponents -= gamma * np.vecdot(columns, columns)
    return np.exp(exponents, out=exponents)


def _blocks(count: int) -> Iterator[slice]:
    return (slice(start, start + _BLOCK) for start in range(0, count, _BLOCK))
