"""Keys: 48-bit hashes of contexts. Model files hold them, so their values must never change.

The key of the symbols s_0 .. s_n is the sum of scramble(s_j) * BASE^j modulo 2^64, with its low
16 bits cleared. Those bits take a document's number, so that one plain sort groups by both.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from compsent.arrays import Rows
from compsent.backends.counts.segments import offsets_of

Keys = NDArray[np.uint64]

SPARE_BITS = 16
KEY_MASK = np.uint64(2**64 - 2**SPARE_BITS)
BASE = 0xD1342543DE82EF95
BATCH = 2**16  # symbols worked on at a time: few enough to stay in the processor's cache

# As arrays, which NumPy need not convert at each use: that shows on a single short text.
_SPLITMIX = [
    np.array(constant, dtype=np.uint64)
    for constant in (0x9E3779B97F4A7C15, 30, 0xBF58476D1CE4E5B9, 27, 0x94D049BB133111EB, 31)
]


def code_points(texts: Sequence[str]) -> tuple[NDArray[np.uint32], Rows]:
    """All the texts' characters end to end, and the `len(texts) + 1` offsets that bound them."""
    encoded = "".join(texts).encode("utf-32-le", "surrogatepass")
    return np.frombuffer(encoded, dtype="<u4"), offsets_of([len(text) for text in texts])


def find(vocabulary: Keys, keys: Keys) -> Rows:
    """Each key's position in an ascending vocabulary, or -1. Much faster if `keys` ascend too."""
    if not len(vocabulary):
        return np.full(len(keys), -1)
    positions = vocabulary.searchsorted(keys)
    positions[vocabulary.take(positions, mode="clip") != keys] = -1
    return positions


def scramble(symbols: NDArray[Any]) -> Keys:
    """Spread whole numbers evenly over 64 bits, one to one, by the SplitMix64 generator's step."""
    increment, shift1, factor1, shift2, factor2, shift3 = _SPLITMIX
    mixed = symbols.astype(np.uint64)
    mixed += increment
    mixed ^= mixed >> shift1
    mixed *= factor1
    mixed ^= mixed >> shift2
    mixed *= factor2
    mixed ^= mixed >> shift3
    return mixed


class Spans:
    """The key of any span of a sequence, in constant time. The symbols may be keys themselves."""

    def __init__(self, symbols: NDArray[Any]) -> None:
        size = len(symbols)
        rising, falling = _batch_powers() if size < 4 * BATCH else _powers(size + 1)
        self._falling = falling[: size + 1]
        self._sums = np.zeros(size + 1, dtype=np.uint64)
        np.add.accumulate(scramble(symbols) * rising[:size], out=self._sums[1:])

    def keys(self, starts: Rows | slice, stops: Rows | slice) -> Keys:
        """The keys of the spans [start, stop)."""
        keys: Keys = self._sums[stops] - self._sums[starts]
        keys *= self._falling[starts]
        keys &= KEY_MASK
        return keys

    def sliding(self, order: int) -> Keys:
        """The key of every span of `order` symbols, by where it starts."""
        return self.keys(slice(max(0, len(self._sums) - order)), slice(order, None))

    def windows(self, order: int, offsets: Rows) -> tuple[Keys, Rows]:
        """`sliding`, less the spans that cross an offset, and how many are left in each piece."""
        keys, lengths = self.sliding(order), np.diff(offsets)
        kept = np.maximum(lengths - (order - 1), 0)
        runs = np.column_stack([kept, lengths - kept]).ravel()
        inside = np.tile([True, False], len(kept)).repeat(runs)
        return keys[inside[: len(keys)]], kept


def batches(
    texts: Sequence[str], overlap: int, size: int = BATCH
) -> Iterator[tuple[list[str], Rows]]:
    """About `size` characters at a time: pieces of text, and which text each is from.

    A long text is cut into pieces that share `overlap` characters with the next.
    """
    pieces, owners, filled = [], [], 0
    for owner, text in enumerate(texts):
        for start in range(0, len(text) - overlap, size):
            pieces.append(text[start : start + size + overlap])
            owners.append(owner)
            filled += len(pieces[-1])
            if filled >= size:
                yield pieces, np.array(owners)
                pieces, owners, filled = [], [], 0
    if pieces:
        yield pieces, np.array(owners)


def contexts_of(texts: Sequence[str], order: int) -> Iterator[tuple[Keys, Rows]]:
    """Every substring of `order` characters, in order and in batches: its key, and its text."""
    for pieces, owners in batches(texts, order - 1):
        symbols, offsets = code_points(pieces)
        keys, kept = Spans(symbols).windows(order, offsets)
        yield keys, owners.repeat(kept)


def _powers(size: int) -> tuple[Keys, Keys]:
    """The first powers of BASE, and of its inverse."""
    powers = np.empty((2, size), dtype=np.uint64)
    powers[0], powers[1], powers[:, 0] = BASE, pow(BASE, -1, 2**64), 1
    np.cumprod(powers, axis=1, out=powers)
    return powers[0], powers[1]


@cache
def _batch_powers() -> tuple[Keys, Keys]:
    return _powers(4 * BATCH)
