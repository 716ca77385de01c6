"""PPMd variant H, measured in fractional bits."""

from collections.abc import Callable
from math import log2
from operator import methodcaller
from typing import Any

from compsent.backends.codecs.forking import ForkedCodec
from compsent.backends.codecs.rewinding import can_rewind, rewinding
from compsent.backends.codecs.streams import Reading, Stream
from compsent.errors import InputError
from compsent.options import Integer

_MOST_MEMORY = 2**32 - 2**8
_LEAST_ROOM, _MOST_ROOM = 2**15, 2**18  # for a document; a longer one gets a model of its own

# Flushing zeroes the range coder's lower end and keeps its width. Bytes that UTF-8 lacks lie at
# the very top of the range, so coding them next writes that width out.
_PROBE = methodcaller("encode", bytes(range(0xFF, 0xF4, -1)))


class Ppmd(ForkedCodec):
    """Prediction by partial matching, as in 7-Zip: the first paper's compressor."""

    order = Integer(6, "context length in bytes", low=2, high=64)

    whole_bytes = releases_gil = False
    auto_least, auto_whole, auto_shard = 2**12, 2**13, 2**19
    auto_budget, auto_count = 2**22, 16

    @property
    def reach(self) -> int:  # type: ignore[override]
        return _MOST_MEMORY // self._memory_per_byte - _MOST_ROOM

    @property
    def fork_above(self) -> int:  # type: ignore[override]
        # Rewinding copies the whole model, and a fork only the pages that a document touches.
        return 2**25 // self.order if can_rewind() else super().fork_above

    @property
    def _memory_per_byte(self) -> int:
        # A full model restarts in silence. Random data, said twice, takes about 7 x order + 16.
        return 8 * self.order + 16

    def _memory(self, size: int) -> int:
        """Enough for `size` bytes and a document. What stays untouched is never resident."""
        if size > self.reach:
            raise InputError(
                f"ppmd of order {self.order} holds {self.reach:,} bytes at most, not {size:,}; "
                "lower its order, or set a shard size"
            )
        return (size + _room(size)) * self._memory_per_byte

    def compress(self, data: bytes) -> bytes:
        from pyppmd import Ppmd7Encoder

        encoder: Any = Ppmd7Encoder(self.order, self._memory(len(data)))
        return b"".join([len(data).to_bytes(4), encoder.encode(data), encoder.flush()])

    def decompress(self, data: bytes) -> bytes:
        from pyppmd import Ppmd7Decoder

        size = int.from_bytes(data[:4])
        decoder: Any = Ppmd7Decoder(self.order, self._memory(size))
        return bytes(decoder.decode(data[4:], size)) if size else b""

    def stream(self, history: bytes) -> Stream:
        arguments = self.order, self._memory(len(history))
        opening, closing = [methodcaller("encode", history)], methodcaller("flush")
        room = _room(len(history))
        return Stream("pyppmd:Ppmd7Encoder", arguments, opening, "encode", closing, _PROBE, room)

    def reader(self, stream: Stream) -> Callable[[bytes], Reading]:
        return rewinding(stream) if can_rewind() else super().reader(stream)

    def length(self, reading: Reading) -> float:
        size, probed = reading
        width = int.from_bytes(probed) / 256 ** (len(probed) - 5)
        return 8 * size - log2(width)


def _room(history: int) -> int:
    """A document longer than its history loses little by priming again."""
    return min(max(history, _LEAST_ROOM), _MOST_ROOM)
