"""Single values, and what a column's values say about it."""

import re
from collections.abc import Iterable, Sequence

_NUMBER = re.compile(r"[+\-−]?\d+([.,]\d+)?([eE][+-]?\d+)?")


def spell(value: object) -> str:
    """A cell as text. A missing value is empty, and 1.0 is 1."""
    if isinstance(value, str):
        return value
    if value is None or type(value).__name__ in ("NAType", "NaTType"):  # pandas' missing values
        return ""
    if isinstance(value, float):
        return "" if value != value else str(int(value) if value.is_integer() else value)
    return str(value)


def quoted(value: str) -> str:
    """A value short enough for a message."""
    return repr(value if len(value) <= 40 else f"{value[:37]}...")


def listed(items: Iterable[str], most: int = 12) -> str:
    """A list short enough for a message."""
    items = list(items)
    more = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(items[:most]) + more


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def filled(cells: Iterable[object]) -> list[str]:
    """The cells that hold something, as text."""
    return [text for cell in cells if (text := spell(cell).strip())]


def is_number(value: str) -> bool:
    return bool(_NUMBER.fullmatch(value))


def are_numbers(values: Sequence[str]) -> bool:
    """Nearly all are numbers."""
    return sum(map(is_number, values)) >= 0.9 * len(values) > 0


def are_repeated(values: Sequence[str]) -> bool:
    """They recur as labels do."""
    return bool(values) and len({value.casefold() for value in values}) <= len(values) * 2 / 3


def are_prose(values: Sequence[str]) -> bool:
    """They average three words or so."""
    return sum(_words(value[:100]) for value in values) >= 2.5 * len(values) > 0


def _words(value: str) -> float:
    spaced = sum(word[0].isalpha() or word[-1].isalpha() for word in value.split())
    if value.isascii():
        return spaced
    # Thai, Lao, Japanese and Chinese put no spaces between words.
    return spaced + sum("\u0e00" <= c <= "\u0eff" or "\u3040" <= c <= "\u9fff" for c in value) / 2
