"""Which of a table's rows become documents, and an account of the others."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import compress
from operator import not_
from typing import TypeVar

from compsent.corpus import names
from compsent.corpus.cells import counted, filled, listed, map_distinct, quoted, spell
from compsent.corpus.labels import Labels, identity, tidy
from compsent.corpus.records import ADDED_COLUMNS
from compsent.corpus.tables import DataTable
from compsent.errors import InputError

T = TypeVar("T")

_MOST_EMPTY = 0.05
_TOTAL = re.compile(r"((grand )?totals?|sum|summe|gesamt|итого|всего|合计):?", re.IGNORECASE)


class Selection:
    def __init__(self, table: DataTable, text_columns: list[str], notes: list[str]) -> None:
        self.table, self.notes = table, notes
        self.positions: Sequence[int] = range(len(table))
        self.skipped: dict[str, list[str]] = {}  # places, by reason
        self.texts = table.texts(text_columns)
        self._textless = set(compress(self.positions, map(not_, map(str.strip, self.texts))))
        self._drop({i for i in self._textless if not self._own_cells(i)})  # these need no account

    def of(self, column: list[T]) -> list[T]:
        """A column's values in the rows still selected."""
        if len(self.positions) == len(column):
            return column
        return list(map(column.__getitem__, self.positions))

    def cells(self, name: str) -> list[str]:
        """The same, as tidy text."""
        return map_distinct(tidy, list(map(spell, self.of(self.table.columns[name]))))

    def place(self, index: int) -> str:
        """Where the source has the value at this index of such a list."""
        return self.table.place(self.positions[index])

    def keep(self, name: str, values: Sequence[Labels], wanted: Sequence[str]) -> set[str]:
        """Keep the rows that have one of the wanted values, and give those values' identities."""
        keys = map_distinct(lambda row: set(map(identity, row)), values)
        present = {identity(value) for row in set(values) for value in row}
        if len(wanted) == 1 and identity(wanted[0]) not in present:
            wanted = wanted[0].split(",")
        for value in wanted:
            if identity(value) not in present:
                raise InputError(
                    f"{self.table.source} has no row whose {name} is {quoted(value)};"
                    f" choose from {listed(map(quoted, sorted(present)), 30)}"
                )
        kept = set(map(identity, wanted))
        self.positions = list(compress(self.positions, map(kept.intersection, keys)))
        self.notes.append(
            f"Kept the {len(self.positions):,} of {counted(len(values), 'row')}"
            f" whose {name} is {' or '.join(wanted)}."
        )
        return kept

    def where(self, conditions: dict[str, list[str]]) -> None:
        """Keep the rows that have, in each of these columns, one of its values."""
        for name, wanted in conditions.items():
            column = names.find_column(name, list(self.table.columns), self.table.source)
            self.keep(column, [(cell,) for cell in self.cells(column)], wanted)

    def skip_unlabelled(self, name: str, labels: list[Labels | None]) -> None:
        """Leave out headers, rows with no label and a last row of totals."""
        counts = Counter(labels)
        # A class may be called `label` too, but then not all of its rows are like headers.
        named = [row for row in counts if row and (row[0] == name or names.is_usual(row[0]))]
        for row in named:
            if self._is_header(labels.index(row)):
                positions = [i for i, other in enumerate(labels) if other == row]
                if all(map(self._is_header, positions)):
                    self.skip("of column names", positions)
        if None in counts:
            self.skip(f"with no {quoted(name)}", (i for i, row in enumerate(labels) if row is None))
        last = self.positions[-1]
        if counts[labels[last]] == 1 and _TOTAL.fullmatch([*self._own_cells(last).values(), ""][0]):
            self.skip("of totals", [last])

    def skip_textless(self, labels: list[Labels | None] | None) -> None:
        """The odd empty text is a document like any other. Many are ratings without reviews."""
        empty = self._textless.intersection(self.positions) if self._textless else set()
        if empty and labels and len(empty) <= len(self.positions) * _MOST_EMPTY:
            classes = {labels[i] for i in self.positions if i not in empty}
            if kept := sorted(i for i in empty if labels[i] in classes):
                self.mention("Kept", "with a label and an empty text", kept)
                empty = empty.difference(kept)
        self.skip("with no text", empty)

    def skip(self, reason: str, positions: Iterable[int]) -> None:
        if not (found := set(positions)) or not (faulty := found.intersection(self.positions)):
            return
        if len(faulty) == len(self.positions):
            raise InputError(
                f"{self.table.source} has only rows {reason}; fill them in, or name other columns"
                " with --text-column and --label-column"
            )
        self.skipped.setdefault(reason, []).extend(self.mention("Skipped", reason, sorted(faulty)))
        self._drop(faulty)

    def mention(self, verb: str, reason: str, positions: list[int]) -> list[str]:
        places = list(map(self.table.row, positions))
        self.notes.append(f"{verb} {counted(len(places), 'row')} {reason} ({listed(places, 5)}).")
        return places

    def _drop(self, positions: set[int]) -> None:
        if positions:
            self.positions = [i for i in self.positions if i not in positions]

    def _own_cells(self, position: int) -> dict[str, str]:
        """A row's filled cells, less those that name the line's file or sheet."""
        origin, cells = self.table.origins[position], self.table.cells(position)
        added = ADDED_COLUMNS if origin.part and origin.unit else set()
        return {
            name: spell(cell).strip()
            for name, cell in cells.items()
            if name not in added and filled([cell])
        }

    def _is_header(self, position: int) -> bool:
        """The header again, or a misplaced one in a table that has none."""
        cells = self._own_cells(position)
        if all(map(names.is_unnamed, cells)):
            return sum(map(names.is_usual, cells.values())) >= 2
        return all(names.plain_name(cell) == names.plain_name(name) for name, cell in cells.items())
