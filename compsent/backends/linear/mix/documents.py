"""Training documents, indexed once for all folds."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from compsent.arrays import Rows
from compsent.backends.counts.index import Index
from compsent.backends.counts.indexing import stack
from compsent.backends.counts.keys import find
from compsent.backends.linear.mix.features import Batch, in_batches, index_pieces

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
            words.append(reading.words.index(len(batch)))
            phrases.append(reading.phrases.index(len(batch)))
            spellings.update(reading.source.spell(reading.examples()))
        vocabulary = Batch.of([" ".join(sorted(spellings))], 1)
        pieces = index_pieces(vocabulary.source.spell(vocabulary.examples()), order)
        return cls(stack(words), stack(phrases, _PHRASE_HOLDERS), pieces, order, longest_phrase)

    def subset(self, rows: Rows) -> Self:
        """Exactly what indexing only these documents would give."""
        words = _held_by(1, self.words.take(rows))
        phrases = _held_by(_PHRASE_HOLDERS, self.phrases.take(rows))
        pieces = _held_by(1, self.pieces.take(find(self.words.keys, words.keys)))
        return type(self)(words, phrases, pieces, self.order, self.longest_phrase)


def _held_by(documents: int, index: Index) -> Index:
    return index.keeping(index.document_frequencies() >= documents)
