"""Labels: those in a cell, one spelling for each, and what makes a column no label at all."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from compsent.corpus.cells import is_missing, is_number, map_distinct, spell
from compsent.corpus.limits import MAX_CLASSES
from compsent.errors import InputError

Place = Callable[[int], str]  # where in the source a position is
Labels = tuple[str, ...]  # of one row

_WHOLE_NUMBER = re.compile(r"\+?(-?\d+)([.,](?!000$)0+)?")  # 1,000 may be a thousand
_EXPONENT_FORM = re.compile(r"-?\d(\.\d+)?[eE][+-]\d\d")
_ITEM = r"""(?:"[^"]*+"|'[^']*+'|-?\d++(?:\.\d*+)?)"""
# A list as JSON, Python or NumPy prints it, or as Label Studio puts it in a CSV cell.
_LIST = re.compile(rf"""(?:\{{"choices": ?)?\[((?:[\s,]*+{_ITEM})*+)\s*\]\}}?""")


def tidy(label: str) -> str:
    """Without surrounding space, and with 1.0 as 1."""
    label = " ".join(unicodedata.normalize("NFC", label).replace("\u200b", "").split())
    if _EXPONENT_FORM.fullmatch(label):  # as NumPy saves numbers
        return spell(float(label))
    number = _WHOLE_NUMBER.fullmatch(unicodedata.normalize("NFKC", label).replace("−", "-"))
    return number[1] if number else label


def identity(label: str) -> str:
    """What all spellings of a label share."""
    key = unicodedata.normalize("NFKC", tidy(label)).casefold()
    return key.removesuffix(".") or key


def read_labels(
    column: Sequence[object], place: Place, separator: str | None = None, kept: Iterable[str] = ()
) -> list[Labels | None]:
    """Each cell's labels, or None if it is empty. A label in `kept` is one even if it is `NA`."""
    cells: Sequence[Any] = column
    if set(map(type, column)) != {str}:
        cells = [_hashable(cell, position, place) for position, cell in enumerate(column)]
    wanted = {identity(label) for given in kept for label in given.split(",")}
    items = {cell: _items(cell, separator) for cell in set(cells)}
    are_vectors = _are_vectors([found for found in items.values() if found != [""]])

    def labels(cell: str | Labels) -> Labels | None:
        found = [tidy(item) for item in items[cell]]
        if are_vectors and found != [""]:
            return tuple(str(position) for position, item in enumerate(found) if item == "1")
        real = [
            item for item in found if not is_missing(identity(item)) or identity(item) in wanted
        ]
        is_list = isinstance(cell, tuple) or cell.startswith(("[", "{")) or separator
        return tuple(dict.fromkeys(real)) if real or is_list else None

    return map_distinct(labels, cells)


def _hashable(cell: Any, position: int, place: Place) -> str | Labels:
    if hasattr(cell, "tolist"):
        cell = cell.tolist()
    if not isinstance(cell, list | tuple | set):
        return spell(cell)
    if any(isinstance(item, list | tuple | dict) for item in cell):
        raise InputError(
            f"{place(position)} has spans or other structures where labels of the whole text"
            " should be; name another column with --label-column"
        )
    return tuple(map(spell, sorted(cell, key=spell) if isinstance(cell, set) else cell))


def _items(cell: str | Labels, separator: str | None) -> list[str]:
    if isinstance(cell, tuple):
        return list(cell)
    if found := _LIST.fullmatch(cell.strip()):
        return [_unquoted(item) for item in re.findall(_ITEM, found[1])]
    if cell.startswith("__label__"):
        return cell.split("__label__")[1:]
    return cell.split(separator) if separator else [cell]


def _unquoted(item: str) -> str:
    if item[0] not in "\"'":
        return item.removesuffix(".")
    return re.sub(r"\\u([0-9a-f]{4})", lambda code: chr(int(code[1], 16)), item[1:-1])


def _are_vectors(lists: list[list[str]]) -> bool:
    """Such as [0, 1, 0]: a 1 for each label, by its position."""
    lengths = set(map(len, lists))
    digits = {tidy(item) for items in lists for item in items}
    return len(lengths) == 1 and lengths != {1} and digits == {"0", "1"}


def spellings(counts: Counter[str], settled: Iterable[str] = ()) -> dict[str, str]:
    """For each spelling, the one to use: that in `settled`, or else the commonest."""
    chosen = {identity(label): label for label in settled}
    by_count = sorted(counts, key=lambda label: (counts[label], -len(label), label), reverse=True)
    for label in by_count:
        chosen.setdefault(identity(label), label)
    return {label: chosen[identity(label)] for label in counts}


def joined_label(labels: list[str]) -> tuple[str, str] | None:
    """One like `a|b`, where `a` and `b` are labels in their own right, and its separator."""
    alone = {label.casefold() for label in labels}
    for label in labels:
        separator = next((mark for mark in "|;#," if mark in label), None)
        parts = [part.strip() for part in label.casefold().split(separator)]
        if separator and alone.issuperset(parts) and not re.fullmatch(r"\d+,5", label):
            return label, separator
    return None


def why_not_classes(classes: list[str], rows: int) -> str | None:
    """The fault of a column that measures rows or tells them apart, instead of grouping them."""
    if _are_measures(classes):
        fraction = max(classes, key=len)
        return f"holds fractions such as {fraction}, so it is a measure, not a label; round it"
    if len(classes) > (rows * 0.6 if rows >= 20 else max(rows - 1, 3)):
        return (
            f"has {len(classes):,} different values in {rows:,} rows,"
            " so it is an id or a measure, not a label; group its values"
        )
    if len(classes) > MAX_CLASSES:
        return (
            f"has {len(classes):,} classes, past the limit of {MAX_CLASSES:,};"
            " keep some with --labels"
        )
    return None


def _are_measures(labels: list[str]) -> bool:
    """Shares, means or weights. Half stars, and codes such as 1.2, are classes."""
    if not all(map(is_number, labels)):
        return False
    numbers = [float(label.replace(",", ".").replace("−", "-")) for label in labels]
    if all((2 * number).is_integer() for number in numbers):
        return False
    are_shares = len(numbers) > 3 and max(map(abs, numbers)) <= 1
    return are_shares or len(numbers) > 50 or any(round(x, 3) != x for x in numbers)
