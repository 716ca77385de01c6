"""Rows as a source holds them, before any column is known to be the text or the label."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from compsent.corpus.cells import spell
from compsent.corpus.limits import MAX_CELLS, MAX_COLUMNS, MAX_DOCUMENT, check_limit
from compsent.errors import InputError

Row = tuple[int, dict[str, Any]]  # its number in the source, and its cells by column


@dataclass(frozen=True)
class Hints:
    """What the caller knows that helps to make out a file's form."""

    encoding: str | None = None
    columns: tuple[str, ...] = ()  # those that the user named
    labelled: bool = False
    streaming: bool = False


@dataclass
class Records:
    """A source being read. `rows` can be gone through once, and may add to `notes` as it goes."""

    source: str
    form: str
    address: str  # a row's place, to format with its number and cells: "row {0} of {1[sheet]}"
    rows: Iterator[Row]
    notes: list[str] = field(default_factory=list)

    def details(self, *more: str) -> str:
        return "; ".join(filter(None, [self.form, *more]))


class Table:
    """Rows gathered into columns. A cell that a row lacks is None."""

    def __init__(self, records: Records, rows: Iterable[Row]) -> None:
        self.source, self.address = records.source, records.address
        self.numbers: list[int] = []
        self.columns: dict[str, list[Any]] = {}
        for number, cells in rows:
            if cells.keys() != self.columns.keys():
                self._widen(cells)
            for name, column in self.columns.items():
                column.append(cells.get(name))
            self.numbers.append(number)

    def _widen(self, cells: dict[str, Any]) -> None:
        new = [name for name in cells if name not in self.columns]
        width = len(self.columns) + len(new)
        check_limit(width, MAX_COLUMNS, "columns", self.source)
        check_limit(width * (len(self) + 1), MAX_CELLS, "cells", self.source)
        self.columns |= {name: [None] * len(self) for name in new}

    def __len__(self) -> int:
        return len(self.numbers)

    def cells(self, position: int) -> dict[str, Any]:
        return {name: column[position] for name, column in self.columns.items()}

    def texts(self, name: str) -> list[str]:
        """A column as documents."""
        return [
            cell if is_document(cell) else as_document(cell, self.place(position))
            for position, cell in enumerate(self.columns[name])
        ]

    def row(self, position: int) -> str:
        """Where the user finds a row in the source."""
        return self.address.format(self.numbers[position], self.cells(position))

    def place(self, position: int) -> str:
        return f"{self.source}, {self.row(position)}"


def is_document(cell: object) -> bool:
    return isinstance(cell, str) and len(cell) <= MAX_DOCUMENT


def as_document(cell: object, place: str) -> str:
    """Any other cell as a text, if it can be one."""
    if isinstance(cell, list | tuple | dict | bytes):
        raise InputError(
            f"{place} has {type(cell).__name__} where the text should be;"
            " make it a string, or name another column with --text-column"
        )
    text = spell(cell)
    check_limit(len(text), MAX_DOCUMENT, "characters", place)
    return text
