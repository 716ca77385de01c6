"""The bytes that a benchmark compresses."""

import hashlib
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from compsent.corpus import Corpus
from compsent.errors import InputError

MOST_BYTES = 2**30  # several copies are in memory at once


@dataclass(frozen=True, repr=False)
class Payload:
    """Blocks, each of which is compressed on its own."""

    name: str
    blocks: list[bytes]
    characters: int

    def __post_init__(self) -> None:
        if not self.size:
            raise InputError(f"{self.name} is empty; give something to compress")
        _check_size(self.name, self.size)

    @classmethod
    def of_corpus(cls, corpus: Corpus) -> Self:
        """One block: the texts as read, each followed by a newline, as UTF-8."""
        text = "".join(f"{text}\n" for text in corpus.texts)
        return cls(corpus.name, [text.encode("utf-8", "surrogatepass")], len(text))

    @classmethod
    def of_files(cls, sources: Sequence[str]) -> Self:
        """A block for each file, those in folders too, or for `-`. A byte is a character."""
        name = ", ".join(sources[:3]) + (", ..." if sources[3:] else "")
        files = [file for source in sources if source != "-" for file in _files(Path(source))]
        _check_size(name, sum(file.stat().st_size for file in files))
        blocks = [sys.stdin.buffer.read(MOST_BYTES + 1)] if "-" in sources else []
        for file in files:
            with file.open("rb") as stream:  # a pipe's size is not known until it is read
                blocks.append(stream.read(-1 if file.is_file() else MOST_BYTES + 1))
        return cls(name, blocks, sum(map(len, blocks)))

    @property
    def size(self) -> int:
        return sum(map(len, self.blocks))

    @property
    def sha256(self) -> str:
        """A hash of the blocks, end to end."""
        digest = hashlib.sha256()
        for block in self.blocks:
            digest.update(block)
        return digest.hexdigest()


def _files(path: Path) -> list[Path]:
    if not path.exists():
        raise InputError(f"{path}: there is no such file or folder; check the name")
    return sorted(filter(Path.is_file, path.rglob("*"))) if path.is_dir() else [path]


def _check_size(name: str, size: int) -> None:
    if size > MOST_BYTES:
        raise InputError(f"{name} is over the {MOST_BYTES >> 30} GiB that bench takes; use a part")
