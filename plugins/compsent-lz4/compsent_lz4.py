"""The lz4 backend for compsent."""

from collections.abc import Callable
from functools import partial

import lz4.block

from compsent import Codec, hookimpl
from compsent.options import Integer


class Lz4Codec(Codec):
    """LZ4 in its high-compression mode: repeats only, with no entropy coder."""

    level = Integer(9, "compression level", low=1, high=12)
    reach = 64 * 1024  # how many bytes back the compressor can see
    auto_budget = 1024 * 1024  # bytes of training text per class: LZ4 is fast enough for more
    takes_dictionary = True

    def compress(self, data: bytes, history: bytes = b"") -> bytes:
        return lz4.block.compress(data, "high_compression", compression=self.level, dict=history)

    def decompress(self, data: bytes, history: bytes = b"") -> bytes:
        return lz4.block.decompress(data, dict=history)

    def routines(self, dictionary: bytes) -> tuple[Callable[[bytes], bytes], ...]:
        return partial(self.compress, history=dictionary), partial(
            self.decompress, history=dictionary
        )

    def prime(self, history: bytes) -> Callable[[bytes], float]:
        empty = len(self.compress(b""))
        return lambda document: 8 * (len(self.compress(document, history)) - empty)


@hookimpl
def compsent_backends() -> dict[str, type[Codec]]:
    return {"lz4": Lz4Codec}
