"""Training documents, indexed once for all folds."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from compsent.arrays import Floats, Rows
from compsent.backends.counts.index import Index
from compsent.backends.counts.indexing import stack
from compsent.backends.counts.keys import find
from compsent.backends.linear.mix.features import Batch, Usages, in_batches, keys_of, pieces_of

SHORT = 32  # distinct words; a text with fewer is short
_LEAST_FREQUENCY = 2  # of a phrase; one long document's own would only help to memorise it


@dataclass(frozen=True)
class Documents:
    """Everything that training reads. None of it depends on labels."""

    words: Index  # documents x words
    phrases: Index  # documents x the phrases that two of them hold, or a short one
    pieces: Index  # words x pieces
    order: int
    longest_phrase: int
    rare_phrases: bool = True  # if not, even a short document must share a phrase

    @classmethod
    def of(cls, texts: Sequence[str], order: int, longest_phrase: int) -> Self:
        """Index these texts."""
        words, phrases, frequencies = [], [], []
        spellings: set[str] = set()
        for batch in in_batches(texts):
            reading = Batch.of(batch, longest_phrase)
            words.append(Usages.of(reading.words, len(batch)).index())
            phrases.append(Usages.of(reading.phrases, len(batch)).index())
            frequencies.append(_phrase_frequencies(words[-1], phrases[-1]))
            spellings.update(reading.spell(words[-1].keys))
        vocabulary = Batch.of([" ".join(sorted(spellings))], 1)
        by_key = vocabulary.source.spell(np.unique(keys_of(vocabulary.words), return_index=True)[1])
        pieces = [pieces_of(batch, order).index() for batch in [*in_batches(by_key), []]]
        wanted = stack(phrases, _LEAST_FREQUENCY, np.concatenate(frequencies))
        return cls(stack(words), wanted, stack(pieces), order, longest_phrase)

    def __len__(self) -> int:
        return len(self.words)

    @property
    def indexes(self) -> tuple[Index, Index, Index]:
        return self.words, self.phrases, self.pieces

    @property
    def entries(self) -> Rows:
        """How many distinct words and phrases each document holds."""
        return np.diff(self.words.offsets + self.phrases.offsets)

    def are_short(self, rows: Rows | slice = slice(None)) -> bool:
        """Whether the median of these documents is."""
        return bool(np.median(np.diff(self.words.offsets)[rows]) < SHORT)

    def subset(self, rows: Rows, *, rare_phrases: bool = True) -> Self:
        """Exactly what indexing only these documents would give, less rare phrases if unwanted."""
        rare_phrases &= self.rare_phrases
        words = _held_by(1, self.words.take(rows))
        phrases = self.phrases.take(rows)
        frequencies = _phrase_frequencies(words, phrases, rare_phrases)
        pieces = _held_by(1, self.pieces.take(find(self.words.keys, words.keys)))
        phrases = phrases.keeping(frequencies >= _LEAST_FREQUENCY)
        return replace(self, words=words, phrases=phrases, pieces=pieces, rare_phrases=rare_phrases)

    def seen_by(self, rows: Rows, training: "Documents") -> Self:
        """These documents with all their words, but only the phrases and pieces of `training`."""
        words = _held_by(1, self.words.take(rows))
        phrases = self.phrases.take(rows).within(training.phrases.keys)
        pieces = self.pieces.take(find(self.words.keys, words.keys)).within(training.pieces.keys)
        return replace(self, words=words, phrases=phrases, pieces=pieces)


def _phrase_frequencies(words: Index, phrases: Index, rare_phrases: bool = True) -> Floats:
    """How many documents hold each phrase. For `rare_phrases`, a short one counts as enough."""
    is_enough = (np.diff(words.offsets) < SHORT) & rare_phrases
    if not is_enough.any():
        return phrases.document_frequencies()
    return phrases.per_context(phrases.spread(np.where(is_enough, float(_LEAST_FREQUENCY), 1.0)))


def _held_by(documents: int, index: Index) -> Index:
    wanted = index.document_frequencies() >= documents
    return index if wanted.all() else index.keeping(wanted)
