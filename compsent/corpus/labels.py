"""Labels: one spelling for each, and the faults that make a column no label at all."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Sequence

from compsent.corpus.cells import is_number, listed, quoted, spell
from compsent.corpus.limits import MAX_CLASSES
from compsent.errors import InputError

Place = Callable[[int], str]  # where in the source a position is

# What R, pandas, SQL and spreadsheets write for no value. `none` is often a real class.
_MISSING = re.compile(r"|na|n/a|nan|null|<na>|\\n|#(n/a|[a-z/0]+[!?])")
_WHOLE_NUMBER = re.compile(r"\+?(-?\d+)([.,]0+)?")
_EXPONENT_FORM = re.compile(r"-?\d(\.\d+)?[eE][+-]\d\d")
_LIST = re.compile(r"""\[\s*(['"]?)[^,]+\1\s*,.+\]""")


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


def label_cells(column: Sequence[object], place: Place, kept: Iterable[str] = ()) -> list[str]:
    """Each cell's label, or "" if it has none. A label in `kept` is one even if it reads `NA`."""
    cells = [c if isinstance(c, str) else _single(c, i, place) for i, c in enumerate(column)]
    wanted = {identity(label) for given in kept for label in given.split(",")}
    labels = {}
    for cell in set(cells):
        key = identity(cell)
        labels[cell] = "" if _MISSING.fullmatch(key) and key not in wanted else tidy(cell)
    return [labels[cell] for cell in cells]


def _single(cell: object, position: int, place: Place) -> str:
    if hasattr(cell, "tolist"):
        cell = cell.tolist()
    if not isinstance(cell, list | tuple | set):
        return spell(cell)
    labels = list(dict.fromkeys(map(spell, cell)))
    if len(labels) > 1:
        raise _several(listed(map(quoted, labels), 4), place(position))
    return labels[0] if labels else ""


def _several(labels: str, place: str) -> InputError:
    return InputError(
        f"{place} has several labels ({labels}); multi-label data is not supported,"
        " so keep one label a row"
    )


def spellings(labels: Iterable[str], settled: Iterable[str] = ()) -> dict[str, str]:
    """For each spelling, the one to use: that in `settled`, or else the commonest."""
    counts = Counter(labels)
    chosen = {identity(label): label for label in settled}
    for label in sorted(
        counts, key=lambda label: (counts[label], -len(label), label), reverse=True
    ):
        chosen.setdefault(identity(label), label)
    return {label: chosen[identity(label)] for label in counts}


def check_single(labels: Sequence[str], place: Place) -> None:
    """Refuse `a|b` or `["a", "b"]` where the parts are labels in their own right."""
    parts = {label: re.split(r"\s*[,;|]\s*", label.casefold()) for label in dict.fromkeys(labels)}
    alone = {split[0] for split in parts.values() if len(split) == 1}
    for label, split in parts.items():
        joined = len(split) > 1 and alone.issuperset(split) and not is_number(label)
        if joined or _LIST.fullmatch(label[:1000]):
            raise _several(quoted(label), place(labels.index(label)))


def are_weights(labels: Sequence[str]) -> bool:
    """Numbers with fractions, such as a word list's."""
    return all(map(is_number, labels)) and any("." in label or "," in label for label in labels)


def check_classes(labels: Sequence[str], column: str, source: str) -> None:
    """Refuse a column that tells rows apart instead of grouping them."""
    distinct = len(set(labels))
    if distinct > (len(labels) * 0.6 if len(labels) >= 20 else max(len(labels) - 1, 3)):
        raise InputError(
            f"{source}: {quoted(column)} has {distinct:,} different values in {len(labels):,} rows,"
            " so it is an id or a measure, not a label; name another with --label-column"
        )
    if distinct > MAX_CLASSES:
        raise InputError(
            f"{source}: {quoted(column)} has {distinct:,} classes, past the limit of"
            f" {MAX_CLASSES:,}; keep some with --labels, or name another with --label-column"
        )
