"""Indexed training documents as SciPy's sparse matrices."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from compsent.arrays import Rows
from compsent.backends.contexts.index import Index, find, tally
from compsent.backends.contexts.keys import Keys, offsets_of
from compsent.backends.contexts.mix.features import Reading, Singles, in_batches, index_pieces

_PHRASE_HOLDERS = 2  # a phrase that is one document's own would only help to memorise it


@dataclass(frozen=True)
class Matrix:
    """Rows x contexts, and the contexts' keys."""

    keys: Keys
    entries: csr_array

    @classmethod
    def of(cls, index: Index) -> Self:
        """A view of an index."""
        # With offsets of another type, SciPy would widen the contexts to match.
        offsets = index.offsets.astype(np.int32 if index.offsets[-1] < 2**31 else np.int64)
        shape = len(offsets) - 1, len(index.keys)
        return cls(index.keys, csr_array((index.counts, index.contexts, offsets), shape=shape))

    @classmethod
    def stacked(cls, parts: Sequence[Index], least: int) -> Self:
        """All the parts' rows, over the contexts that `least` or more rows hold."""
        # Tallying the vocabularies numbers them all at once, with no search in a huge array.
        owners = np.arange(len(parts), dtype=np.int32).repeat([len(part.keys) for part in parts])
        merged = tally(np.concatenate([part.keys for part in parts]), owners, len(parts))
        holders = np.concatenate([np.bincount(part.contexts) for part in parts], dtype=float)
        kept = np.bincount(merged.contexts, holders) >= least
        numbers = np.where(kept, kept.cumsum(dtype=np.int32) - 1, -1)[merged.contexts]
        lengths, contexts, usages = [], [], []
        for part, start in zip(parts, merged.offsets, strict=False):
            renumbered = numbers[start:].take(part.contexts)
            known = np.flatnonzero(renumbered >= 0)
            lengths.append(np.diff(known.searchsorted(part.offsets)))
            contexts.append(renumbered[known])
            usages.append(part.counts[known])
        offsets = offsets_of(np.concatenate(lengths))
        return cls.of(Index(merged.keys[kept], offsets, *map(np.concatenate, (contexts, usages))))

    def rows(self, rows: Rows) -> Self:
        """These rows, in this order."""
        return type(self)(self.keys, self.entries[rows])

    def held_by(self, rows: int) -> Self:
        """Only the contexts that at least so many rows hold."""
        kept = np.flatnonzero(self.holders() >= rows)
        return type(self)(self.keys[kept], self.entries[:, kept])

    def holders(self) -> Singles:
        """How many rows hold each context."""
        return np.asarray(self.present().T @ np.ones(self.entries.shape[0], dtype=np.float32))

    def present(self) -> csr_array:
        """The matrix with every entry 1."""
        return self._filled(np.ones(self.entries.nnz, dtype=np.float32))

    def valued(self, by_usage: Singles) -> csr_array:
        """The matrix with each entry replaced by its value in a table."""
        return self._filled(by_usage[self.entries.data])

    def _filled(self, values: NDArray[Any]) -> csr_array:
        entries = self.entries
        return csr_array((values, entries.indices, entries.indptr), shape=entries.shape)


@dataclass(frozen=True)
class Documents:
    """Everything that training reads. None of it depends on labels."""

    words: Matrix  # documents x words
    phrases: Matrix  # documents x the phrases that two or more of them hold
    pieces: Matrix  # words x pieces
    order: int
    longest_phrase: int

    @classmethod
    def of(cls, texts: Sequence[str], order: int, longest_phrase: int) -> Self:
        """Index these texts."""
        words, phrases = [], []
        spellings: set[str] = set()
        for batch in in_batches(texts):
            reading = Reading.of(batch, longest_phrase)
            words.append(reading.words.index(len(batch)))
            phrases.append(reading.phrases.index(len(batch)))
            spellings.update(reading.source.spell(reading.examples()))
        vocabulary = Reading.of([" ".join(sorted(spellings))], 1)
        pieces = index_pieces(vocabulary.source.spell(vocabulary.examples()), order)
        return cls(
            Matrix.stacked(words, 1),
            Matrix.stacked(phrases, _PHRASE_HOLDERS),
            Matrix.of(pieces),
            order,
            longest_phrase,
        )

    def subset(self, rows: Rows) -> Self:
        """Exactly what indexing only these documents would give."""
        words = self.words.rows(rows).held_by(1)
        phrases = self.phrases.rows(rows).held_by(_PHRASE_HOLDERS)
        pieces = self.pieces.rows(find(self.words.keys, words.keys)).held_by(1)
        return type(self)(words, phrases, pieces, self.order, self.longest_phrase)
