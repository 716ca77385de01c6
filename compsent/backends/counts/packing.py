"""Whole numbers in few bits, by Rice's code, for the tables of model files.

Each number's low bits are stored plainly, and the rest in unary. A number takes at least one bit,
so a file cannot unpack into more than 64 times its size. Readers raise ValueError.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from compsent.arrays import Rows
from compsent.backends.counts.keys import SPARE_BITS, Keys

Packed = NDArray[np.uint8]

_HEADER = 9  # bytes: eight of how many numbers there are, and one of how many bits are plain
_MOST_PLAIN = 48


def pack(numbers: NDArray[Any]) -> Packed:
    """Numbers from 0 to 2**48, in about `2 + log2(their mean)` bits each."""
    numbers = numbers.astype("<i8", copy=False)
    plain = int(np.log2(max(1.0, float(numbers.mean())))) if len(numbers) else 0
    header = np.frombuffer(len(numbers).to_bytes(8, "little") + bytes([plain]), np.uint8)
    octets = np.ascontiguousarray(numbers).view(np.uint8).reshape(-1, 8)
    whole, loose = divmod(plain, 8)
    planes = [np.packbits(octets[:, whole] & 1 << bit) for bit in range(loose)]
    ends = np.cumsum((numbers >> plain) + 1)
    unary = np.zeros(ends.max(initial=0), dtype=bool)
    unary[ends - 1] = True
    return np.concatenate([header, *octets.T[:whole], *planes, np.packbits(unary)])


def unpack(packed: NDArray[Any]) -> Rows:
    """The reverse of `pack`."""
    if packed.dtype != np.uint8 or packed.ndim != 1 or len(packed) < _HEADER:
        raise ValueError("a table is not packed numbers")
    count, plain = int.from_bytes(packed[:8].tobytes(), "little"), int(packed[8])
    (whole, loose), plane = divmod(plain, 8), -(-count // 8)
    planes_at = _HEADER + whole * count
    unary_at = planes_at + loose * plane
    ends = np.unpackbits(packed[unary_at:]).view(bool).nonzero()[0]
    if len(ends) != count or plain > _MOST_PLAIN:
        raise ValueError("a table's packed numbers do not add up")

    numbers = np.diff(ends, prepend=-1).astype("<i8", copy=False)
    numbers -= 1
    numbers <<= plain
    octets = numbers.view(np.uint8).reshape(-1, 8)
    octets.T[:whole] = packed[_HEADER:planes_at].reshape(whole, count)
    last = np.zeros(count, dtype=np.uint8)
    for bit, bits in enumerate(packed[planes_at:unary_at].reshape(loose, plane)):
        last |= np.unpackbits(bits, count=count) * np.uint8(1 << bit)
    octets[:, whole] |= last
    if numbers.min(initial=0) < 0:
        raise ValueError("a table's packed numbers are out of range")
    return numbers


def pack_ascending(numbers: NDArray[Any]) -> Packed:
    """By their gaps, which are smaller."""
    return pack(np.diff(numbers.astype(np.int64, copy=False), prepend=0))


def unpack_ascending(packed: NDArray[Any], limit: int) -> Rows:
    """The reverse of `pack_ascending`, for numbers that must be below `limit`."""
    gaps = unpack(packed)
    if len(gaps) and gaps.sum(dtype=float) >= limit:
        raise ValueError("a table's entries do not fit the rest")
    return np.cumsum(gaps, out=gaps)


def pack_keys(keys: Keys) -> Packed:
    """Ascending keys: a million take under four bytes each."""
    return pack_ascending(keys >> np.uint64(SPARE_BITS))


def unpack_keys(packed: NDArray[Any]) -> Keys:
    """The reverse of `pack_keys`."""
    return unpack_ascending(packed, 2 ** (64 - SPARE_BITS)).view(np.uint64) << np.uint64(SPARE_BITS)
