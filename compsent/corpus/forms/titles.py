"""What the names of files and folders say: the part of a split, and the class."""

import re
from collections.abc import Collection, Iterable, Iterator
from itertools import takewhile

from compsent.corpus import names
from compsent.corpus.cells import filled
from compsent.corpus.records import ADDED_COLUMNS, Row

_FILE_TYPE = re.compile(r"(\.(txt|csv|tsv|jsonl?|xlsx?|parquet))?(\.gz)?$", re.IGNORECASE)


def find_parts(entries: Collection[str]) -> dict[str, list[str]]:
    """The entries named for each part of a split, if two differ only in that, or one is all."""
    parts: dict[str, list[str]] = {}
    kinds: dict[tuple[str, ...], set[str]] = {}
    for entry in entries:
        if part := names.part_in(entry):
            parts.setdefault(part, []).append(entry)
            rest = [w for w in names.words(_FILE_TYPE.sub("", entry)) if w != part and w.isalpha()]
            kinds.setdefault(tuple(rest), set()).add(names.PARTS[part])
    is_alone = len(entries) == 1 and () in kinds
    return parts if is_alone or any(len(found) > 1 for found in kinds.values()) else {}


def distinguishing_names(paths: Iterable[str], part: str = "") -> list[str]:
    """`neg` and `pos` for rt.neg and rt.pos, or for train_neg.txt and train_pos.txt."""
    stems = [_FILE_TYPE.sub("", path) for path in paths]
    if part:
        stems = [re.sub(rf"(?i)[._ -]?{part}(?![a-z])", "", stem) for stem in stems]
    pieces = [re.split(r"([._\-/ ])", stem) for stem in stems]
    if len(pieces) > 1:
        start = _shared([each[:-1] for each in pieces])
        pieces = [each[start:] for each in pieces]
        end = _shared([each[:0:-1] for each in pieces])
        pieces = [each[: len(each) - end] for each in pieces]
    return ["".join(each).strip("._ ") for each in pieces]


def _shared(lists: list[list[str]]) -> int:
    """How many items they all begin with."""
    return len(list(takewhile(lambda items: len(set(items)) == 1, zip(*lists, strict=False))))


def labelled_by_origin(rows: Iterable[Row]) -> Iterator[Row]:
    """Each document's `origin` becomes its label. A blank line is no document."""
    for origin, number, cells in rows:
        label = cells.pop("origin", None)
        if label and (not origin.unit or filled(map(cells.get, cells.keys() - ADDED_COLUMNS))):
            file = {"file": cells.pop("file")} if "file" in cells else {}
            cells |= {"label": label, **file}
        yield origin, number, cells
