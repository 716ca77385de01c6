"""Texts to predict: one for each row of the input, in bounded memory."""

from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from itertools import chain
from typing import Any, NamedTuple

from compsent.corpus import names
from compsent.corpus.cells import as_strings, counted, filled, quoted
from compsent.corpus.columns import Columns
from compsent.corpus.forms import open_source
from compsent.corpus.forms.streams import naming_trouble
from compsent.corpus.records import Grid, Hints, Origin, Records, Row
from compsent.corpus.tables import DataTable, as_document, is_document

Note = Callable[[str], object]

_SAMPLE = 200  # rows by which to judge the columns


class InputRow(NamedTuple):
    text: str
    cells: dict[str, Any]  # all of them, as read
    origin: Origin
    number: int

    @property
    def file(self) -> str:
        """Its file in a folder or a zip archive; otherwise empty."""
        return self.origin.part if "file" in self.cells else ""

    @property
    def place(self) -> str:
        """Where the source has it: `line 7`, `12.txt` or `new.csv, line 7`."""
        return self.origin.place(self.number)


@dataclass(frozen=True)
class RowStream:
    """An open source. `rows` can be gone through once."""

    source: str
    form: str
    rows: Iterator[InputRow]
    header: list[str] | None  # None where any row may bring a new column, as in JSON


@contextmanager
def open_rows(
    source: Any,
    *,
    text_column: str | int | Sequence[str | int] | None = None,
    trained_on: Sequence[str] = (),
    encoding: str | None = None,
    note: Note = lambda line: None,
) -> Iterator[RowStream]:
    """Exactly one row for each row of any source, in order, empty rows too.

    The text is that of `text_column`, or else of the columns that a model was `trained_on`, or
    else of the evident column. `note` is told which. Standard input (`"-"`) is a document a line,
    each given as it comes, unless `text_column` is named.
    """
    named = as_strings(text_column)
    hints = Hints(encoding, tuple(named), tuple(trained_on), streaming=True)
    with closing(_held_open(source, hints)) as held:
        records = next(held)
        header = records.rows.columns if isinstance(records.rows, Grid) else None
        with naming_trouble(records.source):
            first = _first_rows(records, named or trained_on or ["text"])
        if records.is_plain:
            header = list(first[0][2]) if first else ["text"]
        columns = _text_columns(records, first, named, trained_on, note)
        yield RowStream(records.source, records.form, _rows(records, first, columns, note), header)


def stream_rows(source: Any, **options: Any) -> Iterator[InputRow]:
    """The rows of `open_rows`."""
    with open_rows(source, **options) as stream:
        yield from stream.rows


def stream_texts(source: Any, **options: Any) -> Iterator[str]:
    """The texts of `stream_rows`."""
    return (row.text for row in stream_rows(source, **options))


def _held_open(source: Any, hints: Hints) -> Generator[Records, None, None]:
    """Shields the source from the caller's errors, which it would report as its own."""
    with open_source(source, hints) as records:
        yield records


def _rows(records: Records, first: list[Row], columns: list[str], note: Note) -> Iterator[InputRow]:
    empty, first_empty = 0, ""
    with naming_trouble(records.source):
        for origin, number, cells in chain(first, records.rows):
            text: Any = cells.get(columns[0])
            if len(columns) > 1 or not is_document(text):
                place = f"{records.source}, {origin.place(number)}"
                text = as_document(list(map(cells.get, columns)), place)
            if not text or text.isspace():
                empty, first_empty = empty + 1, first_empty or origin.place(number)
            yield InputRow(text, cells, origin, number)
    for line in records.notes:
        note(line)
    if empty:
        note(f"Kept {counted(empty, 'row')} with no text, from {first_empty}.")


def _first_rows(records: Records, wanted: Sequence[str]) -> list[Row]:
    """No more than it takes to find the text, since the next row may not be typed yet."""
    first, useful, missing = [], 0, set(wanted)
    for row in records.rows:
        first.append(row)
        useful += bool(filled(row[2].values()))
        missing.difference_update(name for name in row[2] if not names.is_unnamed(name))
        if records.is_plain or not missing or useful == _SAMPLE:
            break
    return first


def _text_columns(
    records: Records, first: list[Row], named: list[str], trained_on: Sequence[str], note: Note
) -> list[str]:
    table = DataTable(records.source, first)
    if not table.columns:
        return ["text"]
    columns = Columns(table)
    taken = columns.take(named) or columns.take_texts(trained_on)
    if list(table.columns) != ["text"]:
        note(f"Reading {records.source} ({records.details(f'text: {_joined(taken)}')}).")
    missing = [name for name in trained_on if not names.match_column(name, taken)]
    if missing and not named and not records.is_plain:
        note(
            f"The model was trained on {_joined(trained_on)}, but {records.source} has no"
            f" {_joined(missing)}; took {_joined(taken)}. --text-column names another."
        )
    return taken


def _joined(columns: Sequence[str]) -> str:
    return " + ".join(map(quoted, columns))
