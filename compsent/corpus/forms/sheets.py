"""A program: a workbook's bytes on standard input, its visible sheets pickled on standard output.

A small file can unfold into gigabytes, and the library then aborts its process; so it has its own.
"""

import io
import pickle
import sys
import zipfile
from typing import Any

from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

DAMAGED = 3  # the exit status


def _sheets(data: bytes) -> dict[str, Any]:
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
    return {
        sheet.name: workbook.get_sheet_by_name(sheet.name, load_merged_cells=False).to_python(
            skip_empty_area=False
        )
        for sheet in workbook.sheets_metadata
        if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
    }


def _without_styles(data: bytes) -> bytes:
    """Then every date and duration is a number, even one too large for Python's own."""
    copy = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(copy, "w") as new:
        for name in old.namelist():
            if not name.startswith("xl/styles."):
                new.writestr(name, old.read(name))
    return copy.getvalue()


def _read(data: bytes) -> dict[str, Any]:
    try:
        return _sheets(data)
    except BaseException as error:
        if not isinstance(error, OverflowError) and "out of bounds" not in str(error):
            raise
    return _sheets(_without_styles(data))


if __name__ == "__main__":
    try:
        pickle.dump(_read(sys.stdin.buffer.read()), sys.stdout.buffer)
    except BaseException as error:  # the library reports some damage as a panic, no Exception
        is_too_large = isinstance(error, MemoryError) or "limit exceeded" in str(error)
        sys.exit(1 if is_too_large else DAMAGED)
