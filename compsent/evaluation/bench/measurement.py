"""Measuring one compressor. This runs in a fresh process, whose peak memory is then the codec's."""

import contextlib
import ctypes
import statistics
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from time import perf_counter
from typing import Protocol, runtime_checkable

from compsent.errors import InputError

_SHORTEST_SAMPLE = 0.02  # seconds; quicker passes are repeated within a sample
_SLOW_PASS = 1.0  # seconds


@runtime_checkable
class Compressor(Protocol):
    """What a backend must have to be measured."""

    def compress(self, data: bytes) -> bytes: ...
    def decompress(self, data: bytes) -> bytes: ...


@dataclass(frozen=True)
class Speed:
    """Millions of uncompressed bytes a second, by the wall clock, for each repeat."""

    samples: list[float]

    @property
    def median(self) -> float:
        return statistics.median(self.samples)

    @property
    def spread(self) -> float | None:
        """Half the range, as a share of the median. A single sample has none."""
        half = (max(self.samples) - min(self.samples)) / 2
        return half / self.median if len(self.samples) > 1 else None


@dataclass(frozen=True)
class Measurement:
    """What a compressor did with a payload."""

    compressed_bytes: int
    compression: Speed
    decompression: Speed | None  # None without `decompress`; otherwise the round trip held
    peak_bytes: int


def measure(codec: Compressor, blocks: Sequence[bytes], repeats: int | None) -> Measurement:
    """One round trip to warm up, verify and find the peak memory, and then the timed repeats."""
    size, before = sum(map(len, blocks)), _restart_peak()
    packed = list(map(codec.compress, blocks))
    try:
        if any(codec.decompress(p) != block for p, block in zip(packed, blocks, strict=True)):
            raise InputError("the round trip failed: decompress did not give the input back")
        reversible = True
    except NotImplementedError:
        reversible = False
    peak = _peak() - before
    return Measurement(
        sum(map(len, packed)),
        _time(codec.compress, blocks, size, repeats),
        _time(codec.decompress, packed, size, repeats) if reversible else None,
        peak,
    )


def _time(
    work: Callable[[bytes], bytes], blocks: Sequence[bytes], size: int, repeats: int | None
) -> Speed:
    samples: list[float] = []
    while len(samples) < (repeats or 5):
        passes, seconds, start = 0, 0.0, perf_counter()
        while seconds < _SHORTEST_SAMPLE:
            for block in blocks:
                work(block)
            passes, seconds = passes + 1, perf_counter() - start
        samples.append(passes * size / seconds / 1e6)
        if seconds > _SLOW_PASS:
            repeats = repeats or 3
    return Speed(samples)


def _restart_peak() -> int:
    """Forget this process's peak so far, where the system allows, and give the new one."""
    if sys.platform == "linux":
        with contextlib.suppress(AttributeError):  # only glibc has it
            ctypes.CDLL(None).malloc_trim(0)  # or the codec would reuse freed memory unseen
        with contextlib.suppress(OSError):
            Path("/proc/self/clear_refs").write_text("5")
    return _peak()


def _peak() -> int:
    """The most resident memory that this process has had, in bytes."""
    if sys.platform == "linux":  # where getrusage would start from the parent's peak
        return int(Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]) * 1024
    if sys.platform == "win32":
        import psutil

        return int(psutil.Process().memory_info().peak_wset)
    import resource

    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit
