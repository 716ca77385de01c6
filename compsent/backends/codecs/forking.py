"""Codecs that are primed once and forked for each document."""

from abc import abstractmethod
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from compsent.arrays import Floats
from compsent.backends.codecs.amdl import Codec, Meter
from compsent.backends.codecs.helper import Helper, can_fork
from compsent.backends.codecs.local import Local
from compsent.backends.codecs.shards import Layout
from compsent.backends.codecs.streams import Reading, Stream


class ForkedCodec(Codec):
    """A codec with a streaming encoder that cannot be copied."""

    fork_above = 2**12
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

    @cached_property
    def _helper(self) -> Local[Helper]:
        return Local()  # it outlasts a fit, as starting one costs more than a small fold

    def _use(self, layout: Layout) -> None:
        super()._use(layout)
        self._streams: Local[list[Stream]] = Local()

    def _measure(self, documents: Sequence[bytes]) -> Floats:
        if max(map(len, self._shards)) <= self.fork_above or not can_fork():
            return super()._measure(documents)
        with (
            self._streams.hold(lambda: list(map(self.stream, self._shards))) as streams,
            self._helper.hold(Helper) as helper,
        ):
            room = min(stream.room for stream in streams)
            readings = helper.read(streams, [b"", *(d for d in documents if len(d) <= room)])
        lengths = np.array([list(map(self.length, row)) for row in readings])
        fits = np.array([len(document) <= room for document in documents])
        bits = np.empty((len(self._shards), len(documents)))
        bits[:, fits] = (lengths[1:] - lengths[0]).T
        if not fits.all():
            bits[:, ~fits] = super()._measure([d for d in documents if len(d) > room])
        return bits
