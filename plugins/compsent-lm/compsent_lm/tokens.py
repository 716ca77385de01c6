"""Text as a model's tokens, with nothing lost."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from math import ceil
from pathlib import Path
from typing import TypeVar

import numpy as np
from tokenizers import Tokenizer

from compsent import InputError
from compsent.arrays import Rows
from compsent.weights import Checkpoint

T = TypeVar("T")

_ESCAPE = "␛"
_ESCAPED = re.compile(f"{_ESCAPE}([0-9a-f]+);")


@dataclass(frozen=True)
class Tokens:
    ids: list[int]
    spans: Rows  # tokens x 2: the characters that each is, or is a part of


class Vocabulary:
    """A tokenizer that spells out the characters which it would otherwise drop or change.

    Even byte-level vocabularies lack some bytes, and a dropped character would cost no bits.
    """

    def __init__(self, path: Path) -> None:
        self._tokenizer = Tokenizer.from_file(str(path))
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        self._tokenizer.encode_special_tokens = True  # a text that names one is only text
        self.size: int = self._tokenizer.get_vocab_size()
        self._spellings: dict[str, str] = {}

    def encode(self, text: str) -> Tokens:
        spellings = list(map(self._spelling, text))
        encoding = self._tokenizer.encode("".join(spellings), add_special_tokens=False)
        ends = np.cumsum([len(spelling) for spelling in spellings])
        offsets = np.array(encoding.offsets, dtype=np.intp).reshape(-1, 2)
        first, last = np.searchsorted(ends, [offsets[:, 0], offsets[:, 1] - 1], side="right")
        return Tokens(encoding.ids, np.column_stack([first, last + 1]).clip(max=len(text)))

    def decode(self, ids: list[int]) -> str:
        return _ESCAPED.sub(lambda found: chr(int(found[1], 16)), self._plain(ids))

    def _plain(self, ids: list[int]) -> str:
        return str(self._tokenizer.decode(ids, skip_special_tokens=False))

    def _spelling(self, character: str) -> str:
        if character not in self._spellings:
            kept = character != _ESCAPE and self._survives(character)
            self._spellings[character] = character if kept else f"{_ESCAPE}{ord(character):x};"
        return self._spellings[character]

    def _survives(self, character: str) -> bool:
        probe = f"a{character}a"  # some tokenizers treat the ends of a text specially
        readable = probe.encode(errors="replace").decode()
        return self._plain(self._tokenizer.encode(readable, add_special_tokens=False).ids) == probe


@lru_cache(maxsize=1)
def load_vocabulary(weights: Checkpoint) -> Vocabulary:
    try:
        return Vocabulary(weights.folder / "tokenizer.json")
    except Exception as error:  # tokenizers raises nothing narrower
        raise InputError(f"{weights.name} needs a readable tokenizer.json ({error})") from None


def equal_runs(items: Sequence[T], longest: int) -> list[list[T]]:
    """The items in as few runs as fit, of equal length. No items make no run."""
    count = ceil(len(items) / longest)
    bounds = np.linspace(0, len(items), count + 1).astype(int).tolist()
    return [list(items[start:end]) for start, end in pairwise(bounds)]
