"""The context index: how often each document holds each context."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from compsent.arrays import Rows
from compsent.backends.contexts.keys import (
    BATCH,
    KEY_MASK,
    SPARE_BITS,
    Keys,
    contexts_of,
    offsets_of,
)

Counts = NDArray[np.int32]

_GROUP = 2**SPARE_BITS  # documents whose numbers fit beside a key


@dataclass(frozen=True)
class Block:
    """The entries of some documents, none of them empty."""

    positions: Rows  # of the documents, among those that were asked for
    lengths: Rows  # how many entries each has
    contexts: Rows
    counts: Counts

    def spread(self, by_document: NDArray[Any]) -> NDArray[Any]:
        """For each entry, its document's value (along the last axis)."""
        return by_document[..., self.positions].repeat(self.lengths, axis=-1)

    def sums(self, by_entry: NDArray[Any]) -> NDArray[Any]:
        """For each document, the sum of its entries' values (along the last axis)."""
        return np.add.reduceat(by_entry, offsets_of(self.lengths)[:-1], axis=-1)


@dataclass(frozen=True)
class Index:
    """A documents x contexts matrix of counts: `(counts, contexts, offsets)` is its CSR form."""

    keys: Keys  # the vocabulary, ascending; a context's number is its position here
    offsets: Rows  # where each document's entries start and end
    contexts: Counts  # each entry's context, ascending within a document
    counts: Counts  # how often that document holds it

    def blocks(self, rows: Rows, size: int = BATCH) -> Iterator["Block"]:
        """These documents' entries, in whole documents and about `size` at a time."""
        starts, stops = self.offsets[rows], self.offsets[rows + 1]
        occupied = np.flatnonzero(stops > starts)
        for part in slices((stops - starts)[occupied], size):
            chosen = occupied[part]
            spans = list(map(slice, starts[chosen].tolist(), stops[chosen].tolist()))
            yield Block(
                chosen,
                stops[chosen] - starts[chosen],
                np.concatenate([self.contexts[span] for span in spans], dtype=np.intp),
                np.concatenate([self.counts[span] for span in spans]),
            )

    def within(self, vocabulary: Keys) -> "Index":
        """The same documents over another ascending vocabulary, less the contexts it lacks."""
        contexts = find(vocabulary, self.keys).astype(np.int32)[self.contexts]
        known = np.flatnonzero(contexts >= 0)
        return Index(
            vocabulary, known.searchsorted(self.offsets), contexts[known], self.counts[known]
        )


def index_texts(texts: Sequence[str], orders: Sequence[int], *, repeated: bool = False) -> Index:
    """Index the contexts of these orders. `repeated` leaves out those that occur only once."""

    def group(start: int, repeated: bool) -> Index:
        part = texts[start : start + _GROUP]
        found = (batch for order in orders for batch in contexts_of(part, order))
        return _index(_pack(found, sum(map(len, part)) * len(orders)), len(part), repeated)

    if len(texts) <= _GROUP:
        return group(0, repeated)
    return stack([group(start, False) for start in range(0, len(texts), _GROUP)], repeated=repeated)


def tally(keys: Keys, owners: NDArray[Any], documents: int, *, repeated: bool = False) -> Index:
    """As `index_texts`, for any keys, each with the number of the document that holds it."""
    if documents <= _GROUP:
        return _index(_pack([(keys, owners)], len(keys)), documents, repeated)
    parts = []
    for start in range(0, documents, _GROUP):
        inside = owners // _GROUP == start // _GROUP
        parts.append(tally(keys[inside], owners[inside] - start, min(_GROUP, documents - start)))
    return stack(parts, repeated=repeated)


def stack(parts: Sequence[Index], *, repeated: bool = False) -> Index:
    """One index of all the parts' documents, in order."""
    keys = np.concatenate([part.keys for part in parts])
    if repeated:
        again = [part.keys[part.contexts[part.counts > 1]] for part in parts]
        again += [
            part.keys[np.bincount(part.contexts, minlength=len(part.keys)) > 1] for part in parts
        ]
        keys = np.concatenate([keys, *again])
    keys.sort()
    starts, lengths = runs(keys)
    keys = keys[starts[lengths > repeated]]
    parts = [part.within(keys) for part in parts]
    return Index(
        keys,
        offsets_of(np.concatenate([np.diff(part.offsets) for part in parts])),
        np.concatenate([part.contexts for part in parts]),
        np.concatenate([part.counts for part in parts]),
    )


