"""A fold's training documents, and their counts by class."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from compsent.arrays import Rows
from compsent.backends.contexts.index import Counts, Index

_TABLE_CELLS = 2**24  # with more classes than fit in this, they take turns

_PROBE_DOCUMENTS = 2000
_PROBE_CHARACTERS = 3_000_000
_PROBE_CELLS = 2**27  # characters x classes
_LONG_DOCUMENT = 20_000  # what a longer one counts as, so that it crowds out no others


@dataclass(frozen=True)
class Training:
    """Rows of a list of texts, with their classes."""

    rows: Rows
    targets: Rows
    classes: int

    def tabulate(self, columns: Rows, width: int, classes: slice) -> Counts:
        """How many training documents of each of `classes` fall in each column; -1 is none.

        If there are other classes, one more row holds them all.
        """
        size = classes.stop - classes.start
        inside = (self.targets >= classes.start) & (self.targets < classes.stop)
        groups = np.where(inside, self.targets - classes.start, size)
        table = np.zeros((size + (size < self.classes), width), dtype=np.int32)
        np.add.at(table, (groups[columns >= 0], columns[columns >= 0]), np.int32(1))
        return table


@dataclass(frozen=True)
class Probe:
    """Training documents to leave out in turn, each together with its exact twins."""

    positions: Rows  # among the training documents
    twins: Rows  # for each training document, which of those has its text, or -1

    @classmethod
    def of(cls, texts: Sequence[str], training: Training) -> Self:
        """All distinct texts of a small corpus; of a large one, an even sample of each class.

        A class's only text is never left out, as nothing would remain to recognise it by.
        """
        firsts: dict[str, int] = {}
        rows = training.rows.tolist()
        originals = [firsts.setdefault(texts[row], at) for at, row in enumerate(rows)]
        distinct = np.array(list(firsts.values()), dtype=np.intp)
        targets = training.targets[distinct]
        distinct = distinct[np.bincount(targets)[targets] > 1]
        by_class = distinct[training.targets[distinct].argsort(kind="stable")]

        characters = np.minimum([*map(len, firsts)], _LONG_DOCUMENT).sum()
        most = min(_PROBE_CHARACTERS, _PROBE_CELLS / training.classes)
        step = max(1, len(firsts) / _PROBE_DOCUMENTS, characters / most)
        positions = np.sort(by_class[(np.arange(len(by_class) // step) * step).astype(int)])
        numbers = np.full(len(rows), -1)
        numbers[positions] = np.arange(len(positions))
        return cls(positions, numbers[originals])


class ClassCounts:
    """How often each class holds each context of an index.

    From one fold to the next, only the documents that come or go are added or subtracted.
    """

    def __init__(self, index: Index) -> None:
        self.index = index
        self._members = self._table = np.zeros((0, 0), dtype=np.int32)

    def tables(self, training: Training) -> Iterator[tuple[slice, Counts]]:
        """Some classes at a time, and their counts of each context, in rows as `tabulate`'s.

        Each table is overwritten by the next.
        """
        documents = len(self.index.offsets) - 1
        step = max(2, _TABLE_CELLS // max(len(self.index.keys), documents))
        for start in range(0, training.classes, step):
            classes = slice(start, min(start + step, training.classes))
            self._update(training.tabulate(training.rows, documents, classes))
            yield classes, self._table

    def by_class(self, training: Training) -> Iterator[tuple[Counts, Counts]]:
        """For each class in turn, its counts and those of all classes together."""
        for classes, table in self.tables(training):
            totals = np.einsum("ij->j", table)
            yield from ((own, totals) for own in table[: classes.stop - classes.start])

    def _update(self, members: Counts) -> None:
        """Make the table the matrix product of `members` and the index."""
        alike = members.shape == self._members.shape
        if not alike or np.count_nonzero(members != self._members) > np.count_nonzero(members):
            self._members = np.zeros_like(members)
            # A context's counts lie side by side, so that one memory access fetches them all.
            self._table = np.zeros((len(members), len(self.index.keys)), np.int32, order="F")
        for sums, change in zip(self._table, members - self._members, strict=True):
            rows = np.flatnonzero(change)
            for block in self.index.blocks(rows):
                np.add.at(sums, block.contexts, block.counts * block.spread(change[rows]))
        self._members = members
