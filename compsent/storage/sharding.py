"""A codec's model is fitted again on loading, so it keeps the limits that its shards were cut by.

A later release, of compsent or of a plugin, can then change them and leave stored models alone.
"""

from collections.abc import Mapping
from typing import Any

from compsent.codec.amdl import UNLIMITED, Codec
from compsent.estimator import CrossEntropyEstimator

_SIZES = range(256, UNLIMITED + 1)
# Beyond these, a small file could ask for more shards than memory holds.
_LIMITS = {
    "auto_shard": _SIZES,
    "auto_least": _SIZES,
    "auto_whole": range(UNLIMITED + 1),
    "auto_budget": _SIZES,
    "auto_count": range(1, 1025),
}

_BEFORE_FORMAT_3 = {
    "ppmd": (UNLIMITED, UNLIMITED, UNLIMITED, UNLIMITED, 1),
    "zlib": (2**16, 2**13, 2**14, 2**21, 16),
    "bz2": (2**13, 2**11, 0, 2**17, 1),
    "lzma": (503_296, 2**13, 2**15, 6 * 503_296, 16),
    "zstd": (2**16, 2**13, 2**14, 2**22, 64),
    "brotli": (2**19, 2**13, 2**15, 2**22, 16),
}


def limits_of(estimator: CrossEntropyEstimator) -> dict[str, int]:
    """Empty for any backend but a codec."""
    names = _LIMITS if isinstance(estimator, Codec) else ()
    return {name: int(getattr(estimator, name)) for name in names}


def stored_limits(header: Mapping[str, Any]) -> Mapping[str, int]:
    """Empty for a plugin's model before format 3, whose limits were not recorded."""
    if header["format"] > 2:
        return dict(header["sharding"])
    return dict(zip(_LIMITS, _BEFORE_FORMAT_3.get(header["backend"], ()), strict=False))


def restore_limits(estimator: CrossEntropyEstimator, stored: Mapping[str, int]) -> None:
    """Raises ValueError for a limit that is neither the codec's own nor sensible."""
    for name, present in limits_of(estimator).items():
        if (value := int(stored.get(name, present))) != present:
            if value not in _LIMITS[name]:
                raise ValueError(f"its {name} is out of range")
            vars(estimator)[name] = value
