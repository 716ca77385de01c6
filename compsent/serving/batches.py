"""Rows to predict in batches of bounded size, with the columns that the user keeps."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from compsent.corpus import names
from compsent.corpus.forms.shapes import NestedName, nested_again
from compsent.corpus.streaming import InputRow, RowStream
from compsent.report.writing.blocks import Block, block_of

_MOST_ROWS = 5000
_CELL = 4  # counts as so many characters, which bounds a batch of a wide table too


class RowBatch(NamedTuple):
    texts: list[str]
    kept: Block
    files: list[str]  # for a folder, the file of each text; otherwise empty


def batches(
    stream: RowStream, keep: Sequence[str], limits: Iterator[int], has_paused: Callable[[], bool]
) -> Iterator[RowBatch]:
    """`keep` is `["all"]`, or columns by name or number. A source without rows gives one batch.

    `limits` has the most characters of each batch in turn.
    """
    columns = None
    for rows in _runs(stream.rows, limits, has_paused):
        cells = [row.cells for row in rows]
        if columns is None:
            columns = _find_columns(keep, stream, cells)
        if keep and any(isinstance(name, NestedName) for name in set(chain(*cells))):
            whole = list(map(nested_again, cells))
            cells = whole if not columns else list(map(dict.__or__, cells, whole))
        kept = {name: [row.get(name) for row in cells] for name in columns}
        files = [row.file for row in rows] if rows and rows[0].file else []
        yield RowBatch(
            [row.text for row in rows], block_of(cells) if keep and not kept else kept, files
        )


def _find_columns(keep: Sequence[str], stream: RowStream, first: list[Block]) -> list[str]:
    """Empty where all are kept, and each batch has to find its own."""
    if list(keep) == ["all"]:
        return stream.header or []
    if not first and stream.header is None:
        return list(keep)
    seen = stream.header or list(dict.fromkeys(chain(*first, *map(nested_again, first))))
    return [names.find_column(name, seen, stream.source) for name in keep]


def _runs(
    rows: Iterable[InputRow], limits: Iterator[int], has_paused: Callable[[], bool]
) -> Iterator[list[InputRow]]:
    """A run ends early where the sender may be waiting for its answer."""
    run: list[InputRow] = []
    size, characters, is_first = 0, next(limits), True
    for row in rows:
        run.append(row)
        size += len(row.text) + _CELL * len(row.cells)
        if len(run) >= _MOST_ROWS or size >= characters or has_paused():
            yield run
            run, size, characters, is_first = [], 0, next(limits), False
    if run or is_first:
        yield run
