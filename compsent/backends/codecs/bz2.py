"""bzip2, which sees one block at a time."""

import sys
from operator import methodcaller

from compsent.backends.codecs.forking import ForkedCodec
from compsent.backends.codecs.streams import Stream
from compsent.options import Integer

_ONE_SMALL_BLOCK = 79_000  # bytes that fit level 1, though coding their runs may add a quarter


class Bz2(ForkedCodec):
    """Burrows-Wheeler block sorting, as in bzip2."""

    level = Integer(9, "block size in hundreds of kilobytes", low=1, high=9)

    auto_least, auto_shard, auto_budget = 2**11, 6 * 2**10, 96 * 2**10
    auto_whole = 0  # a longer block makes any document cheaper, so always cut equal ones

    @property
    def reach(self) -> int:  # type: ignore[override]
        return 100_000 * self.level - 19

    @property
    def fork_above(self) -> int:  # type: ignore[override]
        return self.reach  # priming saves only the blocks that it completes

    def compress(self, data: bytes) -> bytes:
        import bz2

        return bz2.compress(data, self.level)

    def decompress(self, data: bytes) -> bytes:
        import bz2

        return bz2.decompress(data)

    def stream(self, history: bytes) -> Stream:
        level, room = self.level, sys.maxsize
        if len(history) < _ONE_SMALL_BLOCK // 2:
            # Every level gives one block the same length, and the lowest is quickest to set up.
            level, room = 1, _ONE_SMALL_BLOCK - len(history)
        opening, closing = [methodcaller("compress", history)], methodcaller("flush")
        return Stream("bz2:BZ2Compressor", (level,), opening, "compress", closing, room=room)
