"""The bytes that a benchmark compresses."""

import hashlib
import sys
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import BinaryIO, Self

from compsent.codec.shards import encode
from compsent.corpus import Corpus
from compsent.corpus.forms.streams import STANDARD_INPUT, naming_trouble, unzipped
from compsent.errors import InputError

MOST_BYTES = 2**30  # several copies are in memory at once


@dataclass(frozen=True, repr=False)
class Portion:
    """One file or corpus, as blocks, each of which is compressed on its own."""

    name: str
    blocks: list[bytes]
    is_text: bool = False  # whether a character is a code point, or else a byte

    @classmethod
    def of_corpus(cls, corpus: Corpus, *, records: bool = False) -> Self:
        """The texts as read, as UTF-8: each alone, or as one block with a newline after each."""
        blocks = list(map(encode, corpus.texts))
        blocks = list(filter(None, blocks)) if records else [b"\n".join([*blocks, b""])]
        return cls(corpus.name, blocks, is_text=True)

    @classmethod
    def of_file(cls, source: Path | None, *, records: bool = False, raw: bool = True) -> Self:
        """A file, or standard input for None: whole, or by lines. Unless `raw`, gzip is undone."""
        name = str(source or STANDARD_INPUT)
        if not source and not sys.stdin:
            raise InputError("standard input is closed; name a file")
        with naming_trouble(name), source.open("rb") if source else sys.stdin.buffer as file:
            data = _read(file if raw else unzipped(file), name)
        return cls(name, list(filter(None, data.splitlines())) if records else [data])

    @cached_property
    def size(self) -> int:
        return sum(map(len, self.blocks))

    @cached_property
    def characters(self) -> int:
        if not self.is_text:
            return self.size
        return len(b"".join(self.blocks).decode("utf-8", "surrogatepass"))


@dataclass(frozen=True, repr=False)
class Payload:
    """All that each codec is given."""

    name: str
    portions: list[Portion]
    records: bool = False  # whether the blocks are documents or lines
    dictionary: bytes = b""
    training_records: int = 0  # from which the dictionary was made, and which are not measured

    def __post_init__(self) -> None:
        if not self.size:
            raise InputError(f"{self.name} is empty; give something to compress")
        check_size(self.name, self.size)

    @property
    def blocks(self) -> list[bytes]:
        return [block for portion in self.portions for block in portion.blocks]

    @property
    def size(self) -> int:
        return sum(portion.size for portion in self.portions)

    @property
    def characters(self) -> int:
        return sum(portion.characters for portion in self.portions)

    @property
    def sha256(self) -> str:
        """A hash of the blocks, end to end."""
        digest = hashlib.sha256()
        for block in self.blocks:
            digest.update(block)
        return digest.hexdigest()

    def with_dictionary(self, size: int) -> Self:
        """Every other distinct block trains a dictionary, and only the rest are measured."""
        import zstandard

        training = list(dict.fromkeys(self.blocks))[::2]
        try:
            dictionary = zstandard.train_dictionary(size, [*_spread(training, 100 * size)])
        except zstandard.ZstdError:
            remedy = "give more records" if self.records else "add --records, or give more files"
            raise InputError(
                f"{self.name} has too little to train a dictionary; {remedy}"
            ) from None
        used = set(training)
        rest = [replace(p, blocks=[b for b in p.blocks if b not in used]) for p in self.portions]
        return replace(
            self,
            portions=[portion for portion in rest if portion.blocks],
            dictionary=dictionary.as_bytes(),
            training_records=len(training),
        )


def files_of(source: str) -> list[Path]:
    """The file itself, or all the files under a folder."""
    if not (path := Path(source)).exists():
        raise InputError(f"{path}: there is no such file or folder; check the name")
    files = sorted(filter(Path.is_file, path.rglob("*"))) if path.is_dir() else [path]
    check_size(source, sum(file.stat().st_size for file in files))
    return files


def check_size(name: str, size: int) -> None:
    """Refuse more than fits in memory."""
    if size > MOST_BYTES:
        raise InputError(f"{name} is over the {MOST_BYTES >> 30} GiB that bench takes; use a part")


def _read(stream: BinaryIO, name: str) -> bytes:
    """In steps, since the size of a pipe or of gzip data is not known until it is read."""
    data = bytearray()
    while block := stream.read(2**20):
        data += block
        check_size(name, len(data))
    return bytes(data)


def _spread(blocks: Sequence[bytes], size: int) -> Sequence[bytes]:
    """Evenly spread blocks of about `size` bytes in all, but no fewer than a hundred."""
    return blocks[:: max(1, min(sum(map(len, blocks)) // size, len(blocks) // 100))]
