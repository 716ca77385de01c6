"""JSON, JSON Lines and Python objects: lists, dictionaries and data frames."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from typing import Any

from compsent.corpus.forms.shapes import cells_of, numbered, rows_in
from compsent.corpus.names import column_names
from compsent.corpus.records import ITEM, LINE, ROW, Hints, Origin, Records, Row, aligned
from compsent.errors import InputError

_DECODER = json.JSONDecoder(strict=False)  # a raw tab in a string is unambiguous
_SPACE = re.compile(r"\s*")
_FAULTS = (ValueError, RecursionError)


def from_python(data: Any, hints: Hints) -> Records:
    if hasattr(data, "collect"):  # a lazy frame
        data = data.collect()
    if hasattr(data, "iter_rows"):  # Polars
        return from_items(data.iter_rows(named=True), "the frame", "Polars", ROW)
    if hasattr(data, "itertuples"):  # pandas
        names = column_names(data.columns)
        rows = (dict(zip(names, row, strict=True)) for row in data.itertuples(False, None))
        return from_items(rows, "the frame", "pandas", ROW)
    if isinstance(data, bytes) or hasattr(data, "read") or not isinstance(data, Iterable):
        raise InputError(
            f"cannot read documents from {type(data).__name__}; give a path, a frame or a list"
        )
    if not isinstance(data, Mapping):
        return from_items(map(_name_pair, data), "the list", "Python", ITEM)
    if records := _from_table(data, "the dictionary", "Python", hints):
        return records
    raise InputError("the dictionary must hold columns, as in {'text': [...], 'label': [...]}")


def _name_pair(item: Any) -> Any:
    is_pair = type(item) in (tuple, list) and len(item) == 2 and not isinstance(item[1], dict)
    return {"text": item[0], "label": item[1]} if is_pair else item


def from_items(items: Iterable[Any], source: str, form: str, origin: Origin) -> Records:
    return _records(numbered(items, origin), source, form, [])


def _from_table(value: Any, source: str, form: str, hints: Hints) -> Records | None:
    notes: list[str] = []
    rows = rows_in(value, source, hints, notes)
    return None if rows is None else _records(rows, source, form, notes)


def _records(rows: Iterable[Row], source: str, form: str, notes: list[str]) -> Records:
    return Records(source, form, aligned(rows, notes), notes)


def read_json(lines: Iterator[str], source: str, hints: Hints) -> Records:
    """JSON Lines, a line at a time, or else a JSON document, all at once."""
    seen = _through_next_filled(lines)
    try:
        value = _DECODER.decode("".join(seen))
    except _FAULTS:
        return _read_document("".join(chain(seen, lines)), source, hints)
    parts = value.values() if isinstance(value, dict) else [value]
    if any(isinstance(part, list | dict) for part in parts):  # perhaps a table on one line
        following = _through_next_filled(lines)
        if not "".join(following).strip() and (table := _from_table(value, source, "JSON", hints)):
            return table
        seen += following
    return _records(_line_rows(chain(seen, lines), source), source, "JSON Lines", [])


def _through_next_filled(lines: Iterator[str]) -> list[str]:
    taken = []
    for line in lines:
        taken.append(line)
        if line.strip():
            break
    return taken


def _line_rows(lines: Iterable[str], source: str) -> Iterator[Row]:
    for number, line in enumerate(lines, 1):
        try:
            value = None if line.isspace() else _DECODER.decode(line)
        except _FAULTS as error:
            raise _invalid(error, source, number) from None
        yield LINE, number, cells_of(value)


def _read_document(text: str, source: str, hints: Hints) -> Records:
    """One value, or several that follow each other as jq prints them."""
    values, end, text = [], 0, text.rstrip()
    try:
        while end < len(text):
            space = _SPACE.match(text, end)
            value, end = _DECODER.raw_decode(text, space.end() if space else end)
            values.append(value)
    except _FAULTS as error:
        before = text[: getattr(error, "pos", 0)]
        raise _invalid(error, source, before.rstrip().count("\n") + 1) from None
    table = _from_table(values[0], source, "JSON", hints) if len(values) == 1 else None
    return table or from_items(values, source, "JSON", ITEM)


def _invalid(error: Exception, source: str, line: int) -> InputError:
    cause = "too deep or too long a value"
    if isinstance(error, json.JSONDecodeError):
        cause = error.msg.removesuffix(" at").removesuffix(" starting")
    return InputError(f"{source}, line {line} is not valid JSON ({cause}); mend or remove it")
