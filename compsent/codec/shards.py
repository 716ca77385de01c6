"""Cutting classes' training text into shards that favour none of them."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from math import ceil
from typing import Self

import numpy as np


def encode(text: str) -> bytes:
    """UTF-8, in which a lone surrogate is three bytes like any other."""
    return text.encode("utf-8", "surrogatepass")


def cut(text: bytes, size: int, budget: int) -> list[bytes]:
    """Evenly spread slices of exactly `size` bytes, or else the whole of a shorter text.

    They cover the text if the budget allows, overlapping so that none is a short remainder.
    """
    if len(text) <= size:
        return [text]
    count = max(1, min(ceil(len(text) / size), budget // size))
    starts = np.linspace(0, len(text) - size, count).astype(int).tolist()
    return [text[start : start + size] for start in starts]


def sample(documents: dict[int, bytes], budget: int, ranks: Sequence[int]) -> dict[int, bytes]:
    """Just enough documents to fill the budget, those of the lowest ranks, in their own order."""
    chosen = []
    for row in sorted(documents, key=ranks.__getitem__):
        if budget > 0:
            chosen.append(row)
            budget -= len(documents[row])
    return {row: documents[row] for row in sorted(chosen)}


def fair_size(size: int, lengths: Sequence[int]) -> int:
    """`size`, lowered so that every class fills a shard, other than classes far too small to."""
    size = min(size, max(lengths))
    return min(size, *(length for length in lengths if 4 * length >= size))


@dataclass(frozen=True)
class ShardLayout:
    """Which training documents are used, and how they are cut."""

    documents: list[dict[int, bytes]]  # for each class, by training row
    budget: int
    size: int | None  # None for each class's text whole
    lower_size: bool  # whether a small class may lower `size`

    def shards(self) -> list[list[bytes]]:
        """Each class's shards."""
        texts = [b"".join(documents.values()) for documents in self.documents]
        if self.size is None:
            return [[text] for text in texts]
        size = fair_size(self.size, list(map(len, texts))) if self.lower_size else self.size
        return [cut(text, size, self.budget) for text in texts]

    def without(self, rows: Collection[int]) -> Self:
        """The same layout, had these training rows been missing."""
        kept = [{r: text for r, text in own.items() if r not in rows} for own in self.documents]
        return replace(self, documents=kept)
