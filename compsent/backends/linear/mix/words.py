"""Cutting texts into words, in any script. Saved models depend on these rules staying the same."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from compsent.arrays import Rows
from compsent.backends.counts.keys import Keys, Spans, code_points

_GAP, _LETTER, _ALONE = 1, 2, 3
_KINDS = np.zeros(0x110000, dtype=np.uint8)  # of each code point, filled in as they are met
_KANA_AND_IDEOGRAPHS = (0x3040, 0x30FF), (0x3400, 0x9FFF), (0xF900, 0xFAFF), (0x20000, 0x3FFFF)
_VARIATION_SELECTORS = range(0xFE00, 0xFE10)


@dataclass(frozen=True)
class Words:
    """The words of some texts, in order.

    A word is a run of letters and digits, with any apostrophes inside it. Any other visible
    character is a word by itself, and so is each character of Chinese and Japanese.
    """

    text: str  # the texts in lower case, each followed by a space
    starts: Rows
    stops: Rows
    keys: Keys
    offsets: Rows  # where each text's words start and end

    @classmethod
    def of(cls, texts: Sequence[str]) -> Self:
        """Cut these texts."""
        folded = [_fold(text) + " " for text in texts]
        symbols, bounds = code_points(folded)
        kinds = _kinds(symbols)

        letters = kinds == _LETTER
        letters[1:-1] |= (symbols[1:-1] == ord("'")) & letters[:-2] & letters[2:]
        joined = np.zeros(len(symbols) + 1, dtype=bool)  # to the character before
        np.logical_and(letters[1:], letters[:-1], out=joined[1:-1])
        visible, apart = kinds != _GAP, ~joined
        starts = (visible & apart[:-1]).nonzero()[0]
        stops = (visible & apart[1:]).nonzero()[0] + 1
        keys = Spans(symbols).keys(starts, stops)
        return cls("".join(folded), starts, stops, keys, starts.searchsorted(bounds))

    def spell(self, positions: Rows) -> list[str]:
        """The words at these positions."""
        spans = zip(self.starts[positions].tolist(), self.stops[positions].tolist(), strict=True)
        return [self.text[start:stop] for start, stop in spans]


def _fold(text: str) -> str:
    """Lower case of the same length: only the dotted capital I would otherwise grow."""
    return text.replace("\u0130", "i").replace("\u2019", "'").lower()


def _kinds(symbols: NDArray[np.uint32]) -> NDArray[np.uint8]:
    kinds = _KINDS.take(symbols)
    if np.count_nonzero(kinds) == len(kinds):
        return kinds
    new = np.flatnonzero(np.bincount(symbols[kinds == 0]))
    _KINDS[new] = [_kind(symbol) for symbol in new.tolist()]
    return _KINDS.take(symbols)


def _kind(symbol: int) -> int:
    category = unicodedata.category(chr(symbol))
    if category[0] == "Z" or category in ("Cc", "Cf") or symbol in _VARIATION_SELECTORS:
        return _GAP
    if any(low <= symbol <= high for low, high in _KANA_AND_IDEOGRAPHS):
        return _ALONE
    return _LETTER if category[0] in "LMN" else _ALONE
