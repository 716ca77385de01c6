"""Training documents, indexed once for all folds."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from compsent.arrays import Rows
from compsent.backends.counts.index import Index
from compsent.backends.counts.indexing import stack
from compsent.backends.counts.keys import find
from compsent.backends.linear.mix.features import Batch, Usages, in_batches, keys_of, pieces_of

_PHRASE_HOLDERS = 2  # a phrase that is one document's own would only help to memorise it


@dataclass(frozen=True)
class Documents:
    """Everything that training reads. None of it depends on labels."""

    words: Index  # documents x words
    phrases: Index  # documents x the phrases that two or more of them hold
    pieces: Index  # words x pieces
    order: int
    longest_phrase: int

    @classmethod
    def of(cls, texts: Sequence[str], order: int, longest_phrase: int) -> Self:
        """Index these texts."""
        words, phrases = [], []
        spellings: set[str] = set()
        for batch in in_batches(texts):
            reading = Batch.of(batch, longest_phrase)
            words.append(Usages.of(reading.words, len(batch)).index())
            phrases.append(Usages.of(reading.phrases, len(batch)).index())
            spellings.update(reading.spell(words[-1].keys))
        vocabulary = Batch.of([" ".join(sorted(spellings))], 1)
        by_key = vocabulary.source.spell(np.unique(keys_of(vocabulary.words), return_index=True)[1])
        pieces = [pieces_of(batch, order).index() for batch in [*in_batches(by_key), []]]
        return cls(
            stack(words), stack(phrases, _PHRASE_HOLDERS), stack(pieces), order, longest_phrase
        )

    def __len__(self) -> int:
        return len(self.words)

    @property
    def indexes(self) -> tuple[Index, Index, Index]:
        return self.words, self.phrases, self.pieces

    @property
    def entries(self) -> Rows:
        """How many distinct words and phrases each document holds."""
        return np.diff(self.words.offsets + self.phrases.offsets)

    def subset(self, rows: Rows) -> Self:
        """Exactly what indexing only these documents would give."""
        if np.array_equal(rows, np.arange(len(self))):
            return self
        words = _held_by(1, self.words.take(rows))
        phrases = _held_by(_PHRASE_HOLDERS, self.phrases.take(rows))
        pieces = _held_by(1, self.pieces.take(find(self.words.keys, words.keys)))
        return type(self)(words, phrases, pieces, self.order, self.longest_phrase)

    def seen_by(self, rows: Rows, training: "Documents") -> Self:
        """These documents with all their words, but only the phrases and pieces of `training`."""
        words = _held_by(1, self.words.take(rows))
        phrases = self.phrases.take(rows).within(training.phrases.keys)
        pieces = self.pieces.take(find(self.words.keys, words.keys)).within(training.pieces.keys)
        return type(self)(words, phrases, pieces, self.order, self.longest_phrase)


def _held_by(documents: int, index: Index) -> Index:
    return index.keeping(index.document_frequencies() >= documents)
