"""Deflate, whose encoder can be copied once primed."""

import zlib

from compsent.codec.amdl import Codec, Meter, Routine
from compsent.options import Flag, Integer, Size


class Zlib(Codec):
    """Deflate, as in gzip and zip."""

    level = Integer(4, "compression level", low=1, high=9)
    window = Size(2**15, "how far back it looks, rounded up to a power of two", low=512, high=2**15)
    exact = Flag(False, "compress each shard with the document, not as its dictionary")

    auto_whole, auto_budget, auto_count = 2**14, 2**21, 16
    takes_dictionary = True

    @property
    def reach(self) -> int:  # type: ignore[override]
        return (1 << self._window_bits) - 262  # the rest of the window is for looking ahead

    @property
    def _window_bits(self) -> int:
        return (self.window - 1).bit_length()

    def compress(self, data: bytes) -> bytes:
        return zlib.compress(data, self.level, self._window_bits)

    def decompress(self, data: bytes) -> bytes:
        return zlib.decompress(data)

    def routines(self, dictionary: bytes) -> tuple[Routine, Routine]:
        if not dictionary:
            return super().routines(dictionary)
        primed = zlib.compressobj(self.level, wbits=self._window_bits, zdict=dictionary)

        def compress(data: bytes) -> bytes:
            encoder = primed.copy()
            return encoder.compress(data) + encoder.flush()

        return compress, lambda data: zlib.decompressobj(zdict=dictionary).decompress(data)

    def prime(self, history: bytes) -> Meter:
        if self.sharded and not self.exact:
            # This leaves no block of history half-written, for every document to finish.
            primed = zlib.compressobj(self.level, wbits=self._window_bits, zdict=history)
        else:
            primed = zlib.compressobj(self.level, wbits=self._window_bits)
            primed.compress(history)
        alone = len(primed.copy().flush())

        def bits(document: bytes) -> float:
            encoder = primed.copy()
            return 8 * (len(encoder.compress(document)) + len(encoder.flush()) - alone)

        return bits
