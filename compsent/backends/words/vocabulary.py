"""Terms, each a word with or without another before it, as sortable 64-bit keys."""

from dataclasses import dataclass
from functools import cached_property
from itertools import compress, count, repeat
from typing import Self

import numpy as np
from numpy.typing import NDArray

from compsent.arrays import Rows, State

Keys = NDArray[np.int64]
Mask = NDArray[np.bool_]

NO_PREFIX = -1


def term_keys(prefixes: Rows | int, heads: Rows) -> Keys:
    """The keys of terms, from the positions of their words in a sorted list."""
    return (np.asarray(prefixes, np.int64) + 1) << 32 | heads


def pack(words: list[str]) -> NDArray[np.uint8]:
    """Words as one array, in which a long word does not pad the others."""
    return np.frombuffer("\n".join([*words, ""]).encode(errors="surrogatepass"), np.uint8)


def unpack(packed: NDArray[np.uint8]) -> list[str]:
    """The reverse of `pack`."""
    return packed.tobytes().decode(errors="surrogatepass").split("\n")[:-1]


@dataclass(frozen=True)
class Vocabulary:
    """Distinct terms in the order of their spelling, whichever texts they came from.

    That order makes sums over a document's terms the same to the last bit in a fold of a
    prepared corpus as in a separate fit.
    """

    words: list[str]  # sorted
    keys: Keys  # sorted

    def __len__(self) -> int:
        return len(self.keys)

    @property
    def prefixes(self) -> Rows:
        """The position in `words` of each term's first word, or NO_PREFIX if it has only one."""
        return (self.keys >> 32) - 1

    @property
    def heads(self) -> Rows:
        """The position in `words` of each term's last word."""
        return self.keys & 0xFFFFFFFF

    @cached_property
    def _positions(self) -> dict[str, int]:
        return dict(zip(self.words, count()))

    def select(self, chosen: Mask) -> "Vocabulary":
        """The chosen terms, and only the words that they use."""
        prefixes, heads = self.prefixes[chosen], self.heads[chosen]
        used = np.zeros(len(self.words) + 1, bool)  # the spare last place is NO_PREFIX's
        used[prefixes] = used[heads] = True
        moved = np.append(np.cumsum(used[:-1]) - 1, NO_PREFIX)
        words = list(compress(self.words, used.tolist()))
        return Vocabulary(words, term_keys(moved[prefixes], moved[heads]))

    def find(self, other: "Vocabulary") -> Rows:
        """The position here of each of `other`'s terms, or -1."""
        unknown = len(self.words)  # no key here holds it
        moved = np.array([*map(self._positions.get, other.words, repeat(unknown)), NO_PREFIX])
        keys = term_keys(moved[other.prefixes], moved[other.heads])
        if not len(self):
            return np.full(len(keys), -1)
        places = np.searchsorted(self.keys, keys).clip(max=len(self) - 1)
        return np.where(self.keys[places] == keys, places, -1)

    def state(self) -> State:
        return {"words": pack(self.words), "terms": self.keys}

    @classmethod
    def from_state(cls, state: State) -> Self:
        return cls(unpack(state["words"]), state["terms"])
