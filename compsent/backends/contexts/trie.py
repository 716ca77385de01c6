"""The index of one order, linked to all shorter contexts."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from compsent.arrays import Floats, Rows
from compsent.backends.counts.index import Counts
from compsent.backends.counts.indexing import index_texts
from compsent.backends.counts.keys import BATCH, Keys, Spans, code_points, find
from compsent.backends.counts.segments import runs

_SEARCH = 2**21  # characters searched at a time

Tallies = list[tuple[Floats, Floats]]
"""For each level, how often one class has each gram, and each gram of the level below as a
context."""


def pad(text: str, order: int) -> str:
    """A text is read as if it followed newlines, so that every character has a full context."""
    return "\n" * order + text


@dataclass(frozen=True)
class Level:
    """The distinct grams of one length. A gram is a context and the character that follows it."""

    keys: Keys
    shorter: Keys  # the level below, which the next two point into
    suffix: Counts  # each gram less its first character
    context: Counts  # each gram less its last character


class Trie:
    """The grams of some texts, whose first `order` characters serve only as context."""

    def __init__(self, texts: Sequence[str], order: int) -> None:
        # With these further rows, every context is also a gram.
        texts = [*texts, *sorted({pad(text[:order], order + 1) for text in texts})]
        self.index = index_texts(texts, order + 1)
        self.levels: list[Level] = []  # shortest first

        symbols, keys = code_points(texts)[0], self.index.keys
        stops = _stops(symbols, keys, order + 1)  # where one example of each gram ends
        context_keys, _, context_numbers = _number(_keys(symbols, stops - 1, order))
        for length in range(order, -1, -1):
            shorter, examples, suffix = _number(_keys(symbols, stops, length))
            if length == order:
                # Only colliding keys are not found.
                context = find(shorter, context_keys).clip(0).astype(np.int32)[context_numbers]
            else:
                context = suffix[context_numbers]
            self.levels.insert(0, Level(keys, shorter, suffix, context))
            # The suffixes are the next level's grams. The context of a gram's suffix is the
            # suffix of that gram's context, which the next level numbers.
            keys, stops, context_numbers = shorter, stops[examples], context[examples]

    def tallies(self, longest: Counts) -> Tallies:
        """One class's counts at every level, from its counts of the longest grams."""
        tallies: Tallies = []
        counts = longest.astype(float)
        for level in reversed(self.levels):
            seen = np.flatnonzero(counts > 0)
            weights, size = counts[seen], len(level.shorter)
            tallies.insert(0, (counts, _sums(level.context[seen], weights, size)))
            counts = _sums(level.suffix[seen], weights, size)
        return tallies


def _sums(groups: Counts, weights: Floats, size: int) -> Floats:
    return np.bincount(groups, weights, size).astype(float, copy=False)


def _stops(symbols: NDArray[Any], keys: Keys, length: int) -> Rows:
    """For each key, where one span of `length` symbols that has it ends."""
    stops = np.empty(len(keys), dtype=np.intp)
    for start in range(0, len(symbols), _SEARCH):
        spans = Spans(symbols[start : start + _SEARCH + length - 1])
        distinct, examples, _ = _number(spans.sliding(length))
        found = find(keys, distinct)
        stops[found[found >= 0]] = examples[found >= 0] + (start + length)
    return stops


def _keys(symbols: NDArray[Any], stops: Rows, length: int) -> Keys:
    """The keys of the spans of `length` symbols that end at `stops`."""
    keys, step = np.zeros(len(stops), dtype=np.uint64), BATCH // (length + 1)
    if length:
        windows = np.lib.stride_tricks.sliding_window_view(symbols, length)
        for start in range(0, len(stops), step):
            spans = Spans(windows[stops[start : start + step] - length].ravel())
            keys[start : start + step] = spans.keys(
                slice(0, -1, length), slice(length, None, length)
            )
    return keys


def _number(keys: Keys) -> tuple[Keys, Rows, Counts]:
    """As `np.unique` with index and inverse, but faster, since any example of a key will do."""
    ascending = keys.argsort()
    keys = keys[ascending]
    starts, lengths = runs(keys)
    numbers = np.empty(len(keys), dtype=np.int32)
    numbers[ascending] = np.arange(len(starts), dtype=np.int32).repeat(lengths)
    return keys[starts], ascending[starts], numbers
