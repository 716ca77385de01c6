"""Measuring one compressor. This runs in a fresh process, whose peak memory is then the codec's."""

import statistics
import sys
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial
from math import ceil
from time import perf_counter
from typing import Any

from compsent.arrays import as_bytes
from compsent.errors import InputError
from compsent.estimator import CrossEntropyEstimator
from compsent.evaluation.bench import usage
from compsent.evaluation.bench.coders import Coder, Pass
from compsent.evaluation.bench.payload import Payload

# Seconds; quicker passes are repeated within a sample. Windows counts CPU time in ticks of 16 ms.
_SHORTEST_SAMPLE = 0.2 if sys.platform == "win32" else 0.02
_SLOW_PASS, _VERY_SLOW_PASS = 1.0, 10.0  # seconds


@dataclass(frozen=True)
class Speed:
    """Millions of uncompressed bytes a second."""

    samples: list[float]  # by the clock, for each repeat
    cpu: float | None = None  # by CPU time, over all repeats
    cpu_share: float = 1.0  # CPU time over time on the clock
    by_portion: list[float] = field(default_factory=list)  # by the clock, over all repeats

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

    sizes: list[int]  # compressed bytes, for each portion
    compression: Speed
    decompression: Speed | None  # None without `decompress`; otherwise the round trip held
    peak_bytes: int
    lengths_only: bool = False  # whether the sizes are code lengths, with no bytes written
    has_dictionary: bool = False


def measure(backend: CrossEntropyEstimator, payload: Payload, repeats: int | None) -> Measurement:
    """One round trip to warm up, verify and find the peak memory, and then the timed repeats."""
    plain, sizes = [p.blocks for p in payload.portions], [p.size for p in payload.portions]
    clock, before = usage.CpuClock(), usage.restart_peak()
    coder = Coder.of(backend, payload.dictionary)
    packing = _Stopwatch(coder.pack, plain, sizes, clock)
    packed = packing.run(list if coder.lengths_only else _copies)
    unpacking = _Stopwatch(coder.unpack, packed, sizes, clock) if coder.unpack else None
    try:
        if unpacking and unpacking.run(_copies) != plain:
            raise InputError("the round trip failed: decompress did not give the input back")
    except NotImplementedError:
        unpacking = None
    peak = usage.peak() - before
    if clock.follow_children():
        largest = max(payload.blocks, key=len)
        peak += usage.children_peak(lambda: list(coder.pack([largest])))
    return Measurement(
        [ceil(sum(own) / 8) if coder.lengths_only else sum(map(len, own)) for own in packed],
        packing.speed(repeats),
        unpacking.speed(repeats) if unpacking else None,
        peak,
        coder.lengths_only,
        coder.has_dictionary,
    )


def _copies(outputs: Iterable[Any]) -> list[bytes]:
    return list(map(as_bytes, outputs))  # one by one, in case a codec reuses its buffer


class _Stopwatch:
    """Times passes of one step over every portion."""

    def __init__(
        self, work: Pass, inputs: Sequence[Sequence[Any]], sizes: list[int], clock: usage.CpuClock
    ) -> None:
        self._work, self._inputs, self._sizes, self._clock = work, inputs, sizes, clock
        self._reset()

    def _reset(self) -> None:
        self._seconds, self._cpu, self._passes = [0.0] * len(self._inputs), 0.0, 0

    def run(self, collect: Callable[[Iterable[Any]], Any], at_least: float = 0) -> list[Any]:
        """Make passes for `at_least` seconds, and give what `collect` made of the last one."""
        cpu, start = self._clock(), perf_counter()
        now = start
        while True:
            results = []
            for number, blocks in enumerate(self._inputs):
                results.append(collect(self._work(blocks)))
                earlier, now = now, perf_counter()
                self._seconds[number] += now - earlier
            self._passes += 1
            if now - start >= at_least:
                self._cpu += self._clock() - cpu
                return results

    def speed(self, repeats: int | None) -> Speed:
        """After the warm-up, which counts as a repeat only if it was very slow."""
        megabytes, warm_up = sum(self._sizes) / 1e6, sum(self._seconds)
        if warm_up > _VERY_SLOW_PASS:
            samples, repeats = [megabytes / warm_up], repeats or 1
        else:
            samples, repeats = [], repeats or (3 if warm_up > _SLOW_PASS else 5)
            self._reset()
        while len(samples) < repeats:
            passes, seconds = self._passes, sum(self._seconds)
            self.run(partial(deque, maxlen=0), _SHORTEST_SAMPLE)
            samples.append((self._passes - passes) * megabytes / (sum(self._seconds) - seconds))
        pairs = zip(self._sizes, self._seconds, strict=True)
        return Speed(
            samples,
            self._passes * megabytes / self._cpu if self._cpu > 0 else None,
            self._cpu / sum(self._seconds),
            [self._passes * size / 1e6 / (seconds or 1e-9) for size, seconds in pairs],
        )
