"""Machines for many classes, each fitted on its own documents and their close rivals.

Few documents then lie near enough to a class to shape its weights. A product with those alone, laid
out as one block-diagonal matrix, costs a small part of one with all documents for every class.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from compsent.arrays import Mask, Rows
from compsent.backends.linear.mix.features import Singles
from compsent.backends.linear.mix.labels import Labels
from compsent.backends.linear.mix.machines import Factors, Machines
from compsent.backends.linear.mix.matrices import Matrices, Sparse, Tables
from compsent.backends.linear.mix.settings import Settings
from compsent.backends.linear.mix.solver import solve

_MANY_CLASSES = 40
_GROWTH = 3  # in one round, a class takes on at most this many rivals for each document it has
_SLACK = 0.1  # how far past its target a document may be and still be left out
_SETTLED = 0.1  # of the working set: fewer new rivals than this are not worth another round
_ROUNDS = 6
# Of the tolerance: with so few documents in play, the solver's bound is further from the truth.
_LOOSER = 2


def machines_for(matrices: Matrices, labels: Labels, settings: Settings) -> Machines:
    """Whichever kind is quicker. With several labels, most documents count for every one."""
    many = labels.members.shape[1] >= _MANY_CLASSES and not labels.stand_alone
    return (WorkingSetMachines if many else Machines)(matrices, labels, settings)


class WorkingSetMachines(Machines):
    """Fits the members, looks for documents that score too well, and fits again with those."""

    def fit_columns(self, columns: slice, tolerance: float) -> Tables:
        matrices, members = self.matrices, np.ascontiguousarray(self.labels.members[:, columns])
        solution, wanted = np.zeros(members.shape, dtype=np.float32), members
        limits = (-1 - self.labels.intercepts[columns]).astype(np.float32)
        for _ in range(_ROUNDS):
            solution, tables = self._fit_pairs(columns, wanted, solution, tolerance * _LOOSER)
            # A rough look will do, in which words outside the working set count for nothing.
            margins = matrices.words @ tables[0]
            margins += matrices.phrases @ tables[1]
            margins *= self.scales / self.unit
            rivals = (margins > limits + _SLACK) & ~wanted
            if np.count_nonzero(rivals) <= _SETTLED * np.count_nonzero(wanted):
                break
            wanted = members | (wanted & (margins > limits)) | _closest(rivals, margins, wanted)
        tables[0] = np.where(tables[0], tables[0], matrices.pieces @ tables[2])
        return tables

    def _fit_pairs(
        self, columns: slice, wanted: Mask, start: Singles, tolerance: float
    ) -> tuple[Singles, Tables]:
        """The solution and the weights, from the `wanted` pairs of a document and a column."""
        matrices, count = self.matrices, wanted.shape[1]
        classes, rows = np.divmod(np.flatnonzero(wanted.T), len(wanted))
        words = Diagonal.of(matrices.words, rows, classes, count)
        phrases = Diagonal.of(matrices.phrases, rows, classes, count)
        kinds = words, phrases, Diagonal.of(matrices.pieces, *words.cells, count)
        variances = [
            own.variances_at(columns, self.settings.ratio, kind.cells)[:, None] * factor
            for own, kind, factor in zip(self.labels.frequencies, kinds, self.factors, strict=True)
        ]
        factors = Factors(
            words.matrix, phrases.matrix, kinds[2].matrix, variances, self.scales[rows]
        )
        pairs = rows[:, None], classes[:, None]
        targets, costs = self.labels.goals(pairs[0], pairs[1] + columns.start, self.settings.c)
        solution = np.zeros_like(start)
        solution[pairs] = found = solve(factors.kernel, targets, costs, tolerance, start[pairs])
        return solution, list(map(Diagonal.table, kinds, factors.weights(found * self.unit)))


def _closest(rivals: Mask, margins: Singles, wanted: Mask) -> Mask:
    """As many of each class's rivals as it may take on."""
    limits = _GROWTH * np.count_nonzero(wanted, axis=0)
    for column in np.flatnonzero(np.count_nonzero(rivals, axis=0) > limits).tolist():
        own = rivals[:, column].nonzero()[0]
        rivals[own[margins[own, column].argsort()[: len(own) - limits[column]]], column] = False
    return rivals


@dataclass(frozen=True)
class Diagonal:
    """Some rows of a matrix for each class, with no column that two classes share."""

    matrix: Sparse
    cells: tuple[Rows, Rows]  # each column's context and class
    shape: tuple[int, int]  # of a table of all contexts and classes

    @classmethod
    def of(cls, whole: Sparse, rows: Rows, classes: Rows, count: int) -> Self:
        """These rows, each for one of `count` classes."""
        picked, width = whole[rows], whole.shape[1]
        places = (classes * width).repeat(np.diff(picked.indptr))
        places += picked.indices
        used = np.zeros(count * width, dtype=bool)
        used[places] = True
        columns = used.nonzero()[0]
        numbers = np.empty(len(used), dtype=picked.indices.dtype)
        numbers[columns] = np.arange(len(columns), dtype=numbers.dtype)
        parts = picked.data, numbers.take(places), picked.indptr
        owners = columns // max(1, width)
        cells = columns - owners * width, owners
        return cls(csr_array(parts, (len(rows), len(columns))), cells, (width, count))

    def table(self, by_column: Singles) -> Singles:
        """Contexts x classes."""
        table = np.zeros(self.shape, dtype=np.float32)
        table[self.cells] = by_column[:, 0]
        return table
