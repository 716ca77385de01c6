"""Workbooks and Parquet."""

import io
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from compsent.corpus.cells import filled, listed, quoted, spell
from compsent.corpus.forms import objects
from compsent.corpus.forms.grid import HEADER_REACH, known_names, name_cells
from compsent.corpus.limits import MAX_BYTES, MAX_CELLS, MAX_LINES, check_limit
from compsent.corpus.records import Hints, Records, Row
from compsent.errors import InputError


def reader_for(head: bytes) -> Callable[[bytes, str, Hints], Records] | None:
    """The reader of a file that starts with these bytes, unless it is text."""
    if head.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return _read_workbook
    return _read_parquet if head.startswith(b"PAR1\x15") else None


@contextmanager
def _or_refuse(message: str) -> Iterator[None]:
    """Both libraries are in Rust, and report some damage as a panic, which is no Exception."""
    try:
        yield
    except (InputError, KeyboardInterrupt, GeneratorExit):
        raise
    except BaseException as error:
        raise InputError(message) from error


def _read_parquet(data: bytes, source: str, hints: Hints) -> Records:
    from arro3.io import read_parquet

    if not data.endswith(b"PAR1"):
        raise InputError(f"{source} is a Parquet file that is cut off; fetch it again")

    def items() -> Iterator[dict[str, Any]]:
        size = rows = 0
        with _or_refuse(f"{source} is a damaged Parquet file; export it again"):
            for batch in read_parquet(io.BytesIO(data), batch_size=64):
                if not hints.streaming:
                    size, rows = size + batch.nbytes, rows + batch.num_rows
                    check_limit(size, MAX_BYTES, "bytes", source)
                    check_limit(rows, MAX_LINES, "rows", source)
                yield from batch.to_struct_array().to_pylist()

    return objects.from_items(items(), source, "Parquet", "row")


def _read_workbook(data: bytes, source: str, hints: Hints) -> Records:
    """The sheet most like a corpus, and any others that have the same columns."""
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    with _or_refuse(
        f"{source} is an archive, or a damaged or locked workbook; unpack or resave it"
    ):
        if data.startswith(b"PK"):
            _check_unpacked_size(data, source)
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        grids = {
            sheet.name: workbook.get_sheet_by_name(sheet.name, load_merged_cells=False).to_python(
                skip_empty_area=False
            )
            for sheet in workbook.sheets_metadata
            if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
        }
    notes: dict[str, list[str]] = {name: [] for name in grids}
    sheets = {
        name: rows
        for name, grid in grids.items()
        if grid
        and (rows := list(name_cells(enumerate(grid, 1), len(grid[0]), source, hints, notes[name])))
    }
    if not sheets:
        return Records(source, "workbook", "row {0}", iter([]))
    best = max(sheets, key=lambda name: _promise(grids[name], hints))
    chosen = [name for name in sheets if sheets[name][0][1].keys() == sheets[best][0][1].keys()]
    told = [note for name in chosen for note in notes[name]]
    if others := [name for name in sheets if name not in chosen]:
        told.append(f"Skipped sheets with other columns: {listed(map(quoted, others))}.")
    if len(chosen) == 1:
        return Records(source, f"sheet {quoted(best)}", "row {0}", iter(sheets[best]), told)
    joined: Iterator[Row] = (
        (number, cells | {"sheet": name}) for name in chosen for number, cells in sheets[name]
    )
    form = f"sheets {listed(map(quoted, chosen))}"
    return Records(source, form, "row {0} of sheet {1[sheet]}", joined, told)


def _promise(grid: list[list[Any]], hints: Hints) -> tuple[int, int]:
    """Known column names, then the amount of text."""
    known = max(known_names(list(map(spell, row)), hints) for row in grid[:HEADER_REACH])
    return min(known, 2), sum(len(cell) for row in grid for cell in filled(row))


def _check_unpacked_size(data: bytes, source: str) -> None:
    """A sheet is loaded as a full rectangle, so one far-off cell could exhaust the memory."""
    import zipfile

    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        check_limit(sum(part.file_size for part in archive.infolist()), MAX_BYTES, "bytes", source)
        for name in archive.namelist():
            if name.startswith("xl/worksheets/"):
                cells = re.findall(rb'\br="([A-Z]{1,3})(\d{1,9})"[^>]*(?<!/)>', archive.read(name))
                width = max(map(_column_number, {letters for letters, _ in cells}), default=0)
                height = max((int(row) for _, row in cells), default=0)
                check_limit(width * height, MAX_CELLS, "cells", source)


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**power for power, letter in enumerate(reversed(letters)))
