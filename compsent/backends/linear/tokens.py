"""Splitting texts into words and punctuation. Saved models rely on these rules never changing."""

import unicodedata
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain, count
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from compsent.arrays import Rows

if TYPE_CHECKING:
    import regex

# These scripts put no space between words, so each of their characters is a token.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_WORD = rf"[\p{{L}}\p{{N}}--{_UNSPACED}][\p{{L}}\p{{N}}\p{{M}}--{_UNSPACED}]*"


@dataclass(frozen=True)
class Tokens:
    """The tokens of some texts, end to end."""

    forms: list[str]  # the distinct tokens, as written
    ids: Rows  # each token's position in `forms`
    owners: Rows  # each token's document
    documents: int

    def where(self, test: Callable[[str], bool]) -> NDArray[np.bool_]:
        """Whether each token passes `test`."""
        return np.fromiter(map(test, self.forms), bool)[self.ids]


@cache
def _pattern() -> "regex.Pattern[str]":
    import regex  # `re` knows no scripts, and splits words at accents and Indic vowel signs

    return regex.compile(rf"{_WORD}(?:['’]{_WORD})*|\S", regex.VERSION1)


def tokenise(texts: Sequence[str]) -> Tokens:
    """Words, with any apostrophes inside them, and each other visible character."""
    numbers: dict[str, int] = defaultdict(count().__next__)
    found = [list(map(numbers.__getitem__, _pattern().findall(text))) for text in texts]
    lengths = np.fromiter(map(len, found), np.intp)
    ids = np.fromiter(chain.from_iterable(found), np.intp, lengths.sum())
    return Tokens(list(numbers), ids, np.repeat(np.arange(len(texts)), lengths), len(texts))


def token_spans(text: str) -> Rows:
    """Where each token of `text` starts and ends."""
    return np.array([match.span() for match in _pattern().finditer(text)], np.intp).reshape(-1, 2)


def fold(form: str) -> str:
    """One spelling for all of a token's cases and Unicode forms."""
    return unicodedata.normalize("NFKC", form).lower().replace("’", "'")


def pack(words: Sequence[str]) -> NDArray[np.uint8]:
    """Words as one array, for a model's state."""
    return np.frombuffer("\n".join([*words, ""]).encode(errors="surrogatepass"), np.uint8)


def unpack(packed: NDArray[np.uint8]) -> list[str]:
    """The reverse of `pack`."""
    return packed.tobytes().decode(errors="surrogatepass").split("\n")[:-1]
