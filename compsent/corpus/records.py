"""Columns as a source holds them, before any is known to be the text or the label."""

from collections.abc import Sequence

from compsent.errors import InputError


def spell(value: object) -> str:
    """A cell as text. A missing value is empty, and 1.0 is 1."""
    if isinstance(value, str):
        return value
    if isinstance(value, float):
        return "" if value != value else str(int(value) if value.is_integer() else value)
    return "" if value is None else str(value)


def find_column(name: str, columns: Sequence[str], source: str) -> str:
    """The column that the user means."""
    for column in columns:
        if column.casefold() == name.casefold():
            return column
    raise InputError(f"{source} has no column {name!r}; choose from {', '.join(columns)}")
