"""The arrays that pass between estimators and their callers."""

from collections.abc import Hashable, Iterable, Sequence, Sized
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]
Rows = NDArray[np.intp]  # positions in a list of texts, or of classes
State = dict[str, NDArray[Any]]  # what a model file stores: named arrays, never objects


def take(items: Sequence[Any], rows: Rows) -> list[Any]:
    """The items at these positions."""
    return [items[row] for row in rows.tolist()]


def lengths_of(items: Iterable[Sized]) -> Rows:
    return np.fromiter(map(len, items), dtype=np.intp)


def shares(items: Sequence[Any], count: int) -> list[list[Any]]:
    """The items in order, cut into `count` runs of about the same length."""
    return [take(items, rows) for rows in np.array_split(np.arange(len(items)), count)]


def numbered(items: Iterable[Hashable]) -> Rows:
    """A number for each item, the same for equal ones, counting from 0 as they first appear."""
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(item, len(numbers)) for item in items], dtype=np.intp)


def one_hot(positions: Rows, size: int) -> Mask:
    """A row for each position, which is true there alone."""
    return np.asarray(positions[:, None] == np.arange(size))


def as_bytes(data: Any) -> bytes:
    """Any bytes-like value, such as a buffer or an array, as bytes."""
    return data if isinstance(data, bytes) else memoryview(data).tobytes()
