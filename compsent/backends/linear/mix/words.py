"""Cutting texts into words, in any script. Saved models depend on these rules staying the same."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Self

import numpy as np

from compsent.arrays import Rows
from compsent.backends.counts.keys import Keys, Spans, code_points

_GAP, _LETTER, _ALONE = range(3)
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
        seen = np.flatnonzero(np.bincount(symbols))
        table = np.zeros(symbols.max(initial=0) + 1, dtype=np.uint8)
        table[seen] = [_kind(symbol) for symbol in seen.tolist()]
        kinds = table.take(symbols)

        letters = kinds == _LETTER
        letters[1:-1] |= (symbols[1:-1] == ord("'")) & letters[:-2] & letters[2:]
        joined = np.zeros(len(symbols) + 1, dtype=bool)  # to the character before
        joined[1:-1] = letters[1:] & letters[:-1]
        visible = kinds != _GAP
        starts = np.flatnonzero(visible & ~joined[:-1])
        stops = np.flatnonzero(visible & ~joined[1:]) + 1
        keys = Spans(symbols).keys(starts, stops)
        return cls("".join(folded), starts, stops, keys, starts.searchsorted(bounds))

    def spell(self, positions: Rows) -> list[str]:
        """The words at these positions."""
        spans = zip(self.starts[positions].tolist(), self.stops[positions].tolist(), strict=True)
        return [self.text[start:stop] for start, stop in spans]


def _fold(text: str) -> str:
    """Lower case of the same length: only the dotted capital I would otherwise grow."""
    return text.replace("\u0130", "i").replace("\u2019", "'").lower()


@cache
def _kind(symbol: int) -> int:
    category = unicodedata.category(chr(symbol))
    if category[0] == "Z" or category in ("Cc", "Cf") or symbol in _VARIATION_SELECTORS:
        return _GAP
    if any(low <= symbol <= high for low, high in _KANA_AND_IDEOGRAPHS):
        return _ALONE
    return _LETTER if category[0] in "LMN" else _ALONE
