"""Deflate, whose encoder can be copied once primed."""

import zlib

from compsent.backends.codecs.amdl import Codec, Meter
from compsent.options import Integer


class Zlib(Codec):
    """Deflate, as in gzip and zip."""

    level = Integer(6, "compression level", low=1, high=9)

    auto_budget = 2**20

    def compress(self, data: bytes) -> bytes:
        return zlib.compress(data, self.level)

    def decompress(self, data: bytes) -> bytes:
        return zlib.decompress(data)

    def prime(self, history: bytes) -> Meter:
        primed = zlib.compressobj(self.level)
        primed.compress(history)
        pending = len(primed.copy().flush())

        def bits(document: bytes) -> float:
            encoder = primed.copy()
            return 8 * (len(encoder.compress(document)) + len(encoder.flush()) - pending)

        return bits
