"""Codecs that are primed once and forked for each document."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import chain
from itertools import compress as select
from math import isqrt

import numpy as np

from compsent.arrays import Floats, lengths_of, shares
from compsent.backends.codecs.helper import Helpers, can_fork
from compsent.backends.codecs.streams import Reading, Stream
from compsent.codec.amdl import Codec, Meter
from compsent.codec.local import Local
from compsent.codec.shards import Shard

_LARGE_SHARD = 2**20
_FORK_COST = 2**14  # in bytes of priming that take as long
_MOST_COPIED = 2**19  # bytes; beyond this, each copy slows every fork by more than it saves


class ForkedCodec(Codec):
    """A codec with a streaming encoder that cannot be copied."""

    fork_above = 2**13
    """Shards up to this long are measured in this process, which is as quick."""

    releases_gil = True
    """Whether threads can share that work."""

    @abstractmethod
    def stream(self, history: bytes) -> Stream:
        """How to compress `history` and then a document."""

    def length(self, reading: Reading) -> float:
        """The bits in a finished stream."""
        return 8 * reading[0]

    def reader(self, stream: Stream) -> Callable[[bytes], Reading]:
        """How to finish `stream` with one document after another, in this process."""
        return stream.replay

    def prime(self, history: bytes) -> Meter:
        """The route without a fork, which gives the same numbers."""
        stream = self.stream(history)
        read = self.reader(stream)
        alone = self.length(read(b""))

        def bits(document: bytes) -> float:
            if len(document) > stream.room:
                return self.length(self.stream(history + document).replay(b"")) - alone
            return self.length(read(document)) - alone

        return bits

    def __init__(self, **options: object) -> None:
        super().__init__(**options)
        self._helpers: Local[Helpers] = Local()  # they outlast a fit, being slow to start

    def _use(self, shards: list[Shard]) -> None:
        super()._use(shards)
        self._streams: Local[tuple[list[Stream], Floats]] = Local()

    def _measure(self, documents: Sequence[bytes]) -> Floats:
        if max(len(shard.text) for shard in self.shards) <= self.fork_above or not can_fork():
            return super()._measure(documents)
        is_large = min(len(shard.text) for shard in self.shards) > _LARGE_SHARD
        with (
            self._helpers.hold(lambda: Helpers(huge_pages=is_large)) as helpers,
            self._streams.hold(lambda: self._open(helpers)) as (streams, alone),
        ):
            room = min(stream.room for stream in streams)
            fits = lengths_of(documents) <= room
            bits = np.empty((len(streams), len(documents)))
            fitting = list(select(documents, fits))
            readings = helpers.read(streams, fitting, self._copies(len(fitting)), self.threads)
        bits[:, fits] = self._lengths(readings) - alone
        if not fits.all():
            bits[:, ~fits] = super()._measure(list(select(documents, ~fits)))
        return bits

    def _copies(self, documents: int) -> int:
        """How often to prime every shard. Each copy spares forks, so small shards repay a few."""
        size = sum(len(shard.text) for shard in self.shards)
        return max(1, min(isqrt(documents * _FORK_COST // size), _MOST_COPIED // size))

    def _read(self, meters: list[Meter], documents: Sequence[bytes]) -> list[list[float]]:
        if self.threads == 1 or not self.releases_gil:
            return super()._read(meters, documents)
        read = partial(super()._read, documents=documents)
        own, *others = shares(meters, min(self.threads, len(meters)))
        with ThreadPoolExecutor(self.threads) as pool:
            theirs = pool.map(read, others)
            return list(chain(read(own), *theirs))

    def _open(self, helpers: Helpers) -> tuple[list[Stream], Floats]:
        """The shards' streams, and their lengths with no document."""
        streams = [self.stream(shard.text) for shard in self.shards]
        return streams, self._lengths(helpers.read(streams, [b""], cores=self.threads))

    def _lengths(self, readings: list[list[Reading]]) -> Floats:
        lengths = [self.length(reading) for row in readings for reading in row]
        return np.reshape(lengths, (len(readings), len(self.shards))).T
