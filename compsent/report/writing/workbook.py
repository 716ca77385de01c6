"""An xlsx workbook of one sheet, in which text is always text."""

import math
from collections.abc import Iterable
from datetime import date, datetime, time
from decimal import Decimal
from itertools import chain
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO

from xlsxwriter import Workbook

from compsent.corpus.cells import quoted
from compsent.errors import InputError
from compsent.report.escaping import encodable
from compsent.report.writing.blocks import Block, as_text, height, surveyed

_MOST_ROWS, _MOST_COLUMNS, _MOST_CHARACTERS = 1_048_575, 16_384, 32_767
_EXACT_BELOW = 10**15  # Excel keeps 15 digits
_DATE_FORMATS = {datetime: "yyyy-mm-dd hh:mm:ss", date: "yyyy-mm-dd", time: "hh:mm:ss"}


def write_workbook(file: BinaryIO, blocks: Iterable[Block]) -> None:
    with surveyed(_within_limits(blocks)) as (names, blocks), TemporaryDirectory() as folder:
        _check(len(names), _MOST_COLUMNS, "the table", "columns")
        options = {"constant_memory": True, "tmpdir": folder, "use_zip64": True}
        with Workbook(file, options) as workbook:
            sheet = _Sheet(workbook, names)
            rows = chain.from_iterable(zip(*block.values(), strict=True) for block in blocks)
            for number, row in enumerate(chain([tuple(names)], rows)):
                for column, cell in enumerate(row):
                    sheet.write(number, column, cell)


def _within_limits(blocks: Iterable[Block]) -> Iterable[Block]:
    rows = 0
    for block in blocks:
        rows += height(block)
        _check(rows, _MOST_ROWS, "the table", "rows")
        yield block


def _check(amount: int, most: int, what: str, unit: str) -> None:
    if amount > most:
        raise InputError(f"{what} has more than the {most:,} {unit} that xlsx holds; write .csv")


class _Sheet:
    def __init__(self, workbook: Any, columns: list[str]) -> None:
        self._sheet, self._columns = workbook.add_worksheet(), columns
        self._dates = {k: workbook.add_format({"num_format": f}) for k, f in _DATE_FORMATS.items()}
        self._sheet.freeze_panes(1, 0)
        self._sheet.set_column(0, max(len(columns) - 1, 0), 20)  # a date too wide shows as ###

    def write(self, row: int, column: int, cell: Any) -> None:
        """As a number or a date only where Excel can hold it exactly."""
        if isinstance(cell, str):
            self._write_text(row, column, cell)
        elif isinstance(cell, bool):
            self._sheet.write_boolean(row, column, cell)
        elif _is_number(cell):
            self._sheet.write_number(row, column, cell)
        elif kind := _date_kind(cell):
            self._sheet.write_datetime(row, column, cell, self._dates[kind])
        else:
            self._write_text(row, column, as_text(cell))

    def _write_text(self, row: int, column: int, text: str) -> None:
        if len(text) > _MOST_CHARACTERS:
            place = f"row {row:,} of {quoted(self._columns[column])}"
            _check(len(text), _MOST_CHARACTERS, place, "characters a cell")
        if text:
            self._sheet.write_string(row, column, encodable(text))


def _is_number(cell: object) -> bool:
    if isinstance(cell, float):
        return math.isfinite(cell)
    if isinstance(cell, Decimal):
        return cell.is_finite() and len(cell.as_tuple().digits) <= 15
    return isinstance(cell, int) and abs(cell) < _EXACT_BELOW


def _date_kind(cell: Any) -> type | None:
    """None also for a time zone or a year before 1900, which Excel lacks."""
    kind = next((kind for kind in _DATE_FORMATS if isinstance(cell, kind)), None)
    fits = getattr(cell, "tzinfo", None) is None and getattr(cell, "year", 1900) >= 1900
    return kind if fits else None