def find(vocabulary: Keys, keys: Keys) -> Rows:
    """Each key's position in an ascending vocabulary, or -1. Much faster if `keys` ascend too."""
    if not len(vocabulary):
        return np.full(len(keys), -1)
    positions = vocabulary.searchsorted(keys)
    positions[vocabulary.take(positions, mode="clip") != keys] = -1
    return positions


def runs(values: NDArray[Any]) -> tuple[Rows, Rows]:
    """Where each run of equal values starts, and its length."""
    changes = np.ones(len(values) + 1, dtype=bool)
    np.not_equal(values[1:], values[:-1], out=changes[1:-1])
    bounds = np.flatnonzero(changes)
    return bounds[:-1], bounds[1:] - bounds[:-1]


def ranges(starts: Rows, lengths: Rows) -> Rows:
    """`range(start, start + length)` for each pair, end to end."""
    offsets = offsets_of(lengths)
    positions: Rows = (starts - offsets[:-1]).repeat(lengths)
    positions += np.arange(len(positions))
    return positions


def slices(lengths: Sequence[int] | Rows, size: int) -> Iterator[slice]:
    """Groups of neighbours whose lengths add up to about `size`."""
    starts, _ = runs(offsets_of(lengths)[:-1] // size)
    return (slice(start, stop) for start, stop in pairwise([*starts.tolist(), len(lengths)]))


def _pack(found: Iterable[tuple[Keys, NDArray[Any]]], most: int) -> Keys:
    packed, size = np.empty(most, dtype=np.uint64), 0
    for keys, owners in found:
        packed[size : size + len(keys)] = keys | owners.astype(np.uint64)
        size += len(keys)
    return packed[:size]


def _index(packed: Keys, documents: int, repeated: bool) -> Index:
    """Sort by key to number the contexts, then by document, all within `packed`'s own memory."""
    packed.sort()
    vocabulary, numbered, size = [np.empty(0, dtype=np.uint64)], 0, 0
    for block in _blocks(packed, KEY_MASK):
        keys = block & KEY_MASK
        if repeated:
            same = np.zeros(len(keys) + 1, dtype=bool)
            np.equal(keys[1:], keys[:-1], out=same[1:-1])
            block = block.compress(same[1:] | same[:-1])
            keys = block & KEY_MASK
        first = np.ones(len(keys), dtype=bool)
        np.not_equal(keys[1:], keys[:-1], out=first[1:])
        vocabulary.append(keys.compress(first))
        numbers = np.cumsum(first, dtype=np.int64) + (numbered - 1)
        packed[size : size + len(keys)] = block << np.uint64(64 - SPARE_BITS) | numbers.view(
            np.uint64
        )
        numbered, size = numbered + len(vocabulary[-1]), size + len(keys)
    packed = packed[:size]
    packed.sort()

    contexts, counts = np.empty(size, dtype=np.int32), np.empty(size, dtype=np.int32)
    firsts = np.arange(documents, dtype=np.uint64) << np.uint64(64 - SPARE_BITS)
    size = 0
    for block in _blocks(packed, ~np.uint64(0)):
        starts, lengths = runs(block)
        into = slice(size, size + len(starts))
        contexts[into] = packed[into] = block[starts]
        counts[into], size = lengths, into.stop
    offsets = np.append(packed[:size].searchsorted(firsts), size)
    return Index(np.concatenate(vocabulary), offsets, contexts[:size], counts[:size])


def _blocks(ascending: Keys, mask: np.uint64) -> Iterator[Keys]:
    """Slices of about `BATCH` values that never part two values that are equal under `mask`."""
    cuts = ascending.searchsorted(ascending[::BATCH] & mask).tolist()
    return (ascending[start:stop] for start, stop in pairwise([*cuts, len(ascending)]))
