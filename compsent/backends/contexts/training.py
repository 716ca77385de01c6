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
_LONG_DOCUMENT = 20_000  # what a longer one counts as, so that it crowds out no others


@dataclass(frozen=True)
class Training:
    """Rows of a list of texts, with their classes."""

    rows: Rows
    targets: Rows
    classes: int

    def tabulate(self, columns: Rows, width: int, classes: slice) -> Counts:
        """Classes x `width`: how many of each class's documents have each of `columns`."""
        table = np.zeros((classes.stop - classes.start, width), dtype=np.int32)
        chosen = (self.targets >= classes.start) & (self.targets < classes.stop) & (columns >= 0)
        np.add.at(table, (self.targets[chosen] - classes.start, columns[chosen]), np.int32(1))
        return table


@dataclass(frozen=True)
class Probe:
    """Training documents to leave out in turn, each together with its exact twins."""

    positions: Rows  # among the training documents
    copies: Counts  # classes x probes: how many training documents have that text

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

        characters = sum(min(len(text), _LONG_DOCUMENT) for text in firsts)
        step = max(1, len(firsts) / _PROBE_DOCUMENTS, characters / _PROBE_CHARACTERS)
        positions = np.sort(by_class[(np.arange(len(by_class) // step) * step).astype(int)])
        numbers = np.full(len(rows), -1)
        numbers[positions] = np.arange(len(positions))
        every_class = slice(0, training.classes)
        return cls(positions, training.tabulate(numbers[originals], len(positions), every_class))


class ClassCounts:
    """How often each class holds each context of an index.

    From one fold to the next, only the documents that come or go are added or subtracted.
    """

    def __init__(self, index: Index) -> None:
        self.index = index
        self._documents = len(index.offsets) - 1
        self._all, self._by_class = _Sums(index), _Sums(index)

    def totals(self, training: Training) -> Counts:
        """Each context's count in all classes together. Valid until the next call."""
        members = np.bincount(training.rows, minlength=self._documents).astype(np.int32)
        totals: Counts = self._all.over(members[None])[0]
        return totals

    def tables(self, training: Training) -> Iterator[tuple[slice, Counts]]:
        """Some classes and their counts, classes x contexts. Each is valid until the next."""
        step = max(2, _TABLE_CELLS // max(len(self.index.keys), self._documents))
        for start in range(0, training.classes, step):
            classes = slice(start, min(start + step, training.classes))
            members = training.tabulate(training.rows, self._documents, classes)
            yield classes, self._by_class.over(members)


class _Sums:
    """Sums of an index's rows, worked out from the last ones where that is less work."""

    def __init__(self, index: Index) -> None:
        self._index = index
        self._members = self._sums = np.zeros((0, 0), dtype=np.int32)

    def over(self, members: Counts) -> Counts:
        """The matrix product of `members`, which is groups x documents, and the index."""
        alike = members.shape == self._members.shape
        if not alike or np.count_nonzero(members != self._members) > np.count_nonzero(members):
            self._members = np.zeros_like(members)
            self._sums = np.zeros((len(members), len(self._index.keys)), dtype=np.int32)
        for sums, change in zip(self._sums, members - self._members, strict=True):
            rows = np.flatnonzero(change)
            for block in self._index.blocks(rows):
                np.add.at(sums, block.contexts, block.counts * block.spread(change[rows]))
        self._members = members
        return self._sums
