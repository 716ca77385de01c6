"""A source's rows, gathered into columns."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice, repeat, zip_longest
from typing import Any

from compsent.corpus.cells import spell
from compsent.corpus.limits import MAX_CELLS, MAX_COLUMNS, MAX_DOCUMENT, check_limit
from compsent.corpus.records import Grid, Origin, Row
from compsent.errors import InputError

_BATCH = 250  # rows; more at once would keep the garbage collector busy


class DataTable:
    """A cell that a row lacks is None."""

    def __init__(self, source: str, rows: Iterable[Row] = ()) -> None:
        self.source = source
        self.origins: list[Origin] = []
        self.numbers: list[int] = []
        self.columns: dict[str, list[Any]] = {}
        if isinstance(rows, Grid):
            self._fill(rows)
        else:
            self.extend(rows)

    def extend(self, rows: Iterable[Row]) -> None:
        remaining = iter(rows)
        while batch := list(islice(remaining, _BATCH)):
            origins, numbers, cells = zip(*batch, strict=True)
            every = dict.fromkeys(chain(self.columns, *cells))
            self._append(origins, numbers, {n: map(dict.get, cells, repeat(n)) for n in every})

    def _fill(self, grid: Grid) -> None:
        """Quicker than `extend`, as no row needs a dictionary."""
        while batch := list(islice(grid.cells, _BATCH)):
            numbers, cells = zip(*batch, strict=True)
            columns = list(zip_longest(*cells))
            if len(columns) > len(grid.columns):
                for row in batch:
                    grid.check_surplus(*row)
            columns += [(None,) * len(batch)] * (len(grid.columns) - len(columns))
            named = dict(zip(grid.columns, columns, strict=False))
            self._append([grid.origin] * len(batch), numbers, named)

    def _append(
        self,
        origins: Sequence[Origin],
        numbers: Sequence[int],
        columns: Mapping[str, Iterable[Any]],
    ) -> None:
        check_limit(len(columns), MAX_COLUMNS, "columns", self.source)
        check_limit(len(columns) * (len(self) + len(numbers)), MAX_CELLS, "cells", self.source)
        for name, cells in columns.items():
            if name not in self.columns:
                self.columns[name] = [None] * len(self)
            self.columns[name] += cells
        self.origins += origins
        self.numbers += numbers

    def __len__(self) -> int:
        return len(self.numbers)

    def __iter__(self) -> Iterator[Row]:
        return zip(self.origins, self.numbers, map(self.cells, range(len(self))), strict=True)

    def cells(self, position: int) -> dict[str, Any]:
        return {name: column[position] for name, column in self.columns.items()}

    def row(self, position: int) -> str:
        """Where the user finds a row in the source."""
        return self.origins[position].place(self.numbers[position])

    def place(self, position: int) -> str:
        return f"{self.source}, {self.row(position)}"

    def texts(self, columns: Sequence[str]) -> list[str]:
        """These columns as documents."""
        first = self.columns[columns[0]]
        if not columns[1:] and set(map(type, first)) == {str} and is_document(max(first, key=len)):
            return list(first)
        rows = zip(*(self.columns[name] for name in columns), strict=True)
        return [as_document(cells, self.place(position)) for position, cells in enumerate(rows)]


def is_document(cell: object) -> bool:
    return isinstance(cell, str) and len(cell) <= MAX_DOCUMENT


def as_document(cells: Sequence[object], place: str) -> str:
    """Cells as one text, each on a line of its own."""
    for cell in cells:
        is_binary = isinstance(cell, bytes) and spell(cell).encode() != cell
        if is_binary or isinstance(cell, list | tuple | dict):
            raise InputError(
                f"{place} has {type(cell).__name__} where the text should be;"
                " make it a string, or name another column with --text-column"
            )
    text = "\n".join(filter(None, map(spell, cells)))
    check_limit(len(text), MAX_DOCUMENT, "characters", place)
    return text
