"""The index: how often each document holds each context, be it characters or words."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from compsent.arrays import Floats, Mask, Rows
from compsent.backends.counts.keys import BATCH, Keys, find
from compsent.backends.counts.segments import offsets_of, slices

if TYPE_CHECKING:
    from scipy.sparse import csr_array

Counts = NDArray[np.int32]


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
    """A documents x contexts matrix of counts: `(counts, contexts, offsets)` is its CSR form.

    `matrix`, `take` and `keeping` import SciPy, so only training calls them.
    """

    keys: Keys  # the vocabulary, ascending; a context's number is its position here
    offsets: Rows  # where each document's entries start and end
    contexts: Counts  # each entry's context, ascending within a document
    counts: Counts  # how often that document holds it

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def spread(self, by_document: NDArray[Any]) -> NDArray[Any]:
        """For each entry, its document's value."""
        return by_document.repeat(np.diff(self.offsets), axis=0)

    def per_document(self, by_entry: NDArray[Any]) -> Floats:
        """For each document, the sum of its entries' values, or of their rows of values."""
        sums = np.zeros((len(self), *by_entry.shape[1:]))
        occupied = np.flatnonzero(np.diff(self.offsets))
        sums[occupied] = np.add.reduceat(by_entry, self.offsets[occupied], dtype=np.float64)
        return sums

    def per_context(self, by_entry: NDArray[Any]) -> Floats:
        """For each context, the sum of its entries' values."""
        return np.bincount(self.contexts, by_entry, len(self.keys)).astype(float, copy=False)

    def frequencies(self) -> Floats:
        """How often each context occurs."""
        return self.per_context(self.counts)

    def document_frequencies(self) -> Floats:
        """How many documents hold each context."""
        return np.bincount(self.contexts, minlength=len(self.keys)).astype(float)

    def blocks(self, rows: Rows, size: int = BATCH) -> Iterator[Block]:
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
        return self.renumbered(vocabulary, find(vocabulary, self.keys))

    def renumbered(self, vocabulary: Keys, numbers: NDArray[Any]) -> "Index":
        """`within`, given each context's position in `vocabulary`, or -1."""
        contexts = numbers.astype(np.int32, copy=False).take(self.contexts)
        known = np.flatnonzero(contexts >= 0)
        offsets = known.searchsorted(self.offsets)
        return Index(vocabulary, offsets, contexts[known], self.counts[known])

    def take(self, rows: Rows) -> "Index":
        """These documents, in this order."""
        return _from_matrix(self.keys, self.matrix(self.counts)[rows])

    def keeping(self, wanted: Mask) -> "Index":
        """Only these contexts."""
        return _from_matrix(self.keys[wanted], self.matrix(self.counts)[:, np.flatnonzero(wanted)])

    def matrix(self, by_entry: NDArray[Any]) -> "csr_array[Any]":
        """SciPy's sparse matrix, with these values in place of the counts."""
        from scipy.sparse import csr_array

        # With offsets of another type, SciPy would widen the contexts to match.
        offsets = self.offsets.astype(np.int32 if self.offsets[-1] < 2**31 else np.int64)
        return csr_array((by_entry, self.contexts, offsets), shape=(len(self), len(self.keys)))

    def presence(self) -> "csr_array[np.float32]":
        """SciPy's sparse matrix, with every entry 1."""
        return self.matrix(np.ones(len(self.contexts), dtype=np.float32))


def _from_matrix(keys: Keys, matrix: Any) -> Index:
    contexts = matrix.indices.astype(np.int32, copy=False)
    return Index(keys, matrix.indptr.astype(np.intp), contexts, matrix.data)
