"""The contexts that `mix` reads: words, phrases of a few words, and pieces of words.

Words and phrases are indexed with a *usage* in place of each count: the number of repeats times
256, plus one bit for each eighth of the document that the context occurs in.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from compsent.arrays import Rows
from compsent.backends.counts.index import Index
from compsent.backends.counts.indexing import tally
from compsent.backends.counts.keys import SPARE_BITS, Keys, Spans, code_points
from compsent.backends.counts.segments import offsets_of, ranges, runs, slices
from compsent.backends.linear.mix.words import Words

Singles = NDArray[np.float32]

PARTS = 8
MOST_OCCURRENCES = 32  # a context counts no more for occurring more often than this

_BATCH = 2**18  # characters
# A key's lowest three bits are lent to the number of the eighth that its context occurs in.
_PART_BITS = np.uint64(0b111 << SPARE_BITS)

# What each usage means, by its low byte and by its high one.
IN_PART = (np.arange(2**PARTS)[:, None] >> np.arange(PARTS) & 1).astype(np.float32)
LOG_COUNT = np.log(np.arange(1, MOST_OCCURRENCES + 1)).astype(np.float32)


@dataclass(frozen=True)
class Occurrences:
    """Contexts as they occur, each with its document and the words that it starts and ends on."""

    keys: Keys
    owners: Rows
    parts: Rows
    firsts: Rows
    lasts: Rows

    def index(self, documents: int) -> Index:
        """Each document's distinct contexts, with their usages."""
        part_bits = self.parts.astype(np.uint64) << np.uint64(SPARE_BITS)
        by_part = tally(self.keys | part_bits, self.owners, documents)
        firsts, lengths = runs(by_part.keys & ~_PART_BITS)
        contexts = np.arange(len(firsts), dtype=np.int32).repeat(lengths).take(by_part.contexts)
        bits = (1 << ((by_part.keys & _PART_BITS) >> np.uint64(SPARE_BITS))).astype(np.uint8)

        # A document's entries for one context are neighbours: merge them.
        new = np.ones(len(contexts) + 1, dtype=bool)
        np.not_equal(contexts[1:], contexts[:-1], out=new[1:-1])
        new[by_part.offsets] = True
        bounds = np.flatnonzero(new)
        counts = np.diff(offsets_of(by_part.counts)[bounds])
        masks = np.diff(offsets_of(bits.take(by_part.contexts))[bounds])
        repeats = np.minimum(counts, MOST_OCCURRENCES) - 1
        usages = (repeats * 256 + masks).astype(np.int32)
        keys = by_part.keys[firsts] & ~_PART_BITS
        return Index(keys, bounds.searchsorted(by_part.offsets), contexts[bounds[:-1]], usages)


@dataclass(frozen=True)
class Batch:
    """The words and phrases of a batch of texts."""

    source: Words
    words: Occurrences
    phrases: Occurrences

    @classmethod
    def of(cls, texts: Sequence[str], longest_phrase: int) -> Self:
        """Read these texts. A text's two ends count as words in its phrases."""
        source = Words.of(texts)
        counts = np.diff(source.offsets)
        lengths = counts + 2 * (counts > 0)
        offsets = offsets_of(lengths)
        owners = np.arange(len(texts)).repeat(lengths)
        parts = (np.arange(offsets[-1]) - offsets[owners]) * PARTS // lengths[owners]
        inner = ranges(offsets[:-1] + 1, counts)
        sequence = np.zeros(offsets[-1], dtype=np.uint64)
        sequence[inner] = source.keys
        nearest = np.zeros(offsets[-1], dtype=np.intp)
        nearest[inner] = np.arange(len(inner))
        nearest[offsets[:-1][counts > 0]] = source.offsets[:-1][counts > 0]
        nearest[offsets[1:][counts > 0] - 1] = source.offsets[1:][counts > 0] - 1

        def occurrences(keys: Keys, firsts: Rows, lasts: Rows) -> Occurrences:
            return Occurrences(
                keys & ~_PART_BITS, owners[lasts], parts[lasts], nearest[firsts], nearest[lasts]
            )

        sizes = np.arange(2, longest_phrase + 1)[:, None]
        fitting = np.maximum(lengths - sizes + 1, 0)
        firsts = ranges(np.tile(offsets[:-1], len(sizes)), fitting.ravel())
        stops = firsts + sizes.repeat(fitting.sum(axis=1))
        phrases = occurrences(Spans(sequence).keys(firsts, stops), firsts, stops - 1)
        return cls(source, occurrences(source.keys, inner, inner), phrases)

    def examples(self) -> Rows:
        """Where each distinct word occurs, in the order of their keys."""
        order = self.words.keys.argsort()
        return order[runs(self.words.keys[order])[0]]


def in_batches(texts: Sequence[str]) -> Iterator[Sequence[str]]:
    """Neighbouring texts, few enough to read at once."""
    return (texts[part] for part in slices([len(text) + 8 for text in texts], _BATCH))


def index_pieces(words: Sequence[str], order: int) -> Index:
    """Each word's distinct pieces of two to `order` characters, its two ends being spaces."""
    symbols, offsets = code_points([f" {word} " for word in words])
    spans, numbers = Spans(symbols), np.arange(len(words), dtype=np.int32)
    keys, counts = zip(*(spans.windows(size, offsets) for size in range(2, order + 1)), strict=True)
    index = tally(
        np.concatenate(keys), np.concatenate([numbers.repeat(n) for n in counts]), len(words)
    )
    return replace(index, counts=np.ones_like(index.counts))


def worth(positions: Singles, repeats: float) -> Singles:
    """What each usage is worth: its best position's weight, raised by the log of its count."""
    by_position = (IN_PART * positions).max(axis=1)
    return np.outer(1 + np.float32(repeats) * LOG_COUNT, by_position).ravel()
