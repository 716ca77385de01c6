"""CSV and TSV. The csv module parses; this finds the separator and survives stray quotes."""

import csv
import re
from collections import Counter, deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice

from compsent.corpus.cells import are_repeated, counted, filled
from compsent.corpus.forms.grid import HEADER_REACH, Cells, known_names, name_cells
from compsent.corpus.limits import MAX_DOCUMENT, check_limit
from compsent.corpus.records import Hints, Records
from compsent.errors import InputError

# In order of preference: the rarer a character is in prose, the more it means.
_SEPARATORS = {"\t": "tab", "|": "bar", ";": "semicolon", ",": "comma"}
_EXCEL_HINT = re.compile(r'"?sep=(.)"?\s*')


@dataclass(frozen=True)
class Layout:
    separator: str
    width: int
    padded: bool  # a space follows each separator
    recurring: frozenset[tuple[int, str]]  # (column, value) pairs that mark a line as a row


def take_sample(lines: Iterator[str]) -> list[str]:
    """Enough of the first lines to judge a file by."""
    sample, size = [], 0
    for line in islice(lines, 300):
        sample.append(line)
        size += len(line)
        if size > 200_000 and len(sample) > HEADER_REACH:
            break
    return sample


def sniff(sample: list[str], hints: Hints, *, named_as_table: bool) -> Layout | None:
    """The layout of a table, or None for plain lines, whose commas are only punctuation."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_DOCUMENT + 1))
    lines = [line[:100_000] for line in sample if line.strip() and not _EXCEL_HINT.fullmatch(line)]
    if not lines:
        return None
    guesses = [_Guess(lines, separator, hints) for separator in _SEPARATORS]
    best = max(guesses, key=lambda guess: (guess.known, guess.share >= 0.9, round(guess.share, 1)))
    is_name = not set(lines[0]) & _SEPARATORS.keys() and known_names([lines[0].strip()], hints)
    if best.known >= 2 and (best.share > 0.5 or hints.labelled or hints.columns or named_as_table):
        is_table = True
    elif is_name and not hints.labelled:
        is_table = False
    elif hints.labelled or hints.columns:
        is_table = best.share > 0.5
    elif named_as_table:
        is_table = best.share > 0.5 and (best.has_labels() or not best.is_padded())
    else:
        is_tidy = (best.known > 0 or best.has_labels()) and not best.is_padded()
        is_table = best.share >= 0.9 and (best.separator == "\t" or is_tidy)
    if is_table:
        return best.layout()
    if named_as_table or (is_name and hints.columns):
        return Layout(",", 1, False, frozenset())
    return None


class _Guess:
    """How well one separator explains the first lines."""

    def __init__(self, lines: list[str], separator: str, hints: Hints) -> None:
        self.separator = separator
        self.split = [line.rstrip("\r\n").split(separator) for line in lines]
        tidy = [line.replace("\r", "") for line in lines]
        self.rows = list(csv.reader(tidy, delimiter=separator, skipinitialspace=True))
        self.width, self.share = _commonest_width(self.rows)
        # In TSV a quote is often just a character, and may have swallowed most of the rows.
        if separator == "\t" and _commonest_width(self.split)[1] > self.share:
            self.rows = self.split
            self.width, self.share = _commonest_width(self.split)
        top = [row for row in self.rows[:HEADER_REACH] if len(row) > 1]
        header = max(top, key=lambda row: known_names(row, hints), default=[])
        self.known = known_names(header, hints)
        if self.known >= 2:
            self.width = len(header)
        elif self.share <= 0.5:
            self.known = 0

    def has_labels(self) -> bool:
        rows = [row for row in self.rows if len(row) == self.width]
        return any(are_repeated(filled(column)) for column in zip(*rows, strict=True))

    def is_padded(self) -> bool:
        """Spaces follow the separators, as they do in prose."""
        rows = [row for row in self.split if len(row) > 1]
        return all(cell.startswith(" ") for row in rows[:HEADER_REACH] for cell in row[1:] if cell)

    def layout(self) -> Layout:
        rows = [row for row in self.split if len(row) == self.width]
        counts = Counter((i, cell.strip()) for row in rows for i, cell in enumerate(row))
        parsed = {(i, cell.strip()) for row in self.rows for i, cell in enumerate(row)}
        recurring = {pair for pair, n in counts.items() if pair[1] and (n > 1 or pair in parsed)}
        return Layout(self.separator, self.width, self.is_padded(), frozenset(recurring))


def _commonest_width(rows: list[list[str]]) -> tuple[int, float]:
    """Of two cells or more, with the share of rows that have it."""
    widths = Counter(len(row) for row in rows if len(row) > 1).most_common(1)
    return (widths[0][0], widths[0][1] / len(rows)) if widths else (1, 0.0)


def read(lines: Iterator[str], layout: Layout, source: str, hints: Hints) -> Records:
    notes: list[str] = []
    rows = name_cells(_parse(lines, layout, source, notes), layout.width, source, hints, notes)
    form = f"{_SEPARATORS[layout.separator]}-separated" if layout.width > 1 else "one column"
    return Records(source, form, "line {0}", rows, notes)


def _parse(lines: Iterator[str], layout: Layout, source: str, notes: list[str]) -> Iterator[Cells]:
    """A row with faulty quotes is mended, and the lines that it swallowed are read again."""
    again: deque[str] = deque()

    def next_line() -> str:
        return again.popleft() if again else next(lines, "")

    number, reread, strays = 1, 0, []
    while line := next_line():
        held = [line]
        cells = None if layout.padded else _split_simply(line, layout.separator)
        if cells is None:
            check_limit(len(line), MAX_DOCUMENT, "characters", f"{source}, line {number}")
            cells = _split_strictly(held, next_line, layout)
        if cells is None or (len(held) > 1 and _are_rows(held, layout)):
            cells, used = _mend(held, layout)
            again.extendleft(reversed(held[used:]))
            reread += len(held) - used
            if reread > 20 * (number + len(held)):  # row after row runs to the file's end
                raise InputError(f"{source}, line {number}: a quote never closes; remove it")
            del held[used:]
            strays.append(number)
        if layout.width == 1 and len(cells) > 1:
            cells = ["".join(held).rstrip("\r\n")]
        if number > 1 or not _EXCEL_HINT.fullmatch(line):
            yield number, cells
        number += len(held)
    if strays:
        rows = counted(len(strays), "row")
        notes.append(f"Stray quotes were kept as text in {rows}, from line {strays[0]}.")


def _split_simply(line: str, separator: str) -> list[str] | None:
    """A whole row with at most one quoted cell, at several times the csv module's speed."""
    opening, closing = line.find('"'), line.rfind('"')
    if opening < 0:
        return line.rstrip("\r\n").split(separator)
    before = line[:opening].split(separator)
    after = line[closing + 1 :].rstrip("\r\n").split(separator)
    if opening == closing or before.pop() or after.pop(0):
        return None
    parts = line[opening + 1 : closing].split('"')
    if len(parts) % 2 == 0 or any(parts[1::2]):  # a quote inside is not doubled
        return None
    return [*before, '"'.join(parts[::2]), *after]


