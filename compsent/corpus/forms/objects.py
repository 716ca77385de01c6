"""JSON, JSON Lines and Python objects: lists, dictionaries and data frames."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from typing import Any

from compsent.corpus.forms.grid import column_names
from compsent.corpus.records import Records, Row
from compsent.errors import InputError

_DECODER = json.JSONDecoder(strict=False)  # a raw tab in a string is unambiguous
_SPACE = re.compile(r"\s*")
_FAULTS = (ValueError, RecursionError)


def from_python(data: Any) -> Records:
    if hasattr(data, "collect"):  # a lazy frame
        data = data.collect()
    if hasattr(data, "iter_rows"):  # Polars
        return from_items(data.iter_rows(named=True), "the frame", "Polars", "row")
    if hasattr(data, "itertuples"):  # pandas
        names = column_names(data.columns)
        rows = (dict(zip(names, row, strict=True)) for row in data.itertuples(False, None))
        return from_items(rows, "the frame", "pandas", "row")
    if isinstance(data, bytes) or hasattr(data, "read") or not isinstance(data, Iterable):
        raise InputError(
            f"cannot read documents from {type(data).__name__}; give a path, a frame or a list"
        )
    items = _table_in(data, "the dictionary") if isinstance(data, Mapping) else data
    if items is None:
        raise InputError("the dictionary must hold columns, as in {'text': [...], 'label': [...]}")
    return from_items(map(_name_pair, items), "the list", "Python", "item")


def _name_pair(item: Any) -> Any:
    is_pair = type(item) in (tuple, list) and len(item) == 2
    return {"text": item[0], "label": item[1]} if is_pair else item


def from_items(items: Iterable[Any], source: str, form: str, unit: str) -> Records:
    rows = ((number, _cells(item)) for number, item in enumerate(items, 1))
    return Records(source, form, unit + " {0}", rows)


def _cells(item: Any) -> dict[str, Any]:
    """An object's cells, with those of objects inside it named like `review.text`."""
    if hasattr(item, "_asdict"):
        item = item._asdict()
    elif hasattr(item, "tolist"):
        item = item.tolist()
    if isinstance(item, list | tuple):
        return {f"column {number}": value for number, value in enumerate(item, 1)}
    if not isinstance(item, dict | Mapping):
        return {} if item is None else {"text": item}
    cells: dict[str, Any] = {}
    for key, value in item.items():
        if isinstance(value, dict):
            cells |= {f"{key}.{inner}": value[inner] for inner in value}
        else:
            cells[str(key)] = value
    return cells


def _table_in(value: Any, source: str) -> Iterable[Any] | None:
    """The items of a value that is a whole table, in any of the shapes that pandas writes."""
    if not isinstance(value, Mapping):
        return value if isinstance(value, list) else None
    if isinstance(value.get("columns"), list) and isinstance(value.get("data"), list):
        names = column_names(value["columns"])
        return [dict(zip(names, _cells(row).values(), strict=False)) for row in value["data"]]
    parts = list(value.values())
    wrapped = [part for part in parts if isinstance(part, list) and part and _are_objects(part)]
    if len(wrapped) == 1 and "text" not in value:
        return wrapped[0]
    if parts and _are_objects(parts):
        if not all(str(key).isdecimal() for key in parts[0]):
            return parts
        return [{name: column.get(key) for name, column in value.items()} for key in parts[0]]
    if not parts or any(isinstance(part, str) or not hasattr(part, "__len__") for part in parts):
        return None
    if len({len(part) for part in parts}) > 1:
        raise InputError(f"{source}: its columns differ in length; give a value for every row")
    return [dict(zip(value, row, strict=True)) for row in zip(*parts, strict=True)]


def _are_objects(values: list[Any]) -> bool:
    return all(isinstance(value, dict) for value in values)


def read_json(lines: Iterator[str], source: str) -> Records:
    """JSON Lines, a line at a time, or else a JSON document, all at once."""
    seen = _through_next_filled(lines)
    try:
        value = _DECODER.decode("".join(seen))
    except _FAULTS:
        return _read_document("".join(chain(seen, lines)), source)
    parts = value.values() if isinstance(value, dict) else [value]
    if any(isinstance(part, list | dict) for part in parts):  # perhaps a table on one line
        following = _through_next_filled(lines)
        if not "".join(following).strip() and (items := _table_in(value, source)) is not None:
            return from_items(items, source, "JSON", "item")
        seen += following
    return Records(source, "JSON Lines", "line {0}", _line_rows(chain(seen, lines), source))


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
        yield number, _cells(value)


def _read_document(text: str, source: str) -> Records:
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
    table = _table_in(values[0], source) if len(values) == 1 else None
    return from_items(values if table is None else table, source, "JSON", "item")


def _invalid(error: Exception, source: str, line: int) -> InputError:
    cause = "too deep or too long a value"
    if isinstance(error, json.JSONDecodeError):
        cause = error.msg.removesuffix(" at").removesuffix(" starting")
    return InputError(f"{source}, line {line} is not valid JSON ({cause}); mend or remove it")
