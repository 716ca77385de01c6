"""The shapes in which lists and objects hold a row, or a whole table."""

from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache, reduce
from itertools import chain
from typing import Any

from compsent.corpus import names
from compsent.corpus.cells import are_prose, filled, listed, quoted
from compsent.corpus.forms.titles import find_parts
from compsent.corpus.records import ITEM, Hints, Origin, Row, within
from compsent.errors import InputError

_DEEPEST = 4  # objects within objects


def numbered(items: Iterable[Any], origin: Origin = ITEM) -> Iterator[Row]:
    return ((origin, number, cells_of(item)) for number, item in enumerate(items, 1))


def cells_of(item: Any) -> dict[str, Any]:
    """An item's cells, with those of objects inside it named like `review.text`."""
    if hasattr(item, "_asdict"):
        item = item._asdict()
    elif hasattr(item, "tolist"):
        item = item.tolist()
    if isinstance(item, list | tuple):
        item = {f"column {number}": value for number, value in enumerate(item, 1)}
    if not isinstance(item, dict | Mapping):
        return {} if item is None else {"text": item}
    return _flattened(item, ())


class NestedName(str):
    """A name such as `review.text`, which remembers the keys that lead to its cell."""

    path: tuple[str, ...]


@lru_cache(1024)
def _nested_name(path: tuple[str, ...], *unsaid: str) -> NestedName:
    name = NestedName(".".join(path))
    name.path = path + unsaid
    return name


def _flattened(item: Mapping[Any, Any], above: tuple[str, ...]) -> dict[str, Any]:
    cells: dict[str, Any] = {}
    for key, value in item.items():
        if not (isinstance(value, dict) and value) or len(above) == _DEEPEST:
            cells[_nested_name((*above, f"{key}")) if above else f"{key}"] = value
        elif value.keys() == {"choices"}:  # how Label Studio wraps several labels
            cells[_nested_name((*above, f"{key}"), "choices")] = value["choices"]
        else:
            cells |= _flattened(value, (*above, f"{key}"))
    return cells


def nested_again(cells: dict[str, Any]) -> dict[str, Any]:
    """The reverse of `cells_of`: the objects inside an item are whole again."""
    item: dict[str, Any] = {}
    for name, cell in cells.items():
        *above, last = name.path if isinstance(name, NestedName) else [name]
        reduce(lambda outer, key: outer.setdefault(key, {}), above, item)[last] = cell
    return item


def rows_in(
    value: Any, source: str, hints: Hints, notes: list[str], depth: int = _DEEPEST
) -> Iterable[Row] | None:
    """The rows of a value that is a whole table. None if it is one row, or no table."""
    if not isinstance(value, Mapping) or not depth:
        return numbered(value) if isinstance(value, list) else None
    if _is_one_row(value):
        return None
    if isinstance(value.get("columns"), list) and isinstance(value.get("data"), list):
        columns = names.column_names(value["columns"])  # as pandas writes it
        rows = (cells_of(row).values() for row in value["data"])
        return numbered(dict(zip(columns, row, strict=False)) for row in rows)

    def inner(key: Any) -> Iterable[Row] | None:
        return rows_in(value[key], source, hints, notes, depth - 1)

    if parts := find_parts([key for key in value if isinstance(key, str)]):
        keys = {key: part for part, own in parts.items() for key in own}
        _note_skipped(value, keys, notes)
        return chain(*(within(key, inner(key) or (), {"split": keys[key]}) for key in keys))
    tables = [key for key, part in value.items() if _holds_rows(part)]
    if tables and not isinstance(value.get("text"), list):
        largest = max(tables, key=lambda key: len(value[key]))
        alike = [key for key in tables if value[key][0].keys() == value[largest][0].keys()]
        _note_skipped(tables, alike, notes)
        if len(alike) == 1:
            return inner(largest)
        return chain(*(within(key, numbered(value[key]), {"origin": key}) for key in alike))
    if value and _are_objects(value.values()):
        return inner(*value) if len(value) == 1 else _rows_of_objects(value)
    return _rows_of_lists(value, source, hints) if _are_lists(value) else None


def _rows_of_objects(value: Mapping[Any, Any]) -> Iterable[Row]:
    """Columns keyed by row number, as pandas writes them, or else rows keyed by anything."""
    first = next(iter(value.values()))
    if not all(str(key).isdecimal() for key in first):
        return numbered(value.values())
    return numbered({name: column.get(key) for name, column in value.items()} for key in first)


def _rows_of_lists(value: Mapping[Any, Any], source: str, hints: Hints) -> Iterable[Row]:
    """A list for each column, or for each class."""
    lists = {str(key): list(part) for key, part in value.items()}
    is_even = len(set(map(len, lists.values()))) == 1
    are_texts = not is_even or all(are_prose(filled(part[:300])) for part in lists.values())
    if are_texts and len(lists) > 1 and hints.known_names(lists) < len(lists) / 4:
        return chain(*(within(key, numbered(lists[key]), {"label": key}) for key in lists))
    if not is_even:
        raise InputError(f"{source}: its columns differ in length; give a value for every row")
    return numbered(dict(zip(lists, row, strict=True)) for row in zip(*lists.values(), strict=True))


def _is_one_row(value: Mapping[Any, Any]) -> bool:
    """It has a text of its own, or is a task of Label Studio's."""
    return isinstance(value.get("text"), str) or value.keys() >= {"data", "annotations"}


def _holds_rows(part: Any) -> bool:
    return isinstance(part, list) and bool(part) and _are_objects(part)


def _are_objects(values: Iterable[Any]) -> bool:
    return all(isinstance(value, dict) for value in values)


def _are_lists(value: Mapping[Any, Any]) -> bool:
    parts = value.values()
    return bool(parts) and all(
        hasattr(p, "__len__") and not isinstance(p, str | dict) for p in parts
    )


def _note_skipped(keys: Iterable[Any], used: Iterable[Any], notes: list[str]) -> None:
    if skipped := [str(key) for key in keys if key not in used]:
        notes.append(f"Skipped other keys: {listed(map(quoted, skipped))}.")
