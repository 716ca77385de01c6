"""Which of a table's rows become documents, and a note of why the others do not."""

from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from compsent.corpus.cells import counted, listed, quoted, spell
from compsent.corpus.labels import Place, identity, tidy
from compsent.corpus.records import Table
from compsent.errors import InputError

T = TypeVar("T")


class Selection:
    def __init__(self, table: Table, notes: list[str]) -> None:
        self.table, self.notes = table, notes
        self.positions = list(range(len(table)))

    def of(self, column: Sequence[T]) -> list[T]:
        """A column's values in the rows still selected."""
        return [column[position] for position in self.positions]

    def cells(self, name: str) -> list[str]:
        """The same, as tidy text."""
        cells = [spell(cell) for cell in self.of(self.table.columns[name])]
        tidied = {cell: tidy(cell) for cell in set(cells)}
        return [tidied[cell] for cell in cells]

    def mapped(self, column: list[T], change: Callable[[list[T], Place], list[T]]) -> list[T]:
        """A column with its values changed in the rows still selected."""
        changed = dict(zip(self.positions, change(self.of(column), self.place), strict=True))
        return [changed.get(position, value) for position, value in enumerate(column)]

    def place(self, index: int) -> str:
        """Where the source has the value at this index of such a list."""
        return self.table.place(self.positions[index])

    def skip(self, reason: str, positions: Iterable[int]) -> None:
        """Leave out rows that cannot be documents, and say which."""
        faulty = sorted(set(positions).intersection(self.positions))
        if not faulty:
            return
        if len(faulty) == len(self.positions):
            raise InputError(f"{self.table.source} has only rows {reason}; check its columns")
        rows = listed(map(self.table.row, faulty[:3])) + (", ..." if faulty[3:] else "")
        self.notes.append(f"Skipped {counted(len(faulty), 'row')} {reason} ({rows}).")
        self.positions = sorted(set(self.positions).difference(faulty))

    def keep(self, name: str, column: Sequence[object], wanted: Sequence[str]) -> None:
        """Keep the rows with one of these values, each of which must occur."""
        cells = [spell(cell) for cell in self.of(column)]
        keys = {cell: identity(cell) for cell in set(cells)}
        present = set(keys.values())
        if len(wanted) == 1 and identity(wanted[0]) not in present:
            wanted = wanted[0].split(",")
        for value in wanted:
            if identity(value) not in present:
                raise InputError(
                    f"{self.table.source} has no row whose {name} is {quoted(value)};"
                    f" choose from {listed(map(quoted, sorted(present)), 30)}"
                )
        kept = set(map(identity, wanted))
        self.positions = [p for p, c in zip(self.positions, cells, strict=True) if keys[c] in kept]
        self.notes.append(
            f"Kept the {len(self.positions):,} of {counted(len(cells), 'row')}"
            f" whose {name} is {' or '.join(wanted)}."
        )
