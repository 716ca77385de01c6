"""Compression: a range coder, driven by the language model's probabilities.

The decoder must get the encoder's probabilities to the last bit, and floating-point sums depend on
the shapes of the tensors. So both run the very same steps, a token at a time. A step costs little
more for many texts than for one, so the input is cut into lanes that advance together.
"""

import struct
import zlib
from collections.abc import Callable

import constriction
import numpy as np
import transformers
from numpy.typing import NDArray

from compsent import InputError
from compsent_lm.devices import using_threads
from compsent_lm.network import Network
from compsent_lm.tokens import Vocabulary, equal_runs

Symbols = NDArray[np.int32]

_HEADER = struct.Struct("<II")  # the number of tokens, or 0 for zlib; the input's CRC-32
_LANE = 512  # tokens, each lane starting with no context
_LANES = 16  # at once
_MOST_UNPRINTABLE = 0.1  # of the characters of a text
_CATEGORICAL = constriction.stream.model.Categorical(lazy=True)


def compress(network: Network, vocabulary: Vocabulary, data: bytes) -> bytes:
    """What is not text goes to zlib: the model would be slow on it, and do worse."""
    text = data.decode(errors="surrogateescape")
    ids = vocabulary.encode(text).ids if _is_text(text) else []
    if not ids or vocabulary.decode(ids) != text:
        return _HEADER.pack(0, zlib.crc32(data)) + zlib.compress(data, 9, wbits=-15)
    encoder, tokens = constriction.stream.queue.RangeEncoder(), np.array(ids, dtype=np.int32)

    def write(places: list[int], probabilities: NDArray[np.float32]) -> Symbols:
        encoder.encode(tokens[places], _CATEGORICAL, probabilities)
        return tokens[places]

    _predict(network, len(ids), write)
    words: bytes = encoder.get_compressed().astype("<u4").tobytes()
    return _HEADER.pack(len(ids), zlib.crc32(data)) + words


def decompress(network: Network, vocabulary: Vocabulary, packed: bytes) -> bytes:
    try:
        (count, checksum), body = _HEADER.unpack_from(packed), packed[_HEADER.size :]
        if count:
            text = vocabulary.decode(_read_tokens(network, count, body))
            data = text.encode(errors="surrogateescape")
        else:
            data = zlib.decompress(body, wbits=-15)
        if zlib.crc32(data) == checksum:
            return data
    except (AssertionError, ValueError, struct.error, zlib.error):  # the first is constriction's
        pass
    raise InputError(
        "lm cannot decompress this; it needs the undamaged data, and the model, libraries and "
        "kind of processor that compressed it"
    )


def _read_tokens(network: Network, count: int, body: bytes) -> list[int]:
    if count > 2**12 * len(body):
        raise ValueError("no token is that cheap")
    decoder = constriction.stream.queue.RangeDecoder(np.frombuffer(body, "<u4").astype(np.uint32))
    tokens = np.zeros(count, dtype=np.int32)

    def read(places: list[int], probabilities: NDArray[np.float32]) -> Symbols:
        tokens[places] = decoder.decode(_CATEGORICAL, probabilities)
        return tokens[places]

    _predict(network, count, read)
    return list(tokens.tolist())


def _predict(
    network: Network, count: int, code: Callable[[list[int], NDArray[np.float32]], Symbols]
) -> None:
    """Give `code` some places in the input and their probabilities; it answers with the tokens."""
    lanes = equal_runs(range(count), min(_LANE, network.context))
    with using_threads(1):  # their number could change the sums
        for group in equal_runs(lanes, _LANES):
            cache, latest = transformers.DynamicCache(), np.full(len(group), network.start)
            for step in range(max(map(len, group))):
                running = [number for number, lane in enumerate(group) if step < len(lane)]
                probabilities = network.next_probabilities(latest, cache)[running]
                latest[running] = code([group[number][step] for number in running], probabilities)


def _is_text(text: str) -> bool:
    unprintable = sum(not (character.isprintable() or character.isspace()) for character in text)
    return unprintable <= _MOST_UNPRINTABLE * len(text)
