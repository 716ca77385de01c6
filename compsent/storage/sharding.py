"""A codec's model is fitted again on loading, so it keeps the limits that its shards were cut by.

A later release, of compsent or of a plugin, can then change them and leave stored models alone.
"""

from collections.abc import Mapping

from compsent.codec.amdl import UNLIMITED, Codec
from compsent.estimator import CrossEntropyEstimator

_LIMITS = ("auto_shard", "auto_least", "auto_whole", "auto_budget", "auto_count")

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


def limits_before_format_3(backend: str) -> dict[str, int]:
    """Empty for a plugin, whose limits were not recorded."""
    return dict(zip(_LIMITS, _BEFORE_FORMAT_3.get(backend, ()), strict=False))


def restore_limits(estimator: CrossEntropyEstimator, stored: Mapping[str, int]) -> None:
    """Only these names are ever set, whatever a file holds."""
    vars(estimator).update({name: int(stored[name]) for name in _LIMITS if name in stored})
