"""Single values, and what a column's values say about it."""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import TypeVar

T = TypeVar("T")
H = TypeVar("H", bound=Hashable)

_NUMBER = re.compile(r"[+\-−]?(\d+([.,]\d+)?|\.\d+)([eE][+-]?\d+)?")
_DATE = re.compile(r"\d{1,4}([-/. ])(\d\d?|[A-Za-z]{3})\1\d{2,4}(?!\d)|.*\d:\d\d.*\d{4}$")
# What R, pandas, SQL and spreadsheets write for no value. `none` is often a real class.
_MISSING = re.compile(r"|na|n/a|nan|null|<na>|\\n|#(n/a|[a-z/0]+[!?])", re.IGNORECASE)


def spell(value: object) -> str:
    """A cell as text. A missing value is empty, and 1.0 is 1."""
    if isinstance(value, str):
        return value
    if value is None or type(value).__name__ in ("NAType", "NaTType"):  # pandas' missing values
        return ""
    if isinstance(value, float):
        return "" if value != value else str(int(value) if value.is_integer() else value)
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    return str(value)


def as_strings(given: object) -> list[str]:
    """No value, one value or several, as text."""
    if isinstance(given, Iterable) and not isinstance(given, str):
        return [spell(value) for value in given]
    return [] if given is None else [spell(given)]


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


def spread(values: Sequence[T], size: int) -> Sequence[T]:
    """A sample from all over the values, which may be sorted or may alternate."""
    if len(values) <= size:
        return values
    golden_ratio = 1.618033988749895
    return [values[i] for i in {int(n * golden_ratio % 1 * len(values)) for n in range(size)}]


def map_distinct(change: Callable[[H], T], values: Sequence[H]) -> list[T]:
    """`map` for values that recur: each distinct one is changed once, in order."""
    changed = {value: change(value) for value in dict.fromkeys(values)}
    return list(map(changed.__getitem__, values))


def is_number(value: str) -> bool:
    return bool(_NUMBER.fullmatch(value))


def is_date(value: str) -> bool:
    return len(value) < 35 and bool(_DATE.match(value))


def is_missing(value: str) -> bool:
    return bool(_MISSING.fullmatch(value))


def nearly_all(test: Callable[[T], object], values: Sequence[T]) -> bool:
    """Nine in ten pass the test, and there are some."""
    return sum(bool(test(value)) for value in values) >= 0.9 * len(values) > 0


def are_repeated(values: Sequence[str]) -> bool:
    """They recur as labels do."""
    return bool(values) and len({value.casefold() for value in values}) <= len(values) * 2 / 3


def recurring(values: Iterable[str]) -> list[str]:
    """Those that occur more than once, with their repeats."""
    return [value for value, count in Counter(values).items() if count > 1 for _ in range(count)]


def are_prose(values: Sequence[str]) -> bool:
    """They average three words or so."""
    return sum(_words(value[:100]) for value in values) >= 2.5 * len(values) > 0


def _words(value: str) -> float:
    spaced = sum(word[0].isalpha() or word[-1].isalpha() for word in value.split())
    if value.isascii():
        return spaced
    # Thai, Lao, Japanese and Chinese put no spaces between words.
    return spaced + sum("\u0e00" <= c <= "\u0eff" or "\u3040" <= c <= "\u9fff" for c in value) / 2
