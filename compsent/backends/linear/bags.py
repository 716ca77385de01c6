"""Bags of words: an index of terms, and the length of each document."""

import math
from dataclasses import dataclass

import numpy as np

from compsent.arrays import Floats, Rows
from compsent.backends.counts.index import Index
from compsent.backends.counts.keys import Keys


@dataclass(frozen=True)
class Bag:
    """How often each term occurs in each document."""

    index: Index
    lengths: Rows  # each document's number of terms, with those that the index lacks

    def idf(self) -> Floats:
        """Each term's inverse document frequency in INQUERY's form, from 0 to about 1.

        A term that no document holds counts as held by one.
        """
        documents = max(1, len(self.index))
        rarity: Floats = np.log((documents + 0.5) / self.index.document_frequencies().clip(min=1))
        return rarity / math.log(documents + 1)

    def sum_by_term(self, by_document: Floats | Rows) -> Floats:
        """For each term, the sum of the values of the documents that hold it."""
        return self.index.per_context(self.index.spread(by_document))

    def unit_length(self, values: Floats) -> Floats:
        """`values`, one for each entry, scaled to a Euclidean length of 1 in each document."""
        return np.asarray(values / self.index.spread(np.sqrt(self.index.per_document(values**2))))

    def take(self, rows: Rows) -> "Bag":
        """These documents, in this order."""
        return Bag(self.index.take(rows), self.lengths[rows])

    def frequent(self, least: int) -> "Bag":
        """Only the terms that occur at least this many times."""
        return Bag(self.index.keeping(self.index.frequencies() >= least), self.lengths)

    def within(self, vocabulary: Keys) -> "Bag":
        """Only the terms of `vocabulary`, numbered as they are there."""
        return Bag(self.index.within(vocabulary), self.lengths)
