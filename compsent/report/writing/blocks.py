"""A table in blocks of rows, and its cells in the forms that every format can hold."""

import json
import math
import pickle
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import date, time
from itertools import chain
from tempfile import TemporaryFile
from typing import Any

from compsent.corpus.cells import spell

Block = dict[str, list[Any]]  # some rows' cells, by column


def block_of(rows: Sequence[Mapping[str, Any]]) -> Block:
    """A cell that a row lacks is None."""
    return {name: [row.get(name) for row in rows] for name in dict.fromkeys(chain(*rows))}


def rows_of(block: Block) -> Iterator[dict[str, Any]]:
    return (dict(zip(block, row, strict=True)) for row in zip(*block.values(), strict=True))


def joined(blocks: Iterable[Block]) -> Block:
    """All the rows in one block."""
    blocks = list(blocks)
    names = dict.fromkeys(chain(*blocks))
    return {name: [cell for block in blocks for cell in _cells(block, name)] for name in names}


def _cells(block: Block, name: str) -> list[Any]:
    return block.get(name) or [None] * height(block)


def height(block: Block) -> int:
    return len(next(iter(block.values()), ()))


def types_of(cells: Iterable[object]) -> set[type]:
    return set(map(type, cells)) - {type(None)}


@contextmanager
def surveyed(blocks: Iterable[Block]) -> Iterator[tuple[list[str], Iterator[Block]]]:
    """Go through all the blocks. Give every column's name, and the blocks again with them all.

    A header or a schema comes first, but the last line of JSON may bring a new key or a new type.
    Meanwhile the blocks wait on disk.
    """
    names: dict[str, None] = {}
    count = 0
    with TemporaryFile() as spool:
        for block in blocks:
            names |= dict.fromkeys(block)
            pickle.dump(block, spool)
            count += 1
        spool.seek(0)
        again = (pickle.load(spool) for _ in range(count))
        yield list(names), ({name: _cells(block, name) for name in names} for block in again)


def as_json_value(cell: Any) -> Any:
    """Dates become ISO 8601, and whatever else JSON lacks becomes text."""
    if cell is None or isinstance(cell, str | int):
        return cell
    if isinstance(cell, Mapping):
        return {str(key): as_json_value(item) for key, item in cell.items()}
    if isinstance(cell, list | tuple):
        return [as_json_value(item) for item in cell]
    if isinstance(cell, bytes):
        return cell.decode() if spell(cell).encode() == cell else cell.hex()
    if hasattr(cell, "tolist"):  # of NumPy
        return as_json_value(cell.tolist())
    if isinstance(cell, float) and math.isfinite(cell):
        return cell
    if not (text := spell(cell)):  # NaN, or another of pandas' missing values
        return None
    return cell.isoformat() if isinstance(cell, date | time) else text


def as_text(cell: object) -> str:
    """A missing cell is empty, and a list or an object is JSON."""
    value = as_json_value(cell)
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False)
    return "" if value is None else str(value)
