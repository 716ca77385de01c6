"""Workbooks: xlsx, xls and ods."""

import os
import pickle
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

from compsent.corpus import names
from compsent.corpus.cells import filled, listed, quoted
from compsent.corpus.forms.header import name_cells
from compsent.corpus.limits import MAX_WORKBOOK
from compsent.corpus.records import ROW, Hints, Records, Row, aligned, within
from compsent.errors import InputError

_DAMAGED = 3  # the exit status of sheets.py


def read_workbook(data: bytes, source: str, hints: Hints) -> Records:
    """The sheet most like a corpus, and any others that have the same columns."""
    sheets: dict[str, list[Row]] = {}
    notes: dict[str, list[str]] = {}
    for name, grid in _load(data, source).items():
        if hints.streaming:  # its cells may be written out again
            grid = [list(map(_as_typed, row)) for row in grid]
        width, notes[name] = max(map(len, grid), default=0), []
        if rows := list(name_cells(enumerate(grid, 1), width, ROW, source, hints, notes[name])):
            sheets[name] = rows
    if not sheets:
        return Records(source, "workbook", iter([]))
    best = max(sheets, key=lambda name: _promise(sheets[name], hints))
    chosen = [name for name in sheets if _columns(sheets[name]) == _columns(sheets[best])]
    told = [note for name in chosen for note in notes[name]]
    if others := [name for name in sheets if name not in chosen]:
        told.append(f"Skipped sheets with other columns: {listed(map(quoted, others))}.")
    if len(chosen) == 1:
        return Records(source, f"sheet {quoted(best)}", iter(sheets[best]), told)
    joined = (
        row for name in chosen for row in within(f"sheet {name}", sheets[name], {"sheet": name})
    )
    return Records(source, f"sheets {listed(map(quoted, chosen))}", aligned(joined, told), told)


def _as_typed(cell: Any) -> Any:
    """The library gives every number as a float, and an empty cell as text."""
    if isinstance(cell, float) and cell.is_integer() and abs(cell) < 2**53:
        return int(cell)
    return None if cell == "" else cell


def _columns(rows: list[Row]) -> set[str]:
    return set(map(names.plain_name, rows[0][2]))


def _promise(rows: list[Row], hints: Hints) -> tuple[int, int]:
    """Known column names, then the amount of text."""
    size = sum(len(cell) for _, _, cells in rows for cell in filled(cells.values()))
    return min(hints.known_names(rows[0][2]), 2), size


def _load(data: bytes, source: str) -> dict[str, list[list[Any]]]:
    """Each visible sheet's cells, from a process that is ended if it grows past the limit."""
    command = [sys.executable, "-P", str(Path(__file__).with_name("sheets.py"))]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
    pipes: dict[str, Any] = dict.fromkeys(("stdin", "stdout"), subprocess.PIPE)
    with subprocess.Popen(command, **pipes, stderr=subprocess.DEVNULL, env=environment) as child:
        try:
            output = _output_within_limit(child, data)
        finally:
            child.kill()
    if child.returncode == _DAMAGED:
        raise InputError(
            f"{source} is damaged, locked, or no workbook; save it again as xlsx or CSV"
        )
    if child.returncode:
        raise InputError(
            f"{source} is past the limit of {MAX_WORKBOOK:,} bytes in memory; use a part of it"
        )
    return dict(pickle.loads(output))


def _output_within_limit(child: "subprocess.Popen[bytes]", data: bytes) -> bytes:
    import psutil

    assert child.stdin
    with suppress(BrokenPipeError), child.stdin:
        child.stdin.write(data)
    child.stdin = None
    while True:
        with suppress(subprocess.TimeoutExpired):
            return child.communicate(timeout=0.02)[0]
        with suppress(psutil.Error):
            family = psutil.Process(child.pid).children()  # on Windows, python.exe is a launcher
            if (
                sum(p.memory_info().rss for p in [psutil.Process(child.pid), *family])
                > MAX_WORKBOOK
            ):
                return b""
