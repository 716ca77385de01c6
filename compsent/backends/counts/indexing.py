"""Building an index by two plain sorts of one array, which is all the memory that it takes.

Each occurrence of a context is a 64-bit number: the context's key above its document's number.
The first sort brings equal keys together, so that they can be numbered. The two halves are then
swapped, and the second sort brings each document's occurrences together, to be counted.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from compsent.arrays import Floats
from compsent.backends.counts.index import Index
from compsent.backends.counts.keys import BATCH, KEY_MASK, SPARE_BITS, Keys, contexts_of
from compsent.backends.counts.segments import offsets_of, runs

_AT_ONCE = 2**SPARE_BITS  # documents whose numbers fit beside a key
_TO_TOP = np.uint64(64 - SPARE_BITS)  # the shift that moves a document's number to the top


def index_texts(texts: Sequence[str], order: int, *, repeated: bool = False) -> Index:
    """Index the substrings of this length. `repeated` leaves out those that occur only once."""
    if len(texts) <= _AT_ONCE:
        occurrences = _pack(contexts_of(texts, order), sum(map(len, texts)))
        return _index(occurrences, len(texts), repeated)
    starts = range(0, len(texts), _AT_ONCE)
    parts = [index_texts(texts[start : start + _AT_ONCE], order) for start in starts]
    return stack(parts, 2 if repeated else 1, np.concatenate([p.frequencies() for p in parts]))


def tally(keys: Keys, owners: NDArray[Any], documents: int) -> Index:
    """Index any keys, each with the number of the document that holds it."""
    if documents <= _AT_ONCE:
        return _index(keys | owners.astype(np.uint64), documents, repeated=False)
    parts = []
    for start in range(0, documents, _AT_ONCE):
        inside = (owners >= start) & (owners < start + _AT_ONCE)
        parts.append(tally(keys[inside], owners[inside] - start, min(_AT_ONCE, documents - start)))
    return stack(parts)


def stack(parts: Sequence[Index], least: int = 1, counts: Floats | None = None) -> Index:
    """All the parts' documents, over the contexts whose `counts` add up to `least`.

    There is a count for each context of each part in turn: by default, 1.
    """
    # Tallying the vocabularies numbers them all at once, with no search in a huge array.
    owners = np.arange(len(parts), dtype=np.int32).repeat([len(part.keys) for part in parts])
    merged = tally(np.concatenate([part.keys for part in parts]), owners, len(parts))
    kept = merged.per_context(merged.counts if counts is None else counts) >= least
    numbers = np.where(kept, kept.cumsum(dtype=np.int32) - 1, -1)[merged.contexts]
    keys = merged.keys[kept]
    parts = [
        part.renumbered(keys, numbers[start:stop])
        for part, (start, stop) in zip(parts, pairwise(merged.offsets), strict=True)
    ]
    return Index(
        keys,
        offsets_of(np.concatenate([np.diff(part.offsets) for part in parts])),
        np.concatenate([part.contexts for part in parts]),
        np.concatenate([part.counts for part in parts]),
    )


def _pack(found: Iterable[tuple[Keys, NDArray[Any]]], most: int) -> Keys:
    occurrences, size = np.empty(most, dtype=np.uint64), 0
    for keys, owners in found:
        occurrences[size : size + len(keys)] = keys | owners.astype(np.uint64)
        size += len(keys)
    return occurrences[:size]


def _index(occurrences: Keys, documents: int, repeated: bool) -> Index:
    occurrences.sort()
    vocabulary, occurrences = _number_contexts(occurrences, repeated)
    occurrences.sort()
    return _count_entries(vocabulary, occurrences, documents)


def _number_contexts(by_key: Keys, repeated: bool) -> tuple[Keys, Keys]:
    """The distinct keys, and the occurrences rewritten as a document above a context's number."""
    vocabulary = [np.empty(0, dtype=np.uint64)]
    numbered = written = 0
    for block in _blocks(by_key, KEY_MASK):
        if repeated:
            block = block.compress(_equals_a_neighbour(block & KEY_MASK))
        keys = block & KEY_MASK
        is_new = np.ones(len(keys), dtype=bool)
        np.not_equal(keys[1:], keys[:-1], out=is_new[1:])
        vocabulary.append(keys.compress(is_new))
        numbers = np.cumsum(is_new, dtype=np.int64) + (numbered - 1)
        by_key[written : written + len(keys)] = (block << _TO_TOP) | numbers.view(np.uint64)
        numbered += len(vocabulary[-1])
        written += len(keys)
    return np.concatenate(vocabulary), by_key[:written]


def _equals_a_neighbour(keys: Keys) -> NDArray[np.bool_]:
    same = np.zeros(len(keys) + 1, dtype=bool)
    np.equal(keys[1:], keys[:-1], out=same[1:-1])
    return same[1:] | same[:-1]


def _count_entries(vocabulary: Keys, by_document: Keys, documents: int) -> Index:
    """Each run of equal occurrences becomes one entry, and its length the count."""
    counts = np.empty(len(by_document), dtype=np.int32)
    written = 0
    for block in _blocks(by_document, ~np.uint64(0)):
        starts, lengths = runs(block)
        by_document[written : written + len(starts)] = block[starts]
        counts[written : written + len(starts)] = lengths
        written += len(starts)
    entries = by_document[:written]
    firsts = entries.searchsorted(np.arange(documents, dtype=np.uint64) << _TO_TOP)
    contexts = entries.astype(np.int32)  # which cuts off the document's number
    return Index(vocabulary, np.append(firsts, written), contexts, counts[:written])


def _blocks(ascending: Keys, mask: np.uint64) -> Iterator[Keys]:
    """Slices of about `BATCH` values that never part two values that are equal under `mask`."""
    cuts = ascending.searchsorted(ascending[::BATCH] & mask).tolist()
    return (ascending[start:stop] for start, stop in pairwise([*cuts, len(ascending)]))
