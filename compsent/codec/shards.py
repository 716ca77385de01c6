"""Cutting classes' training text into shards that favour none of them."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from math import ceil
from typing import Self

import numpy as np

from compsent.arrays import Floats, Mask, Rows

_SCRAMBLER = 2654435761  # Knuth's multiplicative hash, which no library update can change


def encode(text: str) -> bytes:
    """UTF-8, in which a lone surrogate is three bytes like any other."""
    return text.encode("utf-8", "surrogatepass")


def cut(text: bytes, size: int, budget: int) -> list[bytes]:
    """Evenly spread slices of exactly `size` bytes, or else the whole of a shorter text.

    They cover the text if the budget allows, overlapping so that none is a short remainder.
    """
    return [text[start : start + size] for start in _starts(len(text), size, budget)]


def _starts(length: int, size: int, budget: int) -> list[int]:
    if length <= size:
        return [0]
    count = max(1, min(ceil(length / size), budget // size))
    return [int(start) for start in np.linspace(0, length - size, count)]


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


@dataclass(frozen=True, eq=False)
class Shard:
    """Training text of one class that is compressed together."""

    target: int
    text: bytes
    rows: Rows  # the training documents that it holds any part of


def mean_rates(
    bits: Floats, shards: Sequence[Shard], texts: Sequence[str], counted: Mask | None = None
) -> Floats:
    """Documents x classes: bits per character, as the mean over a class's shards that count.

    `bits` and `counted` are shards x documents.
    """
    counted = np.ones(bits.shape, dtype=bool) if counted is None else counted
    targets = [shard.target for shard in shards]
    sums, counts = np.zeros((2, max(targets) + 1, len(texts)))
    np.add.at(sums, targets, bits * counted)
    np.add.at(counts, targets, counted)
    means = (sums / counts).clip(min=0)  # more input can shorten the output
    return np.asarray((means / [max(1, len(text)) for text in texts]).T)


@dataclass(frozen=True)
class ShardLayout:
    """Which training documents are used, and how they are cut."""

    documents: list[dict[int, bytes]]  # for each class, by training row
    budget: int
    size: int | None  # None for each class's text whole
    lower_size: bool = False  # whether a small class may lower `size`
    ranks: Sequence[int] | None = None  # shuffle the documents, unless None
    wanted: float = 1  # shards a class; for more than its text gives, it is shuffled again

    def shards(self) -> list[Shard]:
        """Class after class."""
        lengths = [sum(map(len, documents.values())) for documents in self.documents]
        size = self.size or max(lengths)
        if self.size and self.lower_size:
            size = fair_size(size, lengths)
        return [
            shard
            for target, length in enumerate(lengths)
            for rows in self._orders(target, length, size)
            for shard in self._cut(target, rows, size)
        ]

    def without(self, rows: Collection[int]) -> Self:
        """The same layout, had these training rows been missing."""
        kept = [{r: text for r, text in own.items() if r not in rows} for own in self.documents]
        return replace(self, documents=kept)

    def _orders(self, target: int, length: int, size: int) -> list[Rows]:
        """The class's rows, once for each time that they are cut."""
        rows = np.array(list(self.documents[target]), dtype=np.intp)
        if self.ranks is None or self.size is None:
            return [rows]
        count = len(_starts(length, size, self.budget))
        times = min(round(self.wanted / count), self.budget // (count * size)) if count > 1 else 1
        keys = np.array([self.ranks[row] for row in rows.tolist()], dtype=np.uint32)
        factors = (pow(_SCRAMBLER, turn, 2**32) for turn in range(max(1, times)))
        return [rows[np.argsort(keys * np.uint32(factor), kind="stable")] for factor in factors]

    def _cut(self, target: int, rows: Rows, size: int) -> list[Shard]:
        documents = [self.documents[target][row] for row in rows.tolist()]
        text, ends = b"".join(documents), np.cumsum([len(document) for document in documents])
        shards = []
        for start in _starts(len(text), size, self.budget):
            first, last = np.searchsorted(ends, [start + 1, start + size])
            shards.append(Shard(target, text[start : start + size], rows[first : last + 1]))
        return shards
