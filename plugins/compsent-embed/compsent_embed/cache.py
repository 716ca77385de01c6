"""Texts' vectors on disk, so that a second run, or another process, need not compute them."""

import hashlib
import os
import sqlite3
import warnings
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path

import diskcache
import numpy as np
import platformdirs

from compsent_embed.encoder import Vectors


class VectorCache:
    """Holds at most `size` bytes, of all encoders together, and drops the oldest first.

    A text is stored only as a hash. A cache that cannot be used costs time, and nothing else.
    """

    def __init__(self, encoder: str, size: int) -> None:
        home = os.environ.get("COMPSENT_CACHE") or platformdirs.user_cache_dir("compsent")
        self._folder, self._encoder, self._size = Path(home).expanduser() / "embed", encoder, size

    def read(self, texts: Iterable[str]) -> dict[str, Vectors]:
        """The vectors of those texts that it has."""
        found = {}
        if self._size and os.access(self._folder, os.W_OK):
            with self._tolerating_faults():
                store = _open(self._folder)
                for text in texts:
                    if stored := store.get(self._key(text)):
                        found[text] = np.frombuffer(stored, np.float16)
        return found

    def write(self, vectors: Mapping[str, Vectors]) -> None:
        if self._size:
            with self._tolerating_faults(), (store := _open(self._folder)).transact():
                store.reset("size_limit", self._size, update=False)
                for text, vector in vectors.items():
                    store.set(self._key(text), vector.tobytes())

    def _key(self, text: str) -> bytes:
        return hashlib.sha256(f"{self._encoder}\0{text}".encode(errors="surrogatepass")).digest()

    @contextmanager
    def _tolerating_faults(self) -> Iterator[None]:
        try:
            yield
        except (OSError, sqlite3.Error, diskcache.Timeout) as error:
            self._size = 0
            warnings.warn(
                f"embed cannot use its cache in {self._folder} ({error}); "
                "delete it, or set COMPSENT_CACHE to another folder",
                stacklevel=1,
            )


@lru_cache(maxsize=1)
def _open(folder: Path) -> diskcache.Cache:
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)  # a vector reveals much of its text
    return diskcache.Cache(folder)
