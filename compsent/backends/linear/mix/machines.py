"""A support vector machine for each class, against the rest."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from compsent.arrays import Floats, Mask
from compsent.backends.counts.keys import find
from compsent.backends.linear.mix.documents import Documents
from compsent.backends.linear.mix.emphasis import Emphasis
from compsent.backends.linear.mix.features import Singles, worth
from compsent.backends.linear.mix.settings import Settings
from compsent.backends.linear.mix.solver import solve
from compsent.backends.linear.mix.variances import Holders, count_holders
from compsent.examples import Examples

Tables = list[Singles]  # contexts x columns: of words (with their pieces'), phrases and pieces

_PADDING = 0.25  # of the median training document's squared size
_COLUMNS_AT_ONCE, _CELLS_AT_ONCE = 32, 2**24
_MEMBER_COST_POWER = 0.3


@dataclass(frozen=True)
class Labels:
    """What the machines are to learn from some documents."""

    members: Mask  # documents x columns
    several: bool  # whether a document may be in any number of columns
    intercepts: Floats
    document_costs: Floats
    member_costs: Floats  # for each column, of its members beside the other documents
    holders: list[Holders]

    @classmethod
    def of(cls, documents: Documents, examples: Examples) -> Self:
        """Intercepts are not learnt: they follow the mean of a column's signs."""
        members = members_of(examples)
        holders, ones = count_holders(documents, members), np.ones(members.shape[1])
        if examples.memberships is not None:
            shares = members.mean(axis=0)
            costs = ((1 + len(members)) / (1 + members.sum(axis=0))) ** _MEMBER_COST_POWER
            return cls(members, True, 2 * shares - 1, np.ones(len(members)), costs, holders)
        # Shrinking the weights favours large classes. Full balancing would overdo the cure.
        costs = 1 / np.sqrt(examples.class_sizes[examples.targets])
        # Only the best class matters, so another may score up to a third of what the right one
        # must. Its weights then go on its own documents, and not on pushing the rest away.
        intercepts = 2 * (2 / len(examples.classes) - 1) * ones
        return cls(members, False, intercepts, costs / costs.mean(), ones, holders)

    @property
    def score_intercepts(self) -> Floats:
        """An intercept that all classes share says nothing, so scores go without."""
        return self.intercepts if self.several else np.zeros_like(self.intercepts)


def members_of(examples: Examples) -> Mask:
    """Documents x columns. One label of two needs one column, which speaks for the second."""
    if examples.memberships is not None:
        return examples.memberships
    first = 1 if len(examples.classes) == 2 else 0
    return np.asarray(examples.targets[:, None] == np.arange(first, len(examples.classes)))


class Matrices:
    """Documents as scoring reads them. Documents x pieces is `words @ pieces`, never formed."""

    def __init__(self, documents: Documents, emphasis: Emphasis, padding: float | None = None):
        worths = worth(*emphasis)
        words, phrases = (worths.take(index.counts) for index in documents.indexes[:2])
        squared_sizes = documents.words.per_document(words * words)
        self.padding = padding or _PADDING * max(float(np.median(squared_sizes)), 1)
        scales = (1 / np.sqrt(squared_sizes + self.padding)).astype(np.float32)
        words *= documents.words.spread(scales)
        phrases *= documents.phrases.spread(scales)
        self.documents, self.emphasis = documents, emphasis
        self.words, self.phrases = documents.words.matrix(words), documents.phrases.matrix(phrases)
        self.pieces = documents.pieces.presence()

    def squared_lengths(self, words: Singles, phrases: Singles, pieces: Singles) -> Singles:
        """Under these variances, and as if no two of a document's words shared a piece."""
        of_words = _squared(self.words) @ (words + self.pieces @ pieces)
        return np.asarray(of_words + _squared(self.phrases) @ phrases)

    def margins(self, training: Documents, tables: Tables) -> Singles:
        """Of documents that are `seen_by` the training ones, without the intercepts."""
        known = find(training.words.keys, self.documents.words.keys)
        words = self.pieces @ tables[2]
        words[known >= 0] = tables[0][known[known >= 0]]
        return np.asarray(self.words @ words + self.phrases @ tables[1])


def _squared(matrix: "csr_array[np.float32]") -> "csr_array[np.float32]":
    return csr_array((matrix.data * matrix.data, matrix.indices, matrix.indptr), matrix.shape)


class Machines:
    """The machines of one fit. `solution` holds their weights, as amounts of each document."""

    def __init__(self, matrices: Matrices, labels: Labels, settings: Settings) -> None:
        self._matrices, self._labels, self._settings = matrices, labels, settings
        self._factors = 1, settings.phrase_weight**2, settings.piece_weight**2
        self._transposed = matrices.words.T, matrices.phrases.T, matrices.pieces.T
        kinds = zip(labels.holders, self._factors, strict=True)
        typical = (holders.typical_variances(settings.ratio) * factor for holders, factor in kinds)
        lengths = np.sqrt(matrices.squared_lengths(*typical))
        self._unit = np.float32(1 / (np.median(lengths) or lengths.max() or 1))
        # Every document gets length 1, unless its margins are to meet intercepts when it is scored.
        own = np.divide(1, lengths, out=np.zeros_like(lengths), where=lengths > 0)
        self._scales = self._unit if labels.several else own[:, None]
        self.solution = np.zeros(labels.members.shape, dtype=np.float32)

    def fit(self, tolerance: float, start: Singles | None = None) -> Iterator[tuple[slice, Tables]]:
        """The weights of a few columns at a time. `start` is the solution of a similar fit."""
        count = self._labels.members.shape[1]
        contexts = sum(len(index.keys) for index in self._matrices.documents.indexes)
        most = np.clip(_CELLS_AT_ONCE // (contexts + len(self.solution)), 4, _COLUMNS_AT_ONCE)
        step = -(-count // -(-count // int(most)))  # groups of about equal size
        for first in range(0, count, step):
            columns = slice(first, first + step)
            yield columns, self._fit(columns, tolerance, start)

    def _fit(self, columns: slice, tolerance: float, start: Singles | None) -> Tables:
        labels, matrices = self._labels, self._matrices
        variances = [
            holders.variances(columns, self._settings.ratio) * factor
            for holders, factor in zip(labels.holders, self._factors, strict=True)
        ]

        def weights(amounts: Singles) -> Tables:
            words, phrases = (matrix @ amounts for matrix in self._transposed[:2])
            tables = [words, phrases, self._transposed[2] @ words]
            for table, own in zip(tables, variances, strict=True):
                table *= own
            words += matrices.pieces @ tables[2]
            return tables

        def kernel(solution: Singles) -> Singles:
            words, phrases, _ = weights(solution * self._scales)
            margins: Singles = matrices.words @ words
            margins += matrices.phrases @ phrases
            margins *= self._scales
            return margins

        members = np.ascontiguousarray(labels.members[:, columns])
        targets = 2 * members.astype(np.float32) - (1 + labels.intercepts[columns]).astype("f4")
        costs = np.where(members, labels.member_costs[columns].astype("f4"), np.float32(-1))
        costs *= (self._settings.c * labels.document_costs[:, None]).astype(np.float32)
        known = None if start is None else np.ascontiguousarray(start[:, columns])
        self.solution[:, columns] = solution = solve(kernel, targets, costs, tolerance, known)
        return weights(solution * (self._scales * self._unit))
