"""A trained `mix`: a weight for every context. Scoring needs NumPy alone."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from compsent.arrays import Floats, Rows, State
from compsent.backends.counts.index import Index
from compsent.backends.counts.keys import Keys, find
from compsent.backends.counts.stored import stored_array, stored_keys
from compsent.backends.linear.mix.features import (
    PARTS,
    Batch,
    Occurrences,
    Singles,
    in_batches,
    index_pieces,
    worth,
)

_TABLES = "words", "phrases", "pieces"
_PIECES_IN_A_WORD = 32


@dataclass(frozen=True)
class Weights:
    """Contexts and their weights: a column for each class, or just one if there are two classes."""

    keys: Keys  # ascending
    weights: Singles

    def margins(self, index: Index, worths: Singles) -> Floats:
        """For each document, the sum of its known contexts' weights, each times its worth."""
        known = index.within(self.keys)
        weights = self.weights.take(known.contexts, axis=0)
        return known.per_document(weights * worths.take(known.counts)[:, None])

    def look_up(self, keys: Keys) -> tuple[Singles, Rows]:
        """These keys' weights, and which keys are unknown: their weights are 0."""
        positions = find(self.keys, keys)
        weights = np.zeros((len(keys), self.weights.shape[1]), dtype=np.float32)
        weights[positions >= 0] = self.weights[positions[positions >= 0]]
        return weights, np.flatnonzero(positions < 0)


@dataclass(frozen=True)
class Model:
    """A text's margins are its contexts' weights, added up and divided by its size."""

    words: Weights  # a word's weight includes those of its pieces
    phrases: Weights
    pieces: Weights  # for the words that training did not have
    order: int
    longest_phrase: int
    positions: Singles  # the emphasis on each eighth of a text
    repeats: float  # the emphasis on the log of a context's count
    padding: float  # added to every text's squared size, so that a few words cannot look certain

    def margins(self, texts: Sequence[str]) -> Floats:
        """Documents x columns of weights."""
        found = [np.empty((0, self.words.weights.shape[1]))]
        for batch in in_batches(texts):
            reading = Batch.of(batch, self.longest_phrase)
            words, phrases = reading.words.index(len(batch)), reading.phrases.index(len(batch))
            table, sizes = self._weigh_words(reading, words)
            total = table.margins(words, self._worths) + self.phrases.margins(phrases, self._worths)
            found.append(total / sizes)
        return np.concatenate(found)

    def shares(self, text: str) -> tuple[Rows, Floats]:
        """The spans of the contexts that count in `text`, and each one's share of the margins."""
        reading = Batch.of([text], self.longest_phrase)
        words, size = self._weigh_words(reading, reading.words.index(1))
        source = reading.source

        def share_out(found: Occurrences, table: Weights) -> tuple[Rows, Floats]:
            index = found.index(1)
            contexts = find(index.keys, found.keys)
            each = self._worths[index.counts] / np.bincount(contexts)
            shares = (table.look_up(index.keys)[0] * each[:, None])[contexts]
            spans = np.column_stack([source.starts[found.firsts], source.stops[found.lasts]])
            counted = shares.any(axis=1)
            return spans[counted], shares[counted]

        spans, shares = zip(
            share_out(reading.words, words),
            share_out(reading.phrases, self.phrases),
            strict=True,
        )
        return np.concatenate(spans), np.concatenate(shares) / size

    def save(self) -> State:
        """The model as named arrays."""
        state: State = {}
        for name, value in vars(self).items():
            if isinstance(value, Weights):
                state |= {f"{name}_keys": value.keys, f"{name}_weights": value.weights}
            elif not name.startswith("_"):
                state[name] = np.asarray(value)
        return state

    @classmethod
    def load(cls, state: State, columns: int) -> Self:
        """The reverse of `save`. Raises ValueError if the arrays do not fit together."""
        words, phrases, pieces = (
            Weights(keys, stored_array(state, f"{name}_weights", (len(keys), columns)))
            for name in _TABLES
            for keys in [stored_keys(state, f"{name}_keys")]
        )
        return cls(
            words,
            phrases,
            pieces,
            int(stored_array(state, "order", (), 2, 12)),
            int(stored_array(state, "longest_phrase", (), 1, 6)),
            stored_array(state, "positions", (PARTS,), low=0),
            float(stored_array(state, "repeats", (), 0, 1)),
            float(stored_array(state, "padding", (), low=1e-9)),
        )

    @cached_property
    def _worths(self) -> Singles:
        return worth(self.positions, self.repeats)

    def _weigh_words(self, reading: Batch, words: Index) -> tuple[Weights, Floats]:
        """Weights for all of a batch's words, and each text's size.

        A new word gets the weights of its pieces. It adds to the size like any other, or like
        several if it is very long, so nonsense dilutes the evidence.
        """
        weights, new = self.words.look_up(words.keys)
        bulks = np.ones(len(words.keys), dtype=np.float32)
        if len(new):
            pieces = index_pieces(reading.source.spell(reading.examples()[new]), self.order)
            weights[new] = self.pieces.margins(pieces, np.ones(2, dtype=np.float32))
            bulks[new] = np.maximum(np.diff(pieces.offsets) / _PIECES_IN_A_WORD, 1)
        squares = self._worths.take(words.counts) ** 2 * bulks.take(words.contexts)
        sizes = np.sqrt(words.per_document(squares[:, None]) + self.padding)
        return Weights(words.keys, weights), sizes
