"""Keeping the weights that matter, as small whole numbers."""

import numpy as np

from compsent.arrays import Floats
from compsent.backends.linear.mix.documents import Documents
from compsent.backends.linear.mix.features import Singles
from compsent.backends.linear.mix.weights import Cells, Weights

_LEVELS = 1000  # from 0 to the largest weight of the columns that are fitted together
_CELLS_PER_ENTRY = 8  # a class keeps this many weights for each word or phrase of its documents
_FEWEST_CELLS = 1024  # and this many besides
_SAMPLE = 2**16  # cells, from which to judge how many pass a threshold
_REACH_POWER = 0.25
_PIECE_REACH = 0.25  # pieces serve new words alone


class Collector:
    """Takes the dense weights of a few columns at a time, so that no dense table of all is made."""

    def __init__(self, documents: Documents, frequencies: list[Singles]) -> None:
        """`frequencies` says how many documents hold each word, phrase and piece."""
        self._keys = [index.keys for index in documents.indexes]
        self._reaches = [counts**_REACH_POWER for counts in frequencies]
        self._reaches[2] *= _PIECE_REACH
        self._steps: list[float] = []
        self._cells: list[list[Cells]] = [[], [], []]

    def add(self, tables: list[Singles], entries: int) -> None:
        """The next columns, whose documents hold this many words and phrases."""
        width = tables[0].shape[1]
        sizes = [np.abs(table) for table in tables]
        step = float(max(own.max(initial=0) for own in sizes)) / _LEVELS or 1.0
        threshold = self._threshold(sizes, _CELLS_PER_ENTRY * entries + _FEWEST_CELLS * width)
        for table, own, reach, found in zip(tables, sizes, self._reaches, self._cells, strict=True):
            least = np.maximum(threshold / reach, 0.51 * step)  # less would round to 0
            cells = np.flatnonzero(own >= least[:, None])
            levels = np.rint(table.ravel()[cells] / step).astype(np.int32)
            contexts, columns = np.divmod(cells.astype(np.int32), width)
            found.append((contexts, columns + len(self._steps), levels))
        self._steps += [step] * width

    def finish(self) -> tuple[Weights, Weights, Floats]:
        """The weights of words and phrases, those of pieces, and each column's step."""
        return self._weights([0, 1]), self._weights([2]), np.array(self._steps)

    def _weights(self, kinds: list[int]) -> Weights:
        """One table of these kinds of context, numbered one kind after another."""
        cells, first = [], 0
        for kind in kinds:
            cells += [(contexts + first, *rest) for contexts, *rest in self._cells[kind]]
            first += len(self._keys[kind])
        contexts, columns, levels = map(np.concatenate, zip(*cells, strict=True))
        keys = np.concatenate([self._keys[kind] for kind in kinds])
        reach = np.concatenate([self._reaches[kind] for kind in kinds], dtype=float)
        return Weights.of(keys, (contexts, columns, levels), len(self._steps), reach)

    def _threshold(self, sizes: list[Singles], wanted: int) -> float:
        """The importance that about `wanted` cells reach."""
        stride = 1 + sum(own.size for own in sizes) // _SAMPLE
        kinds = zip(sizes, self._reaches, strict=True)
        sample = np.concatenate([(own[::stride] * r[::stride, None]).ravel() for own, r in kinds])
        spare = len(sample) - wanted // stride
        return float(np.partition(sample, spare)[spare]) if 0 < spare < len(sample) else 0.0
