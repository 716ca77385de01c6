"""Checks on the arrays of a model file, which anyone may have edited. Each raises ValueError."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from compsent.arrays import State
from compsent.backends.counts.keys import Keys


def stored_keys(state: State, name: str) -> Keys:
    """Keys that a binary search can rely on."""
    keys = state[name]
    if keys.dtype != np.uint64 or keys.ndim != 1 or (keys[1:] < keys[:-1]).any():
        raise ValueError(f"its {name} are not ascending keys")
    return keys


def stored_array(
    state: State, name: str, shape: tuple[int, ...], low: float = -np.inf, high: float = np.inf
) -> NDArray[Any]:
    """Finite numbers of this shape, from `low` to `high`."""
    array = state[name]
    if array.shape != shape or array.dtype.kind not in "biuf":
        raise ValueError(f"its {name} do not fit the rest")
    if not (np.isfinite(array) & (array >= low) & (array <= high)).all():
        raise ValueError(f"its {name} is out of range")
    return array
