"""Brotli, whose encoder takes neither a dictionary nor a copy."""

import sys
from collections.abc import Collection
from operator import methodcaller

from compsent.backends.codecs.forking import ForkedCodec
from compsent.backends.codecs.streams import Stream
from compsent.codec.amdl import PIECE
from compsent.options import Flag, Integer, Size

_LARGE = 2**20  # from this much input in its first call, the encoder works differently


class Brotli(ForkedCodec):
    """Brotli, as on the web."""

    level = Integer(5, "compression level", low=0, high=11)
    window = Size(
        2**22, "how far back it looks, rounded up to a power of two", low=2**15, high=2**24
    )
    exact = Flag(False, "do not flush between the training text and the document")

    auto_shard, auto_budget, auto_count = 2**19, 2**22, 16
    fixed_window_levels: Collection[int] = (0, 1)  # these look back 256 kB, whatever the window

    @property
    def reach(self) -> int:  # type: ignore[override]
        bits = 18 if self.level in self.fixed_window_levels else self._window_bits
        return (1 << bits) - PIECE

    @property
    def fork_above(self) -> int:  # type: ignore[override]
        return 0 if self.level > 9 else super().fork_above  # where priming is fifty times slower

    @property
    def _window_bits(self) -> int:
        return (self.window - 1).bit_length()

    def compress(self, data: bytes) -> bytes:
        import brotli

        return bytes(brotli.compress(data, quality=self.level, lgwin=self._window_bits))

    def decompress(self, data: bytes) -> bytes:
        import brotli

        return bytes(brotli.decompress(data))

    def stream(self, history: bytes) -> Stream:
        import brotli

        opening, room = [methodcaller("process", history)], sys.maxsize
        if self.level < 2:
            room = 0  # these levels forget everything between calls
        elif not self.exact:
            opening.append(methodcaller("flush"))
        elif len(history) <= _LARGE:
            room = max(0, _LARGE - 1 - len(history))
        arguments = brotli.MODE_GENERIC, self.level, self._window_bits
        closing = methodcaller("finish")
        return Stream("brotli:Compressor", arguments, opening, "process", closing, room=room)
