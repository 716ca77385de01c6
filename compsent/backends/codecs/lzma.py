"""LZMA as a raw stream, since .xz pads its sizes to multiples of four."""

from operator import methodcaller
from typing import Any

from compsent.backends.codecs.forking import ForkedCodec
from compsent.backends.codecs.streams import Stream
from compsent.codec.amdl import PIECE
from compsent.options import Flag, Integer, OrWord, Size

_WINDOW_BITS = (18, 20, 21, 22, 22, 23, 23, 24, 25, 26)  # by level, as in xz

# The encoder holds back its last 4,370 bytes, which every fork would have to encode. A run is
# the cheapest thing to leave it with.
_PADDING = b"\n" * 4608


class Lzma(ForkedCodec):
    """LZMA, as in xz and 7-Zip."""

    level = Integer(3, "compression level", low=0, high=9)
    window = OrWord(Size(0, "how far back it looks", low=2**15, high=2**30), "auto")
    exact = Flag(False, "do not pad the training text with newlines before the document")

    auto_shard = 2**19 - PIECE - len(_PADDING)  # a window past a power of two doubles the tables
    auto_budget, auto_count = 6 * auto_shard, 16

    @property
    def reach(self) -> int:  # type: ignore[override]
        return self._window - PIECE - (0 if self.exact else len(_PADDING))

    @property
    def fork_above(self) -> int:  # type: ignore[override]
        # From level 4, clearing a new encoder's tables costs more than a fork.
        return 0 if self._padding or self.level > 3 else super().fork_above

    @property
    def _padding(self) -> bytes:
        return b"" if self.exact or self.shard == "none" else _PADDING

    @property
    def _window(self) -> int:
        return 1 << _WINDOW_BITS[self.level] if self.window == "auto" else int(self.window)

    def _filters(self, window: int) -> list[dict[str, Any]]:
        import lzma

        return [{"id": lzma.FILTER_LZMA1, "preset": self.level, "dict_size": window}]

    def compress(self, data: bytes) -> bytes:
        import lzma

        return lzma.compress(data, lzma.FORMAT_RAW, filters=self._filters(self._window))

    def decompress(self, data: bytes) -> bytes:
        import lzma

        return lzma.decompress(data, lzma.FORMAT_RAW, filters=self._filters(self._window))

    def stream(self, history: bytes) -> Stream:
        import lzma

        window, history = self._window, history + self._padding
        if (self.sharded or self._padding) and self.shard == self.window == "auto":
            # Smaller tables leave a fork fewer pages to copy. Only shards meet texts in pieces.
            window = len(history) + (PIECE if self.sharded else 4 * PIECE)
        arguments = lzma.FORMAT_RAW, -1, None, self._filters(window)
        # One call would return with most of the history still waiting, for every fork to redo.
        opening = [methodcaller("compress", part) for part in (history[:-1], history[-1:])]
        return Stream("lzma:LZMACompressor", arguments, opening, "compress", methodcaller("flush"))
