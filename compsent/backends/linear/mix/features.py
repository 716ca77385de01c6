"""The contexts that `mix` reads: words, phrases of a few words, and pieces of words.

An occurrence of a word or a phrase is one 64-bit number, so that one plain sort groups them all:

    45 bits of its key | 16 bits of its document's number | 3 bits of its eighth of the document

A document's *usage* of a context is the number of repeats times 256, plus one bit for each eighth
that the context occurs in.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from compsent.arrays import Floats, Mask, Rows
from compsent.backends.counts.index import Index
from compsent.backends.counts.keys import BASE, KEY_MASK, Keys, Spans, code_points, find, scramble
from compsent.backends.counts.segments import offsets_of, runs, slices
from compsent.backends.linear.mix.words import Words

Singles = NDArray[np.float32]

PARTS = 8
MOST_OCCURRENCES = 32  # a context counts no more for occurring more often than this

_BATCH = 2**17  # characters; a batch then has fewer documents, and words, than 16 bits can number
_PART_BITS, _OWNER_MASK = 3, 2**16 - 1
_SHORT_KEY = np.array(2**64 - 2**19, dtype=np.uint64)
_BASE = np.array(BASE, dtype=np.uint64)
_SMALL_PRODUCT = 2**19  # multiplications, which take less time than importing or calling SciPy

# What each usage means, by its low byte and by its high one.
IN_PART = (np.arange(2**PARTS)[:, None] >> np.arange(PARTS) & 1).astype(np.float32)
LOG_COUNT = np.log(np.arange(1, MOST_OCCURRENCES + 1)).astype(np.float32)


@dataclass(frozen=True)
class Usages:
    """An entry for each context that each document holds, by context and then by document."""

    keys: Keys  # of the distinct contexts, ascending
    frequencies: Rows  # how many documents hold each
    owners: Rows
    usages: Rows
    documents: int

    @classmethod
    def of(cls, occurrences: Keys, documents: int) -> Self:
        """Count these occurrences."""
        ascending = occurrences.copy()
        ascending.sort()
        numbers = ascending.view(np.intp)
        pairs = numbers >> _PART_BITS
        starts, counts = runs(pairs)
        usages = np.bitwise_or.reduceat(1 << (numbers & PARTS - 1), starts)
        usages += (np.minimum(counts, MOST_OCCURRENCES) - 1) << PARTS
        keys = ascending[starts] & _SHORT_KEY
        firsts, frequencies = runs(keys)
        return cls(keys[firsts], frequencies, pairs[starts] & _OWNER_MASK, usages, documents)

    def keeping(self, wanted: Mask) -> Self:
        """Only these contexts."""
        entries = wanted.repeat(self.frequencies).nonzero()[0]
        contexts = self.keys[wanted], self.frequencies[wanted]
        return type(self)(*contexts, self.owners[entries], self.usages[entries], self.documents)

    def times(self, by_entry: Floats, by_context: Floats) -> Floats:
        """For each document, the sum of its contexts' rows, each times its entry's value."""
        shape = self.documents, len(self.keys)
        if self.documents * by_context.size <= _SMALL_PRODUCT:
            dense = np.zeros(shape)
            dense[self.owners, np.arange(len(self.keys)).repeat(self.frequencies)] = by_entry
            return dense @ by_context
        from scipy.sparse import csc_array

        sparse = csc_array((by_entry, self.owners, offsets_of(self.frequencies)), shape)
        return np.asarray(sparse @ by_context)

    def index(self) -> Index:
        """By document, with the usages in place of counts."""
        order = self.owners.astype(np.uint16).argsort(kind="stable")
        contexts = np.arange(len(self.keys), dtype=np.int32).repeat(self.frequencies)
        offsets = offsets_of(np.bincount(self.owners, minlength=self.documents))
        return Index(self.keys, offsets, contexts[order], self.usages[order].astype(np.int32))


@dataclass(frozen=True)
class Batch:
    """The occurrences of words and phrases in a batch of texts."""

    source: Words
    words: Keys
    phrases: Keys  # those of two words in order, then those of three, and so on

    @classmethod
    def of(cls, texts: Sequence[str], longest_phrase: int) -> Self:
        """Read these texts. A text's two ends count as words in its phrases."""
        source = Words.of(texts)
        counts = source.offsets[1:] - source.offsets[:-1]
        lengths = counts + 2 * (counts > 0)
        owners = np.arange(len(texts)).repeat(lengths)
        places, sizes = np.arange(len(owners)) - offsets_of(lengths)[owners], lengths[owners]
        tags = (owners << _PART_BITS | places * PARTS // sizes).view(np.uint64)
        is_word = (places > 0) & (places + 1 < sizes)
        sequence = np.zeros(len(owners), dtype=np.uint64)
        sequence[is_word] = source.keys

        # The keys that `Spans(sequence)` would give, by Horner's rule.
        sums = terms = scramble(sequence)
        phrases = [sequence[:0]]
        for last in range(1, longest_phrase):
            sums = terms[:-last] + _BASE * sums[1:]
            phrases.append((sums & _SHORT_KEY | tags[last:])[places[last:] >= last])
        return cls(source, source.keys & _SHORT_KEY | tags[is_word], np.concatenate(phrases))

    def usages(self) -> Usages:
        """Of words and phrases together."""
        return Usages.of(np.concatenate([self.words, self.phrases]), len(self.source.offsets) - 1)

    def spell(self, keys: Keys) -> list[str]:
        """The words that have these ascending keys."""
        examples = np.empty(len(keys) + 1, dtype=np.intp)  # the other words land in the last
        examples[find(keys, keys_of(self.words))] = np.arange(len(self.words))
        return self.source.spell(examples[:-1])


def keys_of(occurrences: Keys) -> Keys:
    """Without their documents and eighths."""
    return occurrences & _SHORT_KEY


def in_batches(texts: Sequence[str], share: float = 1) -> Iterator[Sequence[str]]:
    """Neighbouring texts, few enough to read at once, or a share of that."""
    return (texts[part] for part in slices([len(text) + 8 for text in texts], int(_BATCH * share)))


def pieces_of(words: Sequence[str], order: int) -> Usages:
    """Each word's distinct pieces of two to `order` characters, its two ends being spaces.

    The words are the documents here, and must come from one of `in_batches`.
    """
    symbols, offsets = code_points([f" {word} " for word in words])
    owners = np.arange(len(words)).repeat(offsets[1:] - offsets[:-1])
    stops = np.arange(len(owners)) + np.arange(2, order + 1)[:, None]
    fits = stops <= offsets[1:][owners]
    starts = fits.nonzero()[1]
    pairs = Spans(symbols).keys(starts, stops[fits]) | owners[starts].view(np.uint64)
    pairs.sort()
    pairs = pairs[runs(pairs)[0]]
    keys = pairs & KEY_MASK
    firsts, frequencies = runs(keys)
    owners = (pairs ^ keys).view(np.intp)
    return Usages(keys[firsts], frequencies, owners, np.ones(len(owners), np.intp), len(words))


def worth(positions: Singles, repeats: float) -> Singles:
    """What each usage is worth: its best position's weight, raised by the log of its count."""
    by_position = (IN_PART * positions).max(axis=1)
    return np.outer(1 + np.float32(repeats) * LOG_COUNT, by_position).ravel()
