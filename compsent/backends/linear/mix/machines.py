"""A support vector machine for each class, against the rest."""

from collections.abc import Iterator

import numpy as np

from compsent.backends.linear.mix.features import Singles
from compsent.backends.linear.mix.labels import Labels
from compsent.backends.linear.mix.matrices import Matrices, Sparse, Tables
from compsent.backends.linear.mix.settings import Settings
from compsent.backends.linear.mix.solver import solve

_COLUMNS_AT_ONCE, _CELLS_AT_ONCE = 32, 2**24


class Machines:
    """The machines of one fit."""

    def __init__(self, matrices: Matrices, labels: Labels, settings: Settings) -> None:
        self.matrices, self.labels, self.settings = matrices, labels, settings
        self.factors = 1, settings.phrase_weight**2, settings.piece_weight**2
        kinds = zip(labels.frequencies, self.factors, strict=True)
        typical = (own.typical_variances(settings.ratio) * factor for own, factor in kinds)
        lengths = np.sqrt(matrices.squared_lengths(*typical))[:, None]
        self.unit = 1 / float(np.median(lengths) or lengths.max() or 1)
        # Every document gets length 1, unless its margins are to meet intercepts when it is scored.
        self.scales = np.full_like(lengths, self.unit)
        if not labels.stand_alone:
            np.divide(1, lengths, out=self.scales, where=lengths > 0)

    def fit(self, tolerance: float) -> Iterator[tuple[slice, Tables]]:
        """The weights of a few columns at a time."""
        documents, count = self.labels.members.shape
        contexts = sum(len(index.keys) for index in self.matrices.documents.indexes)
        most = int(np.clip(_CELLS_AT_ONCE // (contexts + documents), 4, _COLUMNS_AT_ONCE))
        step = -(-count // -(-count // most))  # groups of about equal size
        for first in range(0, count, step):
            columns = slice(first, min(first + step, count))
            yield columns, self.fit_columns(columns, tolerance)

    def fit_columns(self, columns: slice, tolerance: float) -> Tables:
        """Every document, for all of these columns in each product."""
        matrices = self.matrices
        variances = [
            frequencies.variances(columns, self.settings.ratio) * factor
            for frequencies, factor in zip(self.labels.frequencies, self.factors, strict=True)
        ]
        factors = Factors(matrices.words, matrices.phrases, matrices.pieces, variances, self.scales)
        rows, numbers = np.ogrid[: len(self.scales), columns]
        targets, costs = self.labels.goals(rows, numbers, self.settings.c)
        return factors.weights(solve(factors.kernel, targets, costs, tolerance) * self.unit)


class Factors:
    """A training matrix that is never formed, but multiplied by in its factors."""

    def __init__(
        self, words: Sparse, phrases: Sparse, pieces: Sparse, variances: Tables, scales: Singles
    ) -> None:
        self._words, self._phrases, self._pieces = words, phrases, pieces
        self._transposed = words.T, phrases.T, pieces.T
        self._variances, self._scales = variances, scales

    def weights(self, solution: Singles) -> Tables:
        """From the amounts of each document."""
        amounts = solution * self._scales
        words, phrases = (matrix @ amounts for matrix in self._transposed[:2])
        tables = [words, phrases, self._transposed[2] @ words]
        for table, own in zip(tables, self._variances, strict=True):
            table *= own
        words += self._pieces @ tables[2]
        return tables

    def kernel(self, solution: Singles) -> Singles:
        """The documents' margins under those weights."""
        words, phrases, _ = self.weights(solution)
        margins: Singles = self._words @ words
        margins += self._phrases @ phrases
        margins *= self._scales
        return margins
