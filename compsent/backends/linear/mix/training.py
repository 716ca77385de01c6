"""Learning the weights of `mix`.

Each context gets a prior variance from how rare and how one-sided it is. A support vector machine
for each class then settles the weights within that freedom.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from compsent.arrays import Floats, Rows
from compsent.backends.counts.index import Index
from compsent.backends.linear.mix.documents import Documents
from compsent.backends.linear.mix.emphasis import EVEN, learn_emphasis
from compsent.backends.linear.mix.features import Singles, worth
from compsent.backends.linear.mix.model import Model, Weights
from compsent.backends.linear.mix.solver import solve

_RATIO_POWER = 0.6
_RATIO_FLOOR = 0.3  # the freedom left to a context that takes no side
_PIECE_SCALE = 0.4  # beside a whole word, which has some twenty pieces
_PADDING = 0.25  # of the median training document
_CLASSES_AT_ONCE = 8


def train(documents: Documents, targets: Rows, *, cost: float, emphasis: bool) -> Model:
    """Fit a model. `targets` number the classes from 0."""
    sizes = np.bincount(targets)
    columns = [1] if len(sizes) == 2 else np.arange(len(sizes))
    members = (targets[:, None] == columns).astype(np.float32)
    positions, repeats = learn_emphasis(documents.words, members) if emphasis else EVEN
    worths = worth(positions, repeats)
    variances = _Variances.of(documents, members)
    pieces = documents.pieces.presence()

    # Every document gets length 1, as if no two of its words shared a piece.
    squares = _valued(documents.words, worths**2)
    lengths = squares @ (variances.words.mean(axis=1) + pieces @ variances.pieces.mean(axis=1))
    lengths += _valued(documents.phrases, worths**2) @ variances.phrases.mean(axis=1)
    scales = np.divide(1, np.sqrt(lengths), out=np.zeros_like(lengths), where=lengths > 0)
    data = _Data(
        _valued(documents.words, worths), _valued(documents.phrases, worths), pieces, scales
    )

    # Shrinking the weights favours large classes. Full balancing would overdo the cure.
    costs = 1 / np.sqrt(sizes[targets, None], dtype=np.float64)
    costs *= cost / costs.mean()
    signs = 2 * members.astype(np.float64) - 1
    groups = np.array_split(np.arange(len(columns)), -(-len(columns) // _CLASSES_AT_ONCE))
    solution = np.hstack([data.fit(variances.of_classes(g), signs[:, g], costs) for g in groups])

    # Scoring divides by a size that needs no variances. Keep typical margins as they were here.
    squared_sizes = squares.sum(axis=1)
    padding = _PADDING * max(float(np.median(squared_sizes)), 1)
    solution *= np.median(scales * np.sqrt(squared_sizes + padding)) or 1
    word_weights, phrase_weights, piece_weights = data.weights(variances, solution)
    return Model(
        Weights(documents.words.keys, word_weights),
        Weights(documents.phrases.keys, phrase_weights),
        Weights(documents.pieces.keys, piece_weights),
        documents.order,
        documents.longest_phrase,
        positions,
        repeats,
        padding,
    )


def _valued(index: Index, by_usage: Singles) -> csr_array:
    return index.matrix(by_usage[index.counts])


@dataclass(frozen=True)
class _Variances:
    """How freely each context's weight may move: contexts x classes."""

    words: Singles
    phrases: Singles
    pieces: Singles

    @classmethod
    def of(cls, documents: Documents, members: Singles) -> Self:
        sides = np.column_stack([members, np.ones(len(members), dtype=np.float32)])
        words = documents.words.presence().T @ sides
        phrases = documents.phrases.presence().T @ sides
        pieces = documents.pieces.presence().T @ words
        return cls(
            _variances(words, len(members)),
            _variances(phrases, len(members)),
            _variances(pieces, len(members)) * _PIECE_SCALE**2,
        )

    def of_classes(self, columns: Rows) -> Self:
        return type(self)(*(table.take(columns, axis=1) for table in vars(self).values()))


def _variances(counts: Singles, documents: int) -> Singles:
    """From the documents that hold each context: in each class and, in the last column, in all."""
    holders = counts[:, -1:]
    inside, outside = counts[:, :-1] + 1, holders - counts[:, :-1] + 1
    balance = (outside.sum(axis=0, dtype=float) + 1) / (inside.sum(axis=0, dtype=float) + 1)
    ratios = np.abs(np.log(inside / outside * balance.astype(np.float32)))
    rarity = 1 + np.log((1 + documents) / (1 + np.minimum(holders, documents)))
    return np.asarray(((ratios**_RATIO_POWER + _RATIO_FLOOR) * rarity) ** 2)


@dataclass(frozen=True)
class _Data:
    """The training matrix, in factors: documents x pieces is `words @ pieces`, never formed."""

    words: csr_array
    phrases: csr_array
    pieces: csr_array
    scales: Singles  # of the documents

    def fit(self, variances: _Variances, signs: Floats, costs: Floats) -> Floats:
        def kernel(solution: Floats) -> Floats:
            words, phrases, _ = self.weights(variances, solution)
            margins = (self.words @ words + self.phrases @ phrases) * self.scales[:, None]
            return np.asarray(margins, dtype=np.float64)

        return solve(kernel, signs, costs)

    def weights(self, variances: _Variances, solution: Floats) -> tuple[Singles, Singles, Singles]:
        """Of words (with their pieces' added in), phrases and pieces."""
        pulls = np.ascontiguousarray(solution * self.scales[:, None], dtype=np.float32)
        words, phrases = self.words.T @ pulls, self.phrases.T @ pulls
        pieces = self.pieces.T @ words
        words *= variances.words
        phrases *= variances.phrases
        pieces *= variances.pieces
        return words + self.pieces @ pieces, phrases, pieces
