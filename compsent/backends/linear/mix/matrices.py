"""Indexed documents as sparse matrices, with the values that scoring gives their contexts."""

from typing import TypeAlias

import numpy as np
from scipy.sparse import csr_array

from compsent.backends.counts.keys import find
from compsent.backends.linear.mix.documents import Documents
from compsent.backends.linear.mix.emphasis import Emphasis
from compsent.backends.linear.mix.features import Singles, worth

Sparse: TypeAlias = "csr_array[np.float32]"
Tables = list[Singles]  # contexts x columns: of words (with their pieces'), phrases and pieces

_PADDING = 0.25  # of the median training document's squared size


class Matrices:
    """Documents x pieces is `words @ pieces`, never formed."""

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


def _squared(matrix: Sparse) -> Sparse:
    return csr_array((matrix.data * matrix.data, matrix.indices, matrix.indptr), matrix.shape)
