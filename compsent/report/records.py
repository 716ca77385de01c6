"""Records, such as predictions, written in the format that a file's suffix names."""

import warnings
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

from compsent.errors import InputError
from compsent.files import PathLike, replacing
from compsent.report.escaping import encodable
from compsent.report.writing import json_lines
from compsent.report.writing.blocks import Block, block_of, surveyed
from compsent.report.writing.delimited import Delimited

if TYPE_CHECKING:
    from compsent.report.writing.parquet import Original

Record = dict[str, Any]
Note = Callable[[str], object]

SUFFIXES = (".csv", ".tsv", ".jsonl", ".ndjson", ".json", ".parquet", ".xlsx")
_SINGULAR = {"scores": "score", "probabilities": "probability"}
_BLOCK = 5000  # records


def format_of(path: PathLike) -> str:
    """That of the suffix, and CSV for any other."""
    suffix = Path(path).suffix.lower().replace(".ndjson", ".jsonl")
    return suffix[1:] if suffix in SUFFIXES else "csv"


def check_suffix(path: PathLike | None) -> None:
    """Refuse a name that promises a format which is not written."""
    if path and Path(path).suffix.lower() not in ("", ".txt", *SUFFIXES):
        raise InputError(f"{path}: cannot write that format; end it in {', '.join(SUFFIXES)}")


def is_json(format: str) -> bool:
    """Whether a cell can hold an object. Elsewhere, a value per class needs a column for each."""
    return format in ("json", "jsonl")


def write_records(path: PathLike, records: Iterable[Record]) -> None:
    """Outside JSON, a value per class gets a column such as `score_pos`."""
    write_blocks(path, blocks_of(records, format_of(path)))


def blocks_of(records: Iterable[Record], format: str) -> Iterator[Block]:
    """The records as a file of this format holds them."""
    remaining = iter(records if is_json(format) else map(_flat, records))
    yield block_of(list(islice(remaining, _BLOCK)))
    while run := list(islice(remaining, _BLOCK)):
        yield block_of(run)


def write_blocks(
    path: PathLike,
    blocks: Iterable[Block],
    *,
    regular: bool = False,
    original: "Original | None" = None,
    note: Note = warnings.warn,
) -> None:
    """Write a table in bounded memory. If it is `regular`, all blocks have the same columns."""
    with replacing(path) as file:
        match format := format_of(path):
            case "parquet":
                from compsent.report.writing.parquet import write_parquet

                write_parquet(file, blocks, original)
            case "xlsx":
                from compsent.report.writing.workbook import write_workbook

                write_workbook(file, blocks)
            case _:
                for chunk in text_chunks(format, blocks, regular=regular, note=note):
                    file.write(encodable(chunk).encode())


def text_chunks(
    format: str, blocks: Iterable[Block], *, regular: bool, note: Note, exact: bool = True
) -> Iterator[str]:
    """CSV, TSV or JSON, a block at a time. `Delimited` explains `exact`."""
    writer = Delimited("\t" if format == "tsv" else ",", exact=exact)
    if is_json(format):
        yield from json_lines.array(blocks) if format == "json" else json_lines.lines(blocks)
    elif regular:
        yield from writer.chunks(blocks, note)
    else:
        with surveyed(blocks) as (_, again):
            yield from writer.chunks(again, note)


def _flat(record: Record) -> Record:
    flat: Record = {}
    for key, value in record.items():
        if key in _SINGULAR:
            flat |= {f"{_SINGULAR[key]}_{label}": item for label, item in value.items()}
        else:
            flat[key] = value
    return flat
