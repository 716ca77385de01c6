"""Texts to predict: one for each row of the input, in bounded memory."""

from collections.abc import Callable, Iterator
from itertools import chain
from typing import Any

from compsent.corpus.cells import filled, quoted
from compsent.corpus.columns import Columns
from compsent.corpus.forms import open_source
from compsent.corpus.records import Hints, Records, Row, Table, as_document, is_document

_SAMPLE = 200  # rows by which to judge the columns


def stream_texts(
    source: Any,
    *,
    text_column: str | int | None = None,
    encoding: str | None = None,
    note: Callable[[str], object] = lambda line: None,
) -> Iterator[str]:
    """Exactly one text for each row of any source, in order, empty rows too.

    Standard input (`"-"`) is a document a line, each given as it comes, unless `text_column` is
    named. `note` is told which column is read.
    """
    hints = Hints(encoding, () if text_column is None else (str(text_column),), streaming=True)
    with open_source(source, hints) as records:
        first = _first_rows(records)
        column = ""
        if any(cells for _, cells in first):
            columns = Columns(Table(records, first))
            column = columns.named(text_column) or columns.text()
            if list(columns.table.columns) != ["text"]:
                note(f"Reading {records.source} ({records.details(f'text: {quoted(column)}')}).")
        for number, cells in chain(first, records.rows):
            cell = cells.get(column, "")
            if not is_document(cell):
                cell = as_document(
                    cell, f"{records.source}, {records.address.format(number, cells)}"
                )
            yield cell
        for line in records.notes:
            note(line)


def _first_rows(records: Records) -> list[Row]:
    """No more than it takes to find the text, since the next row may not be typed yet."""
    first, useful = [], 0
    for number, cells in records.rows:
        first.append((number, cells))
        useful += bool(filled(cells.values()))
        if "text" in cells or useful == _SAMPLE:
            break
    return first
