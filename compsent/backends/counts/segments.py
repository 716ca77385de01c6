"""Many short arrays laid end to end in one long one."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from compsent.arrays import Rows


def offsets_of(lengths: Sequence[int] | NDArray[Any]) -> Rows:
    """The bounds of segments of these lengths."""
    offsets = np.zeros(len(lengths) + 1, dtype=np.intp)
    offsets[1:] = lengths
    np.add.accumulate(offsets, out=offsets)
    return offsets


def runs(values: NDArray[Any]) -> tuple[Rows, Rows]:
    """Where each run of equal values starts, and its length."""
    changes = np.empty(len(values) + 1, dtype=bool)
    changes[0] = changes[-1] = True
    np.not_equal(values[1:], values[:-1], out=changes[1:-1])
    bounds = changes.nonzero()[0]
    return bounds[:-1], bounds[1:] - bounds[:-1]


def ranges(starts: Rows, lengths: Rows) -> Rows:
    """`range(start, start + length)` for each pair, end to end."""
    offsets = offsets_of(lengths)
    positions: Rows = (starts - offsets[:-1]).repeat(lengths)
    positions += np.arange(len(positions))
    return positions


def slices(lengths: Sequence[int] | Rows, size: int) -> Iterator[slice]:
    """Batches of neighbours whose lengths add up to about `size`."""
    if len(lengths) == 1:
        return iter([slice(0, 1)])
    starts, _ = runs(offsets_of(lengths)[:-1] // size)
    return (slice(start, stop) for start, stop in pairwise([*starts.tolist(), len(lengths)]))
