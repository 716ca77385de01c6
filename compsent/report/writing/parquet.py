"""Parquet, with a type for each column that holds all its cells."""

import io
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from datetime import date, datetime
from itertools import chain, islice
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

import arro3.io
from arro3.core import Array, DataType, Field, RecordBatch, RecordBatchReader, Schema

from compsent.report.escaping import encodable
from compsent.report.writing import json_lines
from compsent.report.writing.blocks import Block, as_text, surveyed, types_of

_ROW_GROUP = 100_000  # rows, which the library holds in memory
_TEXT = DataType.string()
_PLAIN_TYPES = {
    "bool": DataType.bool(),
    "int": DataType.int64(),
    "float": DataType.float64(),
    "bytes": DataType.binary(),
}
# The library builds these from JSON only.
_OTHER_TYPES = {
    "date": DataType.date32(),
    "datetime": DataType.timestamp("us"),
    "texts": DataType.list(Field("item", _TEXT)),
}
# Where a column has several kinds of cell, the one that holds them all.
_WIDER = {
    ("long int",): "int",
    ("int", "long int"): "int",
    ("float", "int"): "float",
    ("date", "datetime"): "datetime",
}


class Original(NamedTuple):
    """A Parquet file with the same rows. These columns are copied from it, types and all."""

    path: Path
    columns: list[str]

    @classmethod
    def of(cls, path: Path, kept: Collection[str]) -> "Original | None":
        """None for a pipe or a gzipped file, and where only a part of a column is kept."""
        if not (kept and path.is_file()):
            return None
        with path.open("rb") as file:
            names = arro3.io.read_parquet(path).schema.names if file.read(4) == b"PAR1" else []
        return cls(path, list(kept)) if set(kept) <= set(names) else None


def write_parquet(file: BinaryIO, blocks: Iterable[Block], original: Original | None) -> None:
    kinds: dict[str, set[str]] = {}

    def noting_kinds() -> Iterator[Block]:
        for block in blocks:
            own = {n: c for n, c in block.items() if not original or n not in original.columns}
            for name, cells in own.items():
                kinds.setdefault(name, set()).update(_kinds(cells))
            yield own

    with surveyed(noting_kinds()) as (_, again):
        chosen = {name: _widest(found) for name, found in kinds.items()}
        batches: Iterator[RecordBatch] = (
            RecordBatch.from_pydict({encodable(n): _array(block[n], chosen[n]) for n in block})
            for block in filter(None, again)
        )
        if original:
            batches = _beside(original, batches)
        first = list(islice(batches, 1))
        schema = first[0].schema if first else Schema([])
        reader = RecordBatchReader.from_batches(schema, chain(first, batches))
        arro3.io.write_parquet(reader, file, compression="snappy", max_row_group_size=_ROW_GROUP)


def _kinds(cells: list[Any]) -> set[str]:
    if (types := types_of(cells)) <= {str, float}:
        return {kind.__name__ for kind in types}
    return {_kind(cell) for cell in cells if cell is not None}


def _kind(cell: Any) -> str:
    if type(cell) is int and abs(cell) > 2**53:  # a float would round it
        return "long int" if abs(cell) < 2**63 else "str"
    if isinstance(cell, datetime):
        return "str" if cell.tzinfo else "datetime"
    if isinstance(cell, list):
        return "texts" if all(isinstance(item, str) for item in cell) else "str"
    return type(cell).__name__ if isinstance(cell, bool | int | float | bytes | date) else "str"


def _widest(kinds: set[str]) -> str:
    return _WIDER.get(tuple(sorted(kinds)), min(kinds) if len(kinds) == 1 else "str")


def _array(cells: list[Any], kind: str) -> Array:
    if kind in _PLAIN_TYPES:
        return Array(cells, _PLAIN_TYPES[kind])
    if kind in _OTHER_TYPES and cells:
        text = io.BytesIO("".join(json_lines.lines([{"cell": cells}])).encode())
        schema = Schema([Field("cell", _OTHER_TYPES[kind])])
        return arro3.io.read_json(text, schema, batch_size=len(cells)).read_next_batch()["cell"]
    with suppress(TypeError, UnicodeEncodeError):
        return Array(cells, _TEXT)
    return Array([None if cell is None else encodable(as_text(cell)) for cell in cells], _TEXT)


def _beside(original: Original, batches: Iterable[RecordBatch]) -> Iterator[RecordBatch]:
    """Each batch after the original's columns for the same rows, cut where either side ends."""
    reader = arro3.io.read_parquet(original.path)
    copied = (batch.select(original.columns) for batch in reader)
    left = None
    for right in batches:
        while right.num_rows:
            left = left if left is not None and left.num_rows else next(copied)
            rows = min(left.num_rows, right.num_rows)
            columns = left.slice(0, rows).columns + right.slice(0, rows).columns
            fields = [s.field(i) for s in (left.schema, right.schema) for i in range(len(s))]
            yield RecordBatch.from_arrays(columns, schema=Schema(fields))
            left, right = left.slice(rows), right.slice(rows)
