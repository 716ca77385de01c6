"""A trained `mix`: the weights that matter, and how a text is scored with them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from compsent.arrays import Floats, Rows, State
from compsent.backends.counts.keys import find
from compsent.backends.counts.stored import stored_array
from compsent.backends.linear.mix.features import (
    PARTS,
    Batch,
    Singles,
    Usages,
    in_batches,
    keys_of,
    pieces_of,
    worth,
)
from compsent.backends.linear.mix.weights import Weights

_PIECES_IN_A_WORD = 32
_WIDE = 100  # columns, past which batches shrink so that their weights stay in the cache


@dataclass(frozen=True)
class Model:
    """A text's margins are its contexts' weights, added up and divided by its size.

    There is a column of weights for each class, or just one if a text is of one of two classes.
    """

    terms: Weights  # words and phrases; a word's weight includes those of its pieces
    pieces: Weights  # for the words that `terms` lacks
    steps: Floats  # each column's weight for a level of 1
    intercepts: Floats
    order: int
    longest_phrase: int
    positions: Singles  # the emphasis on each eighth of a text
    repeats: float  # the emphasis on the log of a context's count
    padding: float  # added to every text's squared size, so that a few words cannot look certain

    def margins(self, texts: Sequence[str]) -> Floats:
        """Documents x columns."""
        found = [np.empty((0, len(self.steps)))]
        for batch in in_batches(texts, min(1, _WIDE / len(self.steps))):
            usages, worths, levels, sizes = self._weigh(Batch.of(batch, self.longest_phrase))
            found.append(usages.times(worths / sizes[usages.owners], levels))
        return np.concatenate(found) * self.steps + self.intercepts

    def shares(self, text: str) -> tuple[Rows, Floats]:
        """The spans of the contexts that count in `text`, and each one's share of the margins."""
        reading = Batch.of([text], self.longest_phrase)
        usages, worths, levels, size = self._weigh(reading)
        contexts = find(usages.keys, keys_of(np.concatenate([reading.words, reading.phrases])))
        spans, contexts = (
            _spans(reading, self.longest_phrase)[contexts >= 0],
            contexts[contexts >= 0],
        )
        each = worths / np.bincount(contexts) / size
        shares = (levels * self.steps * each[:, None])[contexts]
        counted = shares.any(axis=1)
        return spans[counted], shares[counted]

    def pruned(self, share: float) -> Self:
        """With this share of the weights: those that matter most."""
        importances = [table.importances(self.steps) for table in (self.terms, self.pieces)]
        ascending = np.sort(np.concatenate([[0], *importances]))
        threshold = ascending[round((1 - share) * (len(ascending) - 1))]
        terms, pieces = (own > threshold for own in importances)
        return replace(self, terms=self.terms.keeping(terms), pieces=self.pieces.keeping(pieces))

    def save(self) -> State:
        """The model as named arrays."""
        state: State = {}
        for name, value in vars(self).items():
            if isinstance(value, Weights):
                state |= value.save(name)
            elif not name.startswith("_"):
                state[name] = np.asarray(value)
        return state

    @classmethod
    def load(cls, state: State, columns: int) -> Self:
        """The reverse of `save`. Raises ValueError if the arrays do not fit together."""
        steps = stored_array(state, "steps", (columns,), 0, 1e6)
        return cls(
            Weights.load("terms", state, columns),
            Weights.load("pieces", state, columns),
            steps,
            stored_array(state, "intercepts", (columns,), -1, 1),
            int(stored_array(state, "order", (), 2, 12)),
            int(stored_array(state, "longest_phrase", (), 1, 6)),
            stored_array(state, "positions", (PARTS,), low=0),
            float(stored_array(state, "repeats", (), 0, 1)),
            float(stored_array(state, "padding", (), low=1e-9)),
        )

    @cached_property
    def _worths(self) -> Floats:
        return worth(self.positions, self.repeats).astype(float)

    def _weigh(self, reading: Batch) -> tuple[Usages, Floats, Floats, Floats]:
        """The batch's usages and their worths, its contexts' levels, and each text's size.

        A new word gets the weights of its pieces. It adds to the size like any other, or like
        several if it is very long, so nonsense dilutes the evidence. Phrases add nothing to it.
        """
        usages, words = reading.usages(), keys_of(reading.words)
        words.sort()  # which speeds up the search
        is_word = np.zeros(len(usages.keys), dtype=bool)
        is_word[usages.keys.searchsorted(words)] = True
        positions = find(self.terms.keys, usages.keys)
        wanted = is_word | (positions >= 0)
        usages, positions = usages.keeping(wanted), positions[wanted]
        levels, bulks = self.terms.rows(positions), is_word[wanted].astype(float)
        new = (positions < 0).nonzero()[0]
        if len(new):
            levels[new], bulks[new] = self._weigh_new(reading.spell(usages.keys[new]))
        worths = self._worths[usages.usages]
        squares = worths * worths * bulks.repeat(usages.frequencies)
        sizes = np.sqrt(np.bincount(usages.owners, squares, usages.documents) + self.padding)
        return usages, worths, levels, sizes

    def _weigh_new(self, words: list[str]) -> tuple[Floats, Floats]:
        """The levels of these words, and how many words each counts as."""
        levels, counts = [], []
        for batch in in_batches(words, min(1, _WIDE / len(self.steps)) / 2):
            pieces = pieces_of(batch, self.order)
            rows = self.pieces.rows(find(self.pieces.keys, pieces.keys))
            levels.append(pieces.times(pieces.usages.astype(float), rows))
            counts.append(np.bincount(pieces.owners))
        return np.concatenate(levels), np.maximum(np.concatenate(counts) / _PIECES_IN_A_WORD, 1)


def _spans(reading: Batch, longest_phrase: int) -> Rows:
    """Where the words and then the phrases of a single text start and stop."""
    source, words = reading.source, len(reading.words)
    firsts, lasts = [np.arange(words)], [np.arange(words)]
    for size in range(2, longest_phrase + 1) if words else ():
        first = np.arange(-1, words + 2 - size)  # the text's two ends are words -1 and `words`
        firsts.append(first.clip(min=0))
        lasts.append((first + size - 1).clip(max=words - 1))
    return np.column_stack(
        [source.starts[np.concatenate(firsts)], source.stops[np.concatenate(lasts)]]
    )
