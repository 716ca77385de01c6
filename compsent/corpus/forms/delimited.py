"""CSV and TSV. The csv module parses each row; one that it rejects is mended or refused."""

import importlib.util
import re
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import Any

from compsent.corpus.cells import counted
from compsent.corpus.forms.header import name_cells
from compsent.corpus.limits import MAX_DOCUMENT, check_limit
from compsent.corpus.records import LINE, Cells, Hints, Records
from compsent.errors import InputError

# In order of preference: the rarer a character is in prose, the more it means.
SEPARATORS = {"\t": "tab", "|": "bar", ";": "semicolon", ",": "comma"}
EXCEL_HINT = re.compile(r'"?sep=(.)"?\s*')
_LOOK_AHEAD = 10_000  # lines


def _own_csv_module() -> Any:
    """The limit on a cell's size belongs to the module, so raising it takes a copy of our own."""
    spec: Any = importlib.util.find_spec("_csv")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    module.field_size_limit(MAX_DOCUMENT + 1)
    return module


csv = _own_csv_module()


@dataclass(frozen=True)
class Layout:
    separator: str
    width: int
    padded: bool = False  # a space follows each separator
    quote: str = '"'
    escape: str | None = None

    def parse(self, lines: Iterable[str]) -> Any:
        quoting = {"quotechar": self.quote, "escapechar": self.escape, "strict": True}
        return csv.reader(lines, delimiter=self.separator, skipinitialspace=self.padded, **quoting)

    def can_parse(self, lines: Iterable[str], *, may_be_cut: bool = True) -> bool:
        """Whether these lines are valid, but for a last row that may be cut off."""
        try:
            return not any(any(cells[self.width :]) for cells in self.parse(lines))
        except csv.Error as error:
            return may_be_cut and "end of data" in str(error)


ONE_COLUMN = Layout(",", 1)


def read(lines: Iterator[str], layout: Layout, source: str, hints: Hints) -> Records:
    parser = _Parser(lines, layout, source)
    rows = name_cells(parser.rows(), layout.width, LINE, source, hints, parser.notes)
    form = f"{SEPARATORS[layout.separator]}-separated" if layout.width > 1 else "one column"
    return Records(source, form, rows, parser.notes)


class _Parser:
    def __init__(self, lines: Iterator[str], layout: Layout, source: str) -> None:
        self.lines, self.layout, self.source = lines, layout, source
        self.held: list[str] = []  # the lines of the row being parsed
        self.ahead: deque[str] = deque()  # lines taken from `lines`, and yet to be parsed
        self.number = 1  # of the first line held
        self.notes: list[str] = []
        self.is_valid: bool | None = None  # unknown until it matters

    def rows(self) -> Iterator[Cells]:
        yield from self._valid_rows()
        mended, first = 0, self.number
        while self.held:
            mended, self.is_valid = mended + 1, False
            yield from self._mended_rows()
            yield from self._valid_rows()
        if mended:
            rows = counted(mended, "row")
            self.notes.append(f"Kept stray quotes or separators in {rows}, from line {first}.")

    def _feed(self) -> Iterator[str]:
        while line := self.ahead.popleft() if self.ahead else next(self.lines, ""):
            self.held.append(line)
            yield line

    def _valid_rows(self) -> Iterator[Cells]:
        """Up to the end, or to a faulty row, whose lines stay held."""
        held, width = self.held, self.layout.width
        with suppress(csv.Error):
            for cells in self.layout.parse(self._feed()):
                if len(cells) > width and any(map(str.strip, cells[width:])):
                    return
                if len(held) > 1 and self._quotes_hold_rows() and not self._quotes_are_meant(cells):
                    return
                yield self.number, cells
                self.number += len(held)
                held.clear()

    def _mended_rows(self) -> Iterator[Cells]:
        """Each line held is a row of its own. The last may be the start of a valid one."""
        held, place = self.held, f"{self.source}, line {self.number}"
        check_limit(len(held[0]), MAX_DOCUMENT, "characters", place)
        if len(held) > 1 and self.layout.width > 1 and not self._holds_only_rows():
            raise InputError(
                f"{place}: a quote or a separator is out of place in this row;"
                " put each cell in double quotes, and double those inside it"
            )
        if len(held) > 1:
            self.ahead.appendleft(held.pop())
        for line in held:
            yield self.number, _split_loosely(line, self.layout)
            self.number += 1
        held.clear()

    def _is_row(self, line: str) -> bool:
        """It is blank, or has all its cells, and not through a text's commas or indentation."""
        layout = self.layout
        if not layout.padded and len(split_tightly(line, layout.separator)) < layout.width:
            return line.isspace()
        cells = _split_loosely(line, layout)
        return line.isspace() or (len(cells) == layout.width and sum(map(bool, cells)) > 1)

    def _holds_only_rows(self) -> bool:
        """The first line held may lack a cell, and the last may begin a cell of several lines."""
        first, *others = self.held
        return self.layout.separator in first and all(map(self._is_row, others[:-1] or others))

    def _quotes_hold_rows(self) -> bool:
        """Whether the lines between a valid pair of quotes could be rows."""
        first, *others = (line for line in self.held if not line.isspace())
        return all(map(self._is_row, others)) and (len(others) > 1 or self._is_row(first))

    def _quotes_are_meant(self, cells: list[str]) -> bool:
        """In valid CSV they are. Plain TSV has no quoting, so there such lines are valid rows."""
        if self.layout.separator == "\t" or len(cells) != self.layout.width:
            return False
        if self.is_valid is None:
            self.ahead += islice(self.lines, _LOOK_AHEAD)
            is_cut = len(self.ahead) >= _LOOK_AHEAD
            self.is_valid = self.layout.can_parse(self.ahead, may_be_cut=is_cut)
            if self.is_valid:
                self.notes.append(f"Line {self.number} has a quoted cell with lines like rows.")
        return self.is_valid


def _split_loosely(line: str, layout: Layout) -> list[str]:
    """The first way to split a faulty line that gives the table's number of cells."""
    line = line.rstrip("\r\n")
    if layout.width == 1:
        return [line]
    bare = line.split(layout.separator)
    if len(bare) == layout.width and '"' not in line:
        return bare
    double, single = (_split_quoted(line, layout, quote) for quote in "\"'")
    ways = (double, single, split_tightly(line, layout.separator), bare)
    return next((cells for cells in ways if len(cells) == layout.width), double)


def split_tightly(line: str, separator: str) -> list[str]:
    """With no regard to quotes. Before a space, any separator but a tab is punctuation."""
    pattern = "\t" if separator == "\t" else f"[{separator}](?! )"
    return re.split(pattern, line.rstrip("\r\n"))


def _split_quoted(line: str, layout: Layout, quote: str) -> list[str]:
    """Quotes count only in pairs, at the two ends of a cell."""
    inside = rf"(?>{quote * 2}|\\{quote}|.)*?"
    in_quotes = re.compile(rf" *{quote}({inside}){quote} *(?=[{layout.separator}]|$)")
    cells: list[str] = []
    start = 0
    while start <= len(line) and len(cells) <= 2 * layout.width:
        if found := in_quotes.match(line, start):
            cells.append(found[1].replace(f"\\{quote}", quote).replace(quote * 2, quote))
            stop = found.end()
        else:
            stop = f"{line}{layout.separator}".index(layout.separator, start)
            cells.append(line[start:stop])
        start = stop + 1
    return cells + (line[start:].split(layout.separator) if start <= len(line) else [])
