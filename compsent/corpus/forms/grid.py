"""Rows of cells, from CSV or a worksheet: finding the header, if there is one."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, islice, takewhile
from typing import Any

from compsent.corpus import names
from compsent.corpus.cells import (
    are_numbers,
    are_prose,
    are_repeated,
    counted,
    filled,
    is_number,
    spell,
)
from compsent.corpus.records import Hints, Row
from compsent.errors import InputError

Cells = tuple[int, Sequence[Any]]  # a row's number, and its cells from left to right

HEADER_REACH = 30  # rows
_SAMPLE = 200


def known_names(row: Sequence[str], hints: Hints) -> int:
    """How many cells are usual names of columns. A name that the user gave counts double."""
    given = [name for name in hints.columns if not name.isdecimal()]
    return sum(
        2 if any(names.same_name(name, cell) for name in given) else _is_usual(cell)
        for cell in row
        if len(cell) <= 200
    )


def _is_usual(cell: str) -> bool:
    """`Review` or `review_text`, but not the document `Great review`."""
    word = names.head_word(cell)
    if word not in names.USUAL or not _could_be_name(cell):
        return False
    before = names.words(cell.partition("(")[0])[:-1]
    return " " not in cell.strip() or (names.USUAL | names.QUALIFIERS).issuperset(before)


def _could_be_name(cell: str) -> bool:
    cell = cell.strip()
    is_sentence = cell.endswith((".", "!", "。", "！")) or len(cell.split()) > 4
    return len(cell) <= 40 and not is_sentence and not is_number(cell)


def find_header(sample: list[list[str]], hints: Hints) -> int | None:
    """The position of the header among a table's first rows."""
    top = range(min(len(sample), HEADER_REACH))
    known = [known_names(sample[i], hints) for i in top]
    if max(known, default=0) >= 2:
        return known.index(max(known))
    if sample and len(sample[0]) > 1 and _are_positions(sample[0]):
        return 0
    if not any(map(any, sample)):
        return None
    if max(len(filled(row)) for row in sample) == 1:  # one column: only its name can tell
        first = next(i for i, row in enumerate(sample) if any(row))
        return first if known_names(sample[first], hints) else None
    above_data = takewhile(lambda i: not _is_data(sample[i], sample[i + 1 :]), top)
    candidates = [
        i
        for i in above_data
        if len(filled(sample[i])) > 1 and (known[i] or _stands_out(sample[i], sample[i + 1 :]))
    ]
    return max(
        candidates,
        key=lambda i: (known[i], len(filled(sample[i])), i > 0 and not any(sample[i - 1])),
        default=None,
    )


def _are_positions(row: list[str]) -> bool:
    """0, 1, 2: what pandas writes above columns without names."""
    return len(filled(row)) > 1 and filled(row) == [str(i) for i in range(len(filled(row)))]


def _column(rows: list[list[str]], position: int) -> list[str]:
    return filled(row[position] for row in rows if position < len(row))


def _is_data(row: list[str], below: list[list[str]]) -> bool:
    """One of its values recurs in the same column, as a label does."""
    could_be_header = not any(are_prose([cell]) for cell in row)  # repeated, in joined files
    others = [other for other in below if other != row or not could_be_header]
    return len(filled(row)) > 1 and any(
        cell.casefold() in map(str.casefold, _column(others, i)) for i, cell in enumerate(row)
    )


def _stands_out(row: list[str], below: list[list[str]]) -> bool:
    """It reads like names, above a column of numbers, labels or prose."""
    if not all(map(_could_be_name, row)):
        return False
    columns = [(cell, _column(below, i)) for i, cell in enumerate(row) if cell]
    if any(are_prose([cell]) and are_prose(values) for cell, values in columns):
        return any(are_numbers(values) for _, values in columns)
    return any(are_numbers(v) or are_repeated(v) or are_prose(v) for _, v in columns)


def _title_height(sample: list[list[str]], width: int) -> int:
    """Above a table with no header: rows of one cell that are too short or end in a gap."""
    top = list(takewhile(lambda row: len(filled(row)) < 2, sample))
    if not top or len(top) == len(sample):
        return 0
    return len(top) if not any(top[-1]) or all(len(row) < width for row in top) else 0


def name_cells(
    rows: Iterator[Cells], width: int, source: str, hints: Hints, notes: list[str]
) -> Iterator[Row]:
    """The rows below the header, with their cells named. Unnamed columns are `column N`."""
    first = list(islice(rows, _SAMPLE))
    sample = [[spell(cell).strip() for cell in cells] for _, cells in first]
    position = find_header(sample, hints)
    if position is None:
        header, top = [], _title_height(sample, width)
        first = first[top:]
    else:
        header, top, first = sample[position], position, first[position + 1 :]
    if above := sum(map(any, sample[:top])):
        notes.append(f"Skipped {counted(above, 'row')} above the table.")
    columns = column_names(header + [""] * (width - len(header)))
    for number, cells in chain(first, rows):
        if len(cells) > len(columns) and filled(cells[len(columns) :]):
            raise InputError(
                f"{source}, line {number} has {len(cells)} cells where the table has"
                f" {len(columns)}; put double quotes around a cell that holds the separator"
            )
        yield number, dict(zip(columns, cells, strict=False))


def column_names(header: Sequence[object]) -> list[str]:
    """Distinct names. Columns that share a name are told apart by their numbers."""
    given = [spell(name).strip() for name in header]
    counts = Counter(given)
    return [
        f"column {number}" if not name else name if counts[name] == 1 else f"{name} {number}"
        for number, name in enumerate(given, 1)
    ]
