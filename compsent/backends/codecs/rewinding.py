"""Rewinding a primed PPMd encoder after each document, which is far cheaper than a fork.

pyppmd cannot copy an encoder, so its memory is saved and written back. That needs the layout of its
structures, which is no part of its interface: any release but those named here is forked instead.
"""

import sys
import threading
from collections.abc import Callable
from ctypes import Structure, c_char, c_size_t, c_uint8, c_uint16, c_uint32, c_uint64, sizeof

from compsent.backends.codecs.streams import Reading, Stream

_KNOWN_RELEASES = ("1.3.3",)
_SIZE_CLASSES = 38  # of the model's own allocator


class _Encoder(Structure):
    """What follows the Python object's header in a `Ppmd7Encoder`."""

    _fields_ = (
        ("lock", c_size_t),
        ("model", c_size_t),
        ("range_coder", c_size_t),
        ("flags", c_uint8 * 3),
    )


class _Model(Structure):
    """7-Zip's `CPpmd7`. Its block holds the text, then contexts on both sides of a gap."""

    _fields_ = (
        ("current_contexts", c_size_t * 3),
        ("counters", c_uint32 * 7),
        ("block_size", c_uint32),
        ("glue_count", c_uint32),
        ("block", c_size_t),
        ("gap_start", c_size_t),
        ("gap_end", c_size_t),
        ("text_end", c_size_t),
        ("contexts_start", c_size_t),
        ("block_padding", c_uint32),
        ("size_tables", c_uint8 * (_SIZE_CLASSES + 128)),
        ("free_lists", c_uint32 * _SIZE_CLASSES),
        ("symbol_tables", c_uint8 * (3 * 256)),
        ("escape_estimates", c_uint32 * (1 + 25 * 16)),
        ("binary_contexts", c_uint16 * (128 * 64)),
    )


class _RangeCoder(Structure):
    """7-Zip's `CPpmd7z_RangeEnc`, less the output, which every call sets anew."""

    _fields_ = (("low", c_uint64), ("range", c_uint32), ("cache", c_uint8), ("cached", c_uint64))


def can_rewind() -> bool:
    """Whether the installed pyppmd has the layout above."""
    import pyppmd

    return (
        sys.implementation.name == "cpython"
        and pyppmd.__version__ in _KNOWN_RELEASES
        and pyppmd.Ppmd7Encoder.__basicsize__ == object.__basicsize__ + sizeof(_Encoder)
    )


def rewinding(stream: Stream) -> Callable[[bytes], Reading]:
    """As `stream.replay`, but the history is fed only once."""
    encoder, size = stream.open()
    saved = [(memory, bytes(memory)) for memory in _state(encoder)]
    lock = threading.Lock()  # a half-restored encoder could crash the process

    def read(document: bytes) -> Reading:
        with lock:
            for memory, contents in saved:
                memory[:] = contents
            return stream.close((encoder, size), document)

    return read


def _state(encoder: object) -> list[memoryview]:
    """All of the encoder's memory that is in use."""
    start = id(encoder) + object.__basicsize__
    fields = _Encoder.from_address(start)
    model = _Model.from_address(fields.model)
    block_end = model.block + model.block_padding + model.block_size
    return [
        _memory(start, sizeof(_Encoder)),
        _memory(fields.range_coder, sizeof(_RangeCoder)),
        _memory(fields.model, sizeof(_Model)),
        _memory(model.block, model.text_end - model.block),
        _memory(model.contexts_start, model.gap_start - model.contexts_start),
        _memory(model.gap_end, block_end - model.gap_end),
    ]


def _memory(address: int, size: int) -> memoryview:
    return memoryview((c_char * size).from_address(address)).cast("B")
