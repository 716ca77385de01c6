"""A stream of records, such as predictions, as lines of JSON, CSV or TSV."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from compsent.files import PathLike, replacing
from compsent.report.escaping import to_json
from compsent.report.table import to_csv

Record = dict[str, Any]
_SINGULAR = {"scores": "score", "probabilities": "probability"}


def json_lines(records: Iterable[Record]) -> Iterator[str]:
    """An object a line."""
    return (to_json(record) + "\n" for record in records)


def csv_lines(records: Iterable[Record], separator: str = ",") -> Iterator[str]:
    """A header, then a line a record. A value per class gets a column such as `score_pos`."""
    for number, record in enumerate(records):
        flat: Record = {}
        for key, value in record.items():
            if key in _SINGULAR:
                flat |= {f"{_SINGULAR[key]}_{label}": item for label, item in value.items()}
            else:
                flat[key] = value
        yield to_csv([flat, flat.values()] if number == 0 else [flat.values()], separator)


def write_records(path: PathLike, records: Iterable[Record]) -> None:
    """JSON Lines for .jsonl, an array for .json, TSV for .tsv, and CSV otherwise."""
    lines: Iterable[str]
    match Path(path).suffix.lower():
        case ".jsonl" | ".ndjson":
            lines = json_lines(records)
        case ".json":
            lines = [to_json(list(records)), "\n"]
        case suffix:
            lines = csv_lines(records, "\t" if suffix == ".tsv" else ",")
    with replacing(path) as file:
        file.writelines(line.encode() for line in lines)
