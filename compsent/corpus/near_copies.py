"""Near copies: texts that share most of their pairs of neighbouring words.

Comparing every two texts would take quadratic time, so only those whose MinHash signatures sort
side by side are compared.
"""

import re
import unicodedata
from collections.abc import Sequence
from hashlib import shake_128
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from compsent.arrays import Rows

Signatures = NDArray[np.uint16]  # texts x hashes; all 0 for a text too short to be a near copy

_FEWEST_WORDS = 6  # a shorter text can mean something else inside a longer one
_MANY_PAIRS = 10  # with fewer in common, one replaced word may be the whole meaning

_HASHES = 32
_FEWEST_AGREEING = 10  # hashes, for two texts to be compared
_RANDOM = np.frombuffer(shake_128().digest(4 * (256 + _HASHES)), "<u4") | np.uint32(1)
_BYTE_HASHES, _MULTIPLIERS = _RANDOM[:256].copy(), _RANDOM[256:]
_BYTE_HASHES[ord(" ")] = 0

_RETWEET = re.compile(r"(rt @\w+:? *)+", re.IGNORECASE)


class _Spacing(dict[int, str]):
    """For `str.translate`: lower case, with spaces between words and no punctuation."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        kind = unicodedata.category(character)[0]
        if kind in "PZC" or (character.isascii() and not character.isalnum()):
            self[code] = " "
        elif kind == "S" or unicodedata.east_asian_width(character) == "W":
            self[code] = f" {character} "  # an emoji or an ideograph is a word by itself
        else:
            self[code] = character.casefold()
        return self[code]


_SPACING = _Spacing()
_ASCII_SPACING = bytes(ord(_SPACING[code]) for code in range(128)).ljust(256)


def plain_words(text: str) -> bytes:
    """The text's words in lower case, between spaces, less the mark of a retweet."""
    retweet = _RETWEET.match(text)
    if retweet:
        text = text[retweet.end() :]
    if text.isascii():  # as bytes, several times faster
        return text.encode().translate(_ASCII_SPACING)
    return text.translate(_SPACING).encode()


def are_near(one: str, other: str) -> bool:
    """Whether one text is the other with a few words added or, if both are long, replaced."""
    shorter, longer = _pairs(one), _pairs(other)
    if len(shorter) > len(longer):
        shorter, longer = longer, shorter
    shared = len(shorter & longer)
    if shared >= _MANY_PAIRS:
        return shared >= 0.75 * len(shorter) and shared >= 0.5 * len(longer)
    return shared == len(shorter) >= _FEWEST_WORDS - 1 and shared >= 0.65 * len(longer)


def _pairs(text: str) -> set[tuple[bytes, bytes]]:
    return set(pairwise(plain_words(text).split()))


def signatures(texts: Sequence[bytes]) -> Signatures:
    """The MinHash of each text's pairs of words, from its `plain_words`."""
    data = np.frombuffer(b" ".join([*texts, b""]), dtype=np.uint8)
    in_word = data != ord(" ")
    word_ends = np.flatnonzero(in_word[:-1] & ~in_word[1:])
    # A word's hash is the sum of its bytes' hashes. Anagrams collide, at the cost of a comparison.
    sums = np.cumsum(_BYTE_HASHES.take(data), dtype=np.uint32)
    words = np.diff(sums[word_ends], prepend=np.uint32(0))
    pairs = (words * _MULTIPLIERS[0]) ^ np.roll(words, -1)

    bounds = word_ends.searchsorted(np.cumsum([0, *(len(text) + 1 for text in texts)]))
    long = np.flatnonzero(np.diff(bounds) >= _FEWEST_WORDS)
    spans = np.column_stack([bounds[long], bounds[long + 1] - 1]).ravel()
    least = np.array([np.minimum.reduceat(pairs * factor, spans)[::2] for factor in _MULTIPLIERS])
    found = np.zeros((len(texts), _HASHES), dtype=np.uint16)
    found[long] = (least.T >> 1).astype(np.uint16)
    return found


def candidates(signatures: Signatures) -> Rows:
    """Pairs of rows whose signatures largely agree, and are neighbours in one of several sorts."""
    rows = np.flatnonzero(signatures.any(axis=1))
    signatures, found = signatures[rows], []
    for first in range(0, _HASHES, 2):
        four = signatures.take(range(first, first + 4), axis=1, mode="wrap")
        order = np.ascontiguousarray(four).view("<u8").ravel().argsort(kind="stable")
        in_order = signatures[order]
        agreeing = np.count_nonzero(in_order[:-1] == in_order[1:], axis=1) >= _FEWEST_AGREEING
        one, other = order[:-1][agreeing], order[1:][agreeing]
        found.append(np.minimum(one, other) * len(rows) + np.maximum(one, other))
    ones, others = np.divmod(np.unique(np.concatenate(found)), max(1, len(rows)))
    return np.column_stack([rows[ones], rows[others]])
