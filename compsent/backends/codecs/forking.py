"""Codecs that are primed once and forked for each document."""

from abc import abstractmethod
from collections.abc import Sequence
from itertools import compress as select

import numpy as np

from compsent.arrays import Floats
from compsent.backends.codecs.helper import Helper, can_fork
from compsent.backends.codecs.streams import Reading, Stream
from compsent.codec.amdl import Codec, Meter
from compsent.codec.local import Local
from compsent.codec.shards import ShardLayout


class ForkedCodec(Codec):
    """A codec with a streaming encoder that cannot be copied."""

    spare_characters = 0  # each document costs a fork, however short it is

    fork_above = 2**13
    """Shards up to this long are compressed again for each document, which is as quick."""

    @abstractmethod
    def stream(self, history: bytes) -> Stream:
        """How to compress `history` and then a document."""

    def length(self, reading: Reading) -> float:
        """The bits in a finished stream."""
        return 8 * reading[0]

    def prime(self, history: bytes) -> Meter:
        """The route without a fork, which gives the same numbers."""
        stream = self.stream(history)
        alone = self.length(stream.replay(b""))

        def bits(document: bytes) -> float:
            if len(document) > stream.room:
                return self.length(self.stream(history + document).replay(b"")) - alone
            return self.length(stream.replay(document)) - alone

        return bits

    def __init__(self, **options: object) -> None:
        super().__init__(**options)
        self._helper: Local[Helper] = Local()  # it outlasts a fit: starting one costs a small fold

    def _use(self, layout: ShardLayout) -> None:
        super()._use(layout)
        self._streams: Local[tuple[list[Stream], Floats]] = Local()

    def _measure(self, documents: Sequence[bytes]) -> Floats:
        if max(map(len, self._shards)) <= self.fork_above or not can_fork():
            return super()._measure(documents)
        with (
            self._helper.hold(Helper) as helper,
            self._streams.hold(lambda: self._open(helper)) as (streams, alone),
        ):
            room = min(stream.room for stream in streams)
            fits = np.array([len(document) <= room for document in documents])
            bits = np.empty((len(streams), len(documents)))
            readings = helper.read(streams, list(select(documents, fits)))
        bits[:, fits] = self._lengths(readings) - alone
        if not fits.all():
            bits[:, ~fits] = super()._measure(list(select(documents, ~fits)))
        return bits

    def _open(self, helper: Helper) -> tuple[list[Stream], Floats]:
        """The shards' streams, and their lengths with no document."""
        streams = list(map(self.stream, self._shards))
        return streams, self._lengths(helper.read(streams, [b""]))

    def _lengths(self, readings: list[list[Reading]]) -> Floats:
        lengths = [self.length(reading) for row in readings for reading in row]
        return np.reshape(lengths, (len(readings), len(self._shards))).T
