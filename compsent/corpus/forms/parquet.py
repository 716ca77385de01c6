"""Parquet."""

import io
from collections.abc import Iterator
from typing import Any

from compsent.corpus.forms import objects
from compsent.corpus.limits import MAX_BYTES, MAX_LINES, check_limit
from compsent.corpus.records import ROW, Hints, Records
from compsent.errors import InputError


def read_parquet(data: bytes, source: str, hints: Hints) -> Records:
    if not data.endswith(b"PAR1"):
        raise InputError(f"{source} is a Parquet file that is cut off; fetch it again")
    return objects.from_items(_items(data, source, hints), source, "Parquet", ROW)


def _items(data: bytes, source: str, hints: Hints) -> Iterator[dict[str, Any]]:
    import arro3.io

    size = rows = 0
    try:
        for batch in arro3.io.read_parquet(io.BytesIO(data), batch_size=64):
            if not hints.streaming:
                size, rows = size + batch.nbytes, rows + batch.num_rows
                check_limit(size, MAX_BYTES, "bytes", source)
                check_limit(rows, MAX_LINES, "rows", source)
            names = batch.column_names
            for cells in zip(*map(_values, batch.columns), strict=True):
                yield dict(zip(names, cells, strict=True))
    except (InputError, KeyboardInterrupt, GeneratorExit):
        raise
    except BaseException as error:  # the library reports some damage as a panic, no Exception
        raise InputError(f"{source} is a damaged Parquet file; export it again") from error


def _values(column: Any) -> list[Any]:
    """What Python has no value for, such as a date past the year 9999, becomes text."""
    from arro3.core import DataType

    if "ListView" in str(column.type):  # the library cannot convert these
        column = column.cast(_without_views(column.type))
    try:
        return list(column.to_pylist())
    except (ValueError, OverflowError):
        is_nested = DataType.is_nested(column.type)
        return [None] * len(column) if is_nested else column.cast(DataType.string()).to_pylist()


def _without_views(kind: Any) -> Any:
    from arro3.core import DataType

    if DataType.is_struct(kind):
        return DataType.struct([f.with_type(_without_views(f.type)) for f in kind.fields])
    item = kind.value_field
    return DataType.large_list(item.with_type(_without_views(item.type))) if item else kind
