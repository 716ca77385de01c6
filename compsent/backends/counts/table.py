"""What a trained model keeps: a number for some pairs of a context and a class."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from compsent.arrays import Floats, Rows, State
from compsent.backends.counts import packing
from compsent.backends.counts.keys import Keys
from compsent.backends.counts.segments import ranges, runs
from compsent.backends.counts.stored import stored_array, stored_keys

_MOST_COLLIDING = 4  # contexts that share a key; two are rare already


@dataclass(frozen=True)
class ClassTable:
    """The cells that are not zero, ascending by key. A key comes once for each of its classes."""

    keys: Keys
    targets: NDArray[np.unsignedinteger]
    values: NDArray[Any]

    @classmethod
    def of(cls, columns: list[tuple[Keys, NDArray[Any]]]) -> Self:
        """From each class's keys and their values. To save memory, it empties `columns`."""
        targets = np.arange(len(columns), dtype=np.min_scalar_type(len(columns)))
        targets = targets.repeat([len(keys) for keys, _ in columns])
        keys, values = (np.concatenate(parts) for parts in zip(*columns, strict=True))
        columns.clear()
        ascending = keys.argsort(kind="stable")  # fast on runs that already ascend
        return cls(keys[ascending], targets[ascending], values[ascending])

    def locate(self, keys: Keys) -> tuple[Rows, Rows]:
        """Where each key's cells start, and how many it has."""
        first = self.keys.searchsorted(keys)
        return first, self.keys.searchsorted(keys, side="right") - first

    def columns(self, keys: Keys) -> Callable[[int], Floats]:
        """Look these keys up once, to then get their values in one class after another."""
        first, number = self.locate(keys)
        cells = ranges(first, number)
        positions = np.arange(len(keys), dtype=np.int32).repeat(number)
        targets, values = self.targets[cells], self.values[cells]

        def column(target: int) -> Floats:
            found, chosen = np.zeros(len(keys)), np.flatnonzero(targets == target)
            found[positions[chosen]] = values[chosen]
            return found

        return column

    def save(self, name: str) -> State:
        """Each key once, and each value as its place among the distinct ones, all packed."""
        firsts, sizes = runs(self.keys)
        palette = np.unique(self.values)
        return {
            f"{name}_keys": packing.pack_keys(self.keys[firsts]),
            f"{name}_sizes": packing.pack(sizes - 1),
            f"{name}_targets": packing.pack(self.targets),
            f"{name}_palette": palette,
            f"{name}_values": packing.pack(palette.searchsorted(self.values)),
        }

    @classmethod
    def load(cls, name: str, state: State, classes: int) -> Self:
        """The reverse of `save`. Raises ValueError if the arrays do not fit together."""
        keys = packing.unpack_keys(state[f"{name}_keys"])
        sizes, targets, places = (
            packing.unpack(state[f"{name}_{part}"]) for part in ("sizes", "targets", "values")
        )
        palette = stored_array(state, f"{name}_palette", (state[f"{name}_palette"].size,), low=0)
        sizes += 1
        if not (
            len(sizes) == len(keys)
            and sizes.max(initial=0) <= _MOST_COLLIDING * classes
            and sizes.sum() == len(targets) == len(places)
            and targets.max(initial=0) < classes
            and places.max(initial=-1) < len(palette)
            and (keys[1:] > keys[:-1]).all()
        ):
            raise ValueError(f"its {name} table does not fit its classes")
        return cls(keys.repeat(sizes), targets.astype(np.min_scalar_type(classes)), palette[places])

    @classmethod
    def load_unpacked(cls, name: str, state: State, classes: int) -> Self:
        """From the first version of a state, which held the three arrays as they are."""
        keys = stored_keys(state, f"{name}_keys")
        targets = stored_array(state, f"{name}_targets", keys.shape, 0, classes - 1)
        if targets.dtype.kind != "u":
            raise ValueError(f"its {name} table does not fit its classes")
        return cls(keys, targets, stored_array(state, f"{name}_values", keys.shape, low=0))
