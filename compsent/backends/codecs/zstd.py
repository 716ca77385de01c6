"""Zstandard, with the training text as a dictionary that is indexed once."""

from typing import TYPE_CHECKING

from compsent.codec.amdl import Codec, Meter, Routine
from compsent.options import Flag, Integer, OrWord, Size

if TYPE_CHECKING:
    from zstandard import ZstdCompressionParameters


class Zstd(Codec):
    """Zstandard, with the training text as its dictionary."""

    level = Integer(6, "compression level; below 0 is faster, and 0 means 3", low=-(2**17), high=22)
    window = OrWord(
        Size(0, "how far back it looks, rounded up to a power of two", low=2**10, high=2**27),
        "auto",
    )
    exact = Flag(False, "compress the training text again with each document")

    auto_whole, auto_budget, auto_count = 2**14, 2**22, 64
    takes_dictionary = True

    @property
    def reach(self) -> int:  # type: ignore[override]
        chosen = self._parameters()
        indexed = max(chosen.hash_log + 3, chosen.chain_log + 1)  # the most that a dictionary has
        return 1 << min(chosen.window_log, indexed)

    @property
    def _window_bits(self) -> int:
        """0 for the level's own."""
        return 0 if self.window == "auto" else (int(self.window) - 1).bit_length()

    def _parameters(self, size: int = 0, history: int = 0) -> "ZstdCompressionParameters":
        from zstandard import ZstdCompressionParameters

        wanted = {"source_size": size, "dict_size": history}
        if self._window_bits:
            wanted["window_log"] = self._window_bits
        return ZstdCompressionParameters.from_level(self.level, **wanted)

    def compress(self, data: bytes) -> bytes:
        from zstandard import ZstdCompressor

        return ZstdCompressor(compression_params=self._parameters(len(data))).compress(data)

    def decompress(self, data: bytes) -> bytes:
        from zstandard import ZstdDecompressor

        return ZstdDecompressor().decompressobj().decompress(data)

    def routines(self, dictionary: bytes) -> tuple[Routine, Routine]:
        import zstandard

        shared = zstandard.ZstdCompressionDict(dictionary) if dictionary else None
        # With only these two set, the library fits the other parameters to each input's size.
        parameters = zstandard.ZstdCompressionParameters(
            compression_level=self.level, window_log=self._window_bits, write_dict_id=True
        )
        compressor = zstandard.ZstdCompressor(dict_data=shared, compression_params=parameters)
        return compressor.compress, zstandard.ZstdDecompressor(shared).decompress

    def prime(self, history: bytes) -> Meter:
        import zstandard

        if self.exact:
            return super().prime(history)
        dictionary = zstandard.ZstdCompressionDict(history, zstandard.DICT_TYPE_RAWCONTENT)
        dictionary.precompute_compress(compression_params=self._parameters(history=len(history)))
        compressor = zstandard.ZstdCompressor(self.level, dictionary)

        def size(document: bytes) -> int:
            encoder = compressor.compressobj()  # compress() would copy the dictionary's tables
            return len(encoder.compress(document)) + len(encoder.flush())

        alone = size(b"")
        return lambda document: 8 * (size(document) - alone)
