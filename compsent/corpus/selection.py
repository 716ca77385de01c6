"""Which of a table's rows become documents, and a note of why the others do not."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from compsent.corpus.cells import counted, filled, listed, quoted, spell
from compsent.corpus.labels import Place, identity, tidy
from compsent.corpus.names import find_column
from compsent.corpus.records import Table
from compsent.errors import InputError

T = TypeVar("T")

_MOST_EMPTY = 0.05
_TOTAL = re.compile(r"((grand )?totals?|sum|summe|gesamt|итого|всего|合计):?", re.IGNORECASE)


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

    def where(self, conditions: dict[str, list[str]]) -> None:
        """Keep the rows that have, in each of these columns, one of its values."""
        for name, values in conditions.items():
            column = find_column(name, list(self.table.columns), self.table.source)
            self.keep(column, self.table.columns[column], values)

    def skip_faulty(self, text: str, texts: list[str], labels: dict[str, list[str]]) -> None:
        """Leave out what is no document, given the text column and the label columns."""
        empty = {i for i, cell in enumerate(texts) if not cell or cell.isspace()}
        blank = (i for i in empty if not filled(self.table.cells(i).values()))
        self._skip("with nothing in any cell", blank)
        for name, cells in labels.items():
            headers = (i for i, cell in enumerate(cells) if cell == name and texts[i] == text)
            self._skip("repeating the header", headers)
            self._skip(f"with no {quoted(name)}", (i for i, cell in enumerate(cells) if not cell))
            last = self.positions[-1]
            first_cell = filled(self.table.cells(last).values())[0]
            if _TOTAL.fullmatch(first_cell) and cells.count(cells[last]) == 1:
                self._skip("of totals", [last])
        self._settle_empty(empty.intersection(self.positions), next(iter(labels.values()), None))

    def _settle_empty(self, empty: set[int], labels: list[str] | None) -> None:
        """The odd empty text is a document like any other. Many are ratings without reviews."""
        if empty and labels and len(empty) <= len(self.positions) * _MOST_EMPTY:
            classes = {identity(x) for x in {labels[i] for i in self.positions if i not in empty}}
            if kept := sorted(i for i in empty if identity(labels[i]) in classes):
                self._mention("Kept", "with a label and an empty text", kept)
                empty = empty.difference(kept)
        self._skip("with no text", empty)

    def _skip(self, reason: str, positions: Iterable[int]) -> None:
        found = set(positions)
        faulty = [position for position in self.positions if position in found] if found else []
        if not faulty:
            return
        if len(faulty) == len(self.positions):
            raise InputError(f"{self.table.source} has only rows {reason}; check its columns")
        self._mention("Skipped", reason, faulty)
        self.positions = sorted(set(self.positions).difference(faulty))

    def _mention(self, verb: str, reason: str, positions: list[int]) -> None:
        rows = listed(map(self.table.row, positions[:3])) + (", ..." if positions[3:] else "")
        self.notes.append(f"{verb} {counted(len(positions), 'row')} {reason} ({rows}).")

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
