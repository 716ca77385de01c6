"""Bags of words: how often each term occurs in each document. Scoring needs NumPy alone."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from compsent.arrays import Floats, Rows
from compsent.backends.words.tokens import Tokens, fold, number, tokenise
from compsent.backends.words.vocabulary import NO_PREFIX, Keys, Mask, Vocabulary, term_keys

if TYPE_CHECKING:
    from scipy.sparse import csr_array


@dataclass(frozen=True)
class Bag:
    """One entry for each term of each document, sorted by document and then by term."""

    vocabulary: Vocabulary
    rows: Rows
    columns: Rows
    counts: Rows
    lengths: Rows  # each document's number of terms, with those that `vocabulary` lacks

    def __len__(self) -> int:
        return len(self.lengths)

    def per_term(self, values: Floats | Rows | None = None) -> Floats:
        """Each term's sum of `values`, which has one per entry, or else its number of documents."""
        return np.bincount(self.columns, values, len(self.vocabulary)).astype(float)

    def frequencies(self) -> Floats:
        """How often each term occurs."""
        return self.per_term(self.counts)

    def idf(self) -> Floats:
        """Each term's inverse document frequency in INQUERY's form, from 0 to about 1.

        A term that no document holds counts as held by one.
        """
        documents = max(1, len(self))
        rarity: Floats = np.log((documents + 0.5) / self.per_term().clip(min=1))
        return rarity / math.log(documents + 1)

    def per_document(self, values: Floats) -> Floats:
        """Each document's sum of `values`, which has one per entry."""
        return np.bincount(self.rows, values, len(self)).astype(float)

    def unit_length(self, values: Floats) -> Floats:
        """`values`, which are positive, scaled to a Euclidean length of 1 in each document."""
        return values / np.sqrt(self.per_document(values * values))[self.rows]

    def take(self, rows: Rows) -> "Bag":
        """These documents, in this order."""
        starts = self._starts()
        sizes = starts[rows + 1] - starts[rows]
        entries = np.arange(sizes.sum()) + np.repeat(starts[rows + 1] - sizes.cumsum(), sizes)
        owners = np.repeat(np.arange(len(rows)), sizes)
        columns, counts = self.columns[entries], self.counts[entries]
        return Bag(self.vocabulary, owners, columns, counts, self.lengths[rows])

    def frequent(self, least: int) -> "Bag":
        """Only the terms that occur at least this many times."""
        chosen: Mask = self.frequencies() >= least
        return self._moved(
            self.vocabulary.select(chosen), np.where(chosen, chosen.cumsum() - 1, -1)
        )

    def within(self, vocabulary: Vocabulary) -> "Bag":
        """Only the terms of `vocabulary`, numbered as they are there."""
        return self._moved(vocabulary, vocabulary.find(self.vocabulary))

    def matrix(self, values: Floats) -> "csr_array[np.float64]":
        """Documents x terms, with the 32-bit indices and at least one column as LIBLINEAR needs."""
        from scipy.sparse import csr_array

        parts = values, self.columns.astype(np.int32), self._starts().astype(np.int32)
        return csr_array(parts, shape=(len(self), max(1, len(self.vocabulary))))

    def _starts(self) -> Rows:
        return np.searchsorted(self.rows, np.arange(len(self) + 1))

    def _moved(self, vocabulary: Vocabulary, places: Rows) -> "Bag":
        columns = places[self.columns]
        kept = columns >= 0
        return Bag(vocabulary, self.rows[kept], columns[kept], self.counts[kept], self.lengths)


@dataclass(frozen=True)
class Terms:
    """Every occurrence of a term in some texts."""

    words: list[str]  # sorted
    keys: Keys
    first: Rows  # the token that each occurrence starts at
    last: Rows  # and the one that it ends at

    def tally(self, tokens: Tokens) -> tuple[Bag, Rows]:
        """The bag of words, and each occurrence's column in it."""
        keys, columns = np.unique(self.keys, return_inverse=True)
        owners = tokens.owners[self.last]
        cells, counts = np.unique(owners << 32 | columns, return_counts=True)
        lengths = np.bincount(owners, minlength=tokens.documents)
        vocabulary = Vocabulary(self.words, keys)
        return Bag(vocabulary, cells >> 32, cells & 0xFFFFFFFF, counts, lengths), columns


class Analyser(ABC):
    """A way of finding terms among tokens. Equal analysers find the same terms."""

    @abstractmethod
    def terms(self, tokens: Tokens) -> Terms:
        """The terms that these tokens make."""

    def bag(self, texts: Sequence[str]) -> Bag:
        """The texts as a bag of terms."""
        return self.bag_of(tokenise(texts))

    def bag_of(self, tokens: Tokens) -> Bag:
        """The tokens as a bag of terms."""
        return self.terms(tokens).tally(tokens)[0]


@dataclass(frozen=True)
class Ngrams(Analyser):
    """Each token in lower case and, with `pairs`, each two that are neighbours."""

    pairs: bool

    def terms(self, tokens: Tokens) -> Terms:
        words, by_form = number(list(map(fold, tokens.forms)))
        ids, each = by_form[tokens.ids], np.arange(len(tokens.ids))
        singles = term_keys(NO_PREFIX, ids)
        if not self.pairs:
            return Terms(words, singles, each, each)
        left = np.flatnonzero(tokens.owners[:-1] == tokens.owners[1:])
        keys = np.append(singles, term_keys(ids[left], ids[left + 1]))
        return Terms(words, keys, np.append(each, left), np.append(each, left + 1))
