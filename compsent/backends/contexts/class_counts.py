"""How often each class of a fold holds each context."""

from collections.abc import Iterator

import numpy as np

from compsent.arrays import Rows
from compsent.backends.counts.index import Counts, Index
from compsent.examples import Examples

_TABLE_CELLS = 2**24  # with more classes than fit in this, they take turns


class ClassCounts:
    """Counts by class over one index.

    From one call to the next, only the documents that come or go are added or subtracted.
    """

    def __init__(self, index: Index) -> None:
        self.index = index
        self._members = self._table = np.zeros((0, 0), dtype=np.int32)

    def turns(self, classes: int) -> list[range]:
        """The classes, in runs whose tables fit in memory."""
        step = max(2, _TABLE_CELLS // max(len(self.index.keys), len(self.index)))
        return [range(classes)[start : start + step] for start in range(0, classes, step)]

    def table(self, examples: Examples, turn: range) -> Counts:
        """A row of counts for each class of `turn`, and one more for all others, if there are any.

        The next call overwrites it.
        """
        height = len(turn) + (len(turn) < len(examples.classes))
        members = np.zeros((height, len(self.index)), dtype=np.int32)
        np.add.at(members, (table_rows(examples, turn), examples.rows), np.int32(1))
        self._update(members)
        return self._table

    def by_class(self, examples: Examples) -> Iterator[tuple[Counts, Counts]]:
        """For each class in turn, its counts and those of all classes together."""
        for turn in self.turns(len(examples.classes)):
            table = self.table(examples, turn)
            totals = np.einsum("ij->j", table)
            yield from ((own, totals) for own in table[: len(turn)])

    def _update(self, members: Counts) -> None:
        """Make the table the matrix product of `members` and the index."""
        alike = members.shape == self._members.shape
        if not alike or np.count_nonzero(members != self._members) > np.count_nonzero(members):
            self._members = np.zeros_like(members)
            # A context's counts lie side by side, so that one memory access fetches them all.
            self._table = np.zeros((len(members), len(self.index.keys)), np.int32, order="F")
        for sums, change in zip(self._table, members - self._members, strict=True):
            rows = np.flatnonzero(change)
            for block in self.index.blocks(rows) if len(rows) else ():
                np.add.at(sums, block.contexts, block.counts * block.spread(change[rows]))
        self._members = members


def table_rows(examples: Examples, turn: range) -> Rows:
    """The row of a table that each example is counted in."""
    inside = (examples.targets >= turn.start) & (examples.targets < turn.stop)
    return np.where(inside, examples.targets - turn.start, len(turn))