def _split_strictly(
    held: list[str], next_line: Callable[[], str], layout: Layout
) -> list[str] | None:
    """The row that starts with the line in `held`, to which any further lines of it are added."""

    def feed() -> Iterator[str]:
        yield held[0]
        while line := next_line():
            held.append(line)
            yield line

    rows = csv.reader(
        feed(), delimiter=layout.separator, skipinitialspace=layout.padded, strict=True
    )
    try:
        return next(rows)
    except csv.Error:
        return None


def _are_rows(lines: list[str], layout: Layout) -> bool:
    """Whether lines inside one pair of quotes are really rows, each with its own label."""
    rows = []
    for line in filter(str.strip, lines):
        rows.append(_split_loosely(line, layout))
        if len(rows[-1]) != layout.width:
            return False
    columns = (Counter(map(str.strip, column)) for column in zip(*rows, strict=True))
    return len(rows) > 1 and any(
        all(value and (n > 1 or (i, value) in layout.recurring) for value, n in counts.items())
        for i, counts in enumerate(columns)
    )


def _mend(lines: list[str], layout: Layout) -> tuple[list[str], int]:
    """The cells of a row with faulty quotes, and how many of the lines it takes."""
    cells = _split_loosely("".join(lines), layout)
    if len(cells) == layout.width > 1 and not _are_rows(lines, layout):
        return cells, len(lines)
    return _split_loosely(lines[0], layout), 1


def _split_loosely(line: str, layout: Layout) -> list[str]:
    """Split at separators. Quotes count only in pairs, at the two ends of a cell."""
    pieces = line.rstrip("\r\n").split(layout.separator)
    closings = deque(i for i, piece in enumerate(pieces) if re.search(r'(?<!\\)" *$', piece))
    cells, start = [], 0
    while start < len(pieces):
        opening = pieces[start].strip(" ")
        while closings and closings[0] < start + (opening == '"'):
            closings.popleft()
        if opening.startswith('"') and closings:
            inner = layout.separator.join(pieces[start : closings[0] + 1]).strip(" ")[1:-1]
            cells.append(inner.replace('\\"', '"').replace('""', '"'))
            start = closings[0] + 1
        else:
            cells.append(pieces[start])
            start += 1
    return pieces if len(cells) != layout.width == len(pieces) else cells
