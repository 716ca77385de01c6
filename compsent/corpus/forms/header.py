"""Rows of cells, from CSV or a worksheet: telling the header and any titles from the data."""

from collections.abc import Iterator
from itertools import chain, islice, takewhile

from compsent.corpus import names
from compsent.corpus.cells import (
    are_prose,
    are_repeated,
    counted,
    filled,
    is_missing,
    is_number,
    listed,
    nearly_all,
    quoted,
    recurring,
    spell,
)
from compsent.corpus.limits import MAX_COLUMNS, check_limit
from compsent.corpus.records import Cells, Grid, Hints, Origin

HEADER_REACH = 30  # rows
_SAMPLE = 200


def name_cells(
    rows: Iterator[Cells], width: int, origin: Origin, source: str, hints: Hints, notes: list[str]
) -> Grid:
    """The rows of data, with their cells named. Unnamed columns are `column N`."""
    check_limit(width, MAX_COLUMNS, "columns", source)
    first = list(islice(rows, _SAMPLE))
    sample = [[spell(cell).strip() for cell in cells[:MAX_COLUMNS]] for _, cells in first]
    top = _Top(sample, width, hints)
    position = top.find_header()
    header = [] if position is None else top.rows[position]
    start = top.find_start(position)
    if titles := [first[i][0] for i in range(start) if i != position and any(top.rows[i])]:
        places = listed(map(origin.place, titles), 5)
        notes.append(f"Skipped {counted(len(titles), 'row')} above the table ({places}).")
    if position is not None and not hints.known_names(header):
        place = origin.place(first[position][0])
        notes.append(f"Took {place} for the header: {listed(map(quoted, header), 4)}.")
    if has_row_names(header, top.rows[start:]):
        header = ["", *header]
    columns = names.column_names(header + [""] * (width - len(header)))
    data = (row for i, row in enumerate(first) if i >= start and i != position)
    return Grid(source, origin, columns, chain(data, rows))


def has_row_names(header: list[str], rows: list[list[str]]) -> bool:
    """R writes a number before each row, and no name for it in the header."""
    below = [row for row in rows if any(row) and row is not header]
    return nearly_all(lambda r: len(r) == len(header) + 1 > 2 and r[0].isdecimal() and r[-1], below)


class _Top:
    """A table's first rows, as text."""

    def __init__(self, rows: list[list[str]], width: int, hints: Hints) -> None:
        self.rows, self.width, self.hints = rows, width, hints

    def find_header(self) -> int | None:
        """The best row of names above the data, or else a row of usual names among it."""
        reach = [i for i, row in enumerate(self.rows[:HEADER_REACH]) if any(row)]
        full = [i for i in reach if any(self.rows[i][1:])]
        if not any(len(filled(row)) > 1 for row in self.rows):  # one column: only its name can tell
            return reach[0] if reach and self._known(reach[0]) else None
        if full and self._are_positions(full[0]):
            return full[0]
        above = takewhile(lambda i: not self._begins_data(i, is_first=i == full[0]), full)
        candidates = [i for i in above if self._known(i) >= 2 or self._vote(i) > 0]
        if not candidates:
            candidates = [i for i in full if self._known(i) >= 2 and not self._is_data(i)][:1]
        return max(candidates, key=self._rank, default=None)

    def find_start(self, header: int | None) -> int:
        """Where the titles end. A row shaped like the data is never one."""
        if header is not None:
            whole = (i for i in range(header) if len(self.rows[i]) >= self.width)
            return next((i for i in whole if self._is_data(i) and self._vote(i) < 0), header + 1)
        # With no header, only rows of one cell that are too short, or that end in a gap.
        top = list(takewhile(lambda row: len(filled(row)) < 2, self.rows))
        if not any(map(any, top)) or len(top) == len(self.rows):
            return 0
        return len(top) if not any(top[-1]) or all(len(row) < self.width for row in top) else 0

    def _begins_data(self, i: int, *, is_first: bool) -> bool:
        """A class may share its column's name, so a first row needs only be more like names."""
        if is_first and (self._known(i) >= 2 or self._vote(i) > 0):
            return False
        is_last = not any(map(any, self.rows[i + 1 :]))
        return is_last or self._is_data(i) or (all(self.rows[i]) and self._vote(i) <= -1)

    def _known(self, i: int) -> int:
        return self.hints.known_names(self.rows[i])

    def _rank(self, i: int) -> tuple[int, int, int]:
        gap_above = len(list(takewhile(lambda row: not any(row), reversed(self.rows[:i]))))
        return min(self._known(i), 2), len(filled(self.rows[i])), gap_above

    def _are_positions(self, i: int) -> bool:
        """0, 1, 2: what pandas writes above columns without names."""
        cells = filled(self.rows[i])
        return cells == [str(number) for number in range(len(cells))]

    def _cells_and_columns(self, i: int) -> Iterator[tuple[str, list[str]]]:
        """A row's cells, each with the values below it. A repeated header is none of them."""
        row = self.rows[i]
        could_repeat = not any(are_prose([cell]) for cell in row)
        below = [other for other in self.rows[i + 1 :] if other != row or not could_repeat]
        for position, cell in enumerate(row):
            if cell:
                yield cell, filled(other[position] for other in below if position < len(other))

    def _is_data(self, i: int) -> bool:
        cells = list(self._cells_and_columns(i))
        return len(cells) > 1 and any(_belongs(cell, values) for cell, values in cells)

    def _vote(self, i: int) -> float:
        """Above 0 if the row is more like names than like the rows below it."""
        return sum(self._cell_vote(cell, values) for cell, values in self._cells_and_columns(i))

    def _cell_vote(self, cell: str, values: list[str]) -> float:
        if self.hints.known_names([cell]):
            return 0 if _belongs(cell, values) and are_repeated(values) else 2
        if is_missing(cell):
            return 0
        if is_number(cell) or _belongs(cell, values):
            return -1
        if nearly_all(is_number, values):
            return 3
        if not names.could_be_name(cell):
            return 0 if cell.endswith("?") else -2
        if are_prose(values):
            return -0.5 if are_prose([cell]) else 0 if " " in cell else 0.5
        are_classes = len(recurring(values)) >= 0.8 * len(values) > 0
        return 1 if are_classes or nearly_all(_has_digit, values) else 0


def _belongs(cell: str, values: list[str]) -> bool:
    """It recurs below as a label does, or is one more id, date or number among others."""
    if cell.casefold() in map(str.casefold, values):
        return True
    if are_repeated(values) or are_prose(values):
        return False
    test = is_number if nearly_all(is_number, values) else _has_digit
    return test(cell) and nearly_all(test, values)


def _has_digit(value: str) -> bool:
    return any(map(str.isdigit, value))
