"""A sparse table of contexts' weights, which are whole numbers of each column's step."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from compsent.arrays import Floats, Mask, Rows, State
from compsent.backends.counts import packing
from compsent.backends.counts.keys import Keys
from compsent.backends.counts.segments import offsets_of, ranges

Integers = NDArray[np.int32]
Cells = tuple[Integers, Integers, Integers]  # the contexts, columns and levels of some weights

_LEVEL_BITS = 26
MOST_LEVELS = 2 ** (_LEVEL_BITS - 1)


@dataclass(frozen=True)
class Weights:
    """The cells of contexts x columns that are not zero, context by context."""

    keys: Keys  # ascending
    sizes: Rows  # how many cells each context has, and a last 0 for a context that is unknown
    columns: Integers
    levels: Integers
    width: int
    reach: Floats  # how much each context's weights matter for their size; a file does not keep it

    @classmethod
    def of(cls, keys: Keys, cells: Cells, width: int, reach: Floats) -> Self:
        """From distinct keys and cells in any order. Contexts without a cell are left out."""
        contexts, columns, levels = cells
        sizes = np.bincount(contexts, minlength=len(keys))
        kept = np.flatnonzero(sizes)
        kept = kept[keys[kept].argsort(kind="stable")]
        numbers = np.empty(len(keys), dtype=np.intp)
        numbers[kept] = np.arange(len(kept)) << (shift := width.bit_length())
        # One plain sort, of each cell's place above its level, is faster than an indirect one.
        packed = numbers.take(contexts)
        packed |= columns
        packed <<= _LEVEL_BITS
        packed |= levels + MOST_LEVELS
        packed.sort()
        levels = (packed.astype(np.int32) & 2**_LEVEL_BITS - 1) - MOST_LEVELS
        packed >>= _LEVEL_BITS
        columns = packed.astype(np.int32) & 2**shift - 1
        return cls(keys[kept], np.append(sizes[kept], 0), columns, levels, width, reach[kept])

    @cached_property
    def _starts(self) -> Rows:
        return offsets_of(self.sizes)[:-1]

    @property
    def _contexts(self) -> Integers:
        return np.arange(len(self.sizes), dtype=np.int32).repeat(self.sizes)

    def rows(self, positions: Rows) -> Floats:
        """The levels of the contexts at these positions, in full. Those of -1 are zeros."""
        sizes = self.sizes[positions]
        cells = ranges(self._starts[positions], sizes)
        places = np.arange(0, len(positions) * self.width, self.width).repeat(sizes)
        places += self.columns[cells]
        rows = np.zeros(len(positions) * self.width)
        rows[places] = self.levels[cells].astype(float)
        return rows.reshape(-1, self.width)

    def importances(self, steps: Floats) -> Floats:
        """Of each cell."""
        return np.asarray(np.abs(self.levels) * steps[self.columns] * self.reach[self._contexts])

    def keeping(self, wanted: Mask) -> Self:
        """Only these cells."""
        cells = self._contexts[wanted], self.columns[wanted], self.levels[wanted]
        return self.of(self.keys, cells, self.width, self.reach)

    def save(self, name: str) -> State:
        """Neither a level nor the gap between two cells is ever 0, so each is stored less 1."""
        places = self._contexts * np.int64(self.width) + self.columns
        return {
            f"{name}_keys": packing.pack_keys(self.keys),
            f"{name}_cells": packing.pack_ascending(places - np.arange(len(places))),
            f"{name}_levels": packing.pack((np.abs(self.levels) - 1) * 2 + (self.levels < 0)),
        }

    @classmethod
    def load(cls, name: str, state: State, width: int) -> Self:
        """The reverse of `save`. Raises ValueError if the arrays do not fit together."""
        keys = packing.unpack_keys(state[f"{name}_keys"])
        codes = packing.unpack(state[f"{name}_levels"])
        free = len(keys) * width - len(codes)
        places = packing.unpack_ascending(state[f"{name}_cells"], free + 1)
        if len(places) != len(codes) or codes.max(initial=0) >= 2 * MOST_LEVELS - 2:
            raise ValueError(f"its {name} do not fit the rest")
        contexts, columns = np.divmod(places + np.arange(len(places)), width)
        levels = ((codes // 2 + 1) * (1 - codes % 2 * 2)).astype(np.int32)
        sizes = np.bincount(contexts, minlength=len(keys) + 1)
        return cls(keys, sizes, columns.astype(np.int32), levels, width, np.ones(len(keys)))
