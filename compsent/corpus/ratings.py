"""Ratings, and the scales that map them to classes (Chetviorkin, ROMIP 2011)."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby

from compsent.corpus import names
from compsent.corpus.cells import filled, map_distinct, quoted
from compsent.corpus.columns import Columns
from compsent.corpus.documents import Corpus
from compsent.corpus.selection import Selection
from compsent.corpus.tables import DataTable
from compsent.errors import InputError

# The highest rating out of ten in each class but the last.
_CLASS_TOPS = {2: (7,), 3: (6, 8), 5: (3, 5, 7, 8)}
_RATING = re.compile(
    r"(\d{1,9}(?:[.,]\d+)?) ?(?:(?:/|out of) ?(5|10))? ?(?:stars?)?", re.IGNORECASE
)


def parse_rating(cell: str) -> float | None:
    """The number in `4`, `4,5`, `4/5` or `4 stars`."""
    match = _RATING.fullmatch(cell)
    return float(match[1].replace(",", ".")) if match else None


def _parse_ratings(cells: Sequence[str]) -> list[float]:
    """Every cell's rating, or none unless all are ratings of up to ten points."""
    parsed = {cell: parse_rating(cell) for cell in set(cells)}
    valid = {cell: value for cell, value in parsed.items() if value is not None and value <= 10}
    return [valid[cell] for cell in cells] if len(valid) == len(parsed) else []


def _infer_points(cells: Iterable[str]) -> int:
    """10 if a rating is above 5 or says so, otherwise 5."""
    matches = filter(None, map(_RATING.fullmatch, set(cells)))
    return 10 if any(m[2] == "10" or 5 < (parse_rating(m[0]) or 0) <= 10 for m in matches) else 5


def check_scales(scale: int | None, source_scales: Iterable[int]) -> None:
    if scale not in (None, *_CLASS_TOPS):
        raise InputError(f"--scale must be 2, 3 or 5, not {scale!r}")
    for points in source_scales:
        if points not in (5, 10):
            raise InputError(f"--source-scale must be 5 or 10, not {points!r}")


@dataclass(frozen=True)
class Scale:
    """From ratings out of `points` to classes named 1 (the worst) to `classes`."""

    classes: int
    points: int

    def label(self, rating: float) -> str:
        return str(1 + sum(rating * 10 / self.points > top for top in _CLASS_TOPS[self.classes]))

    def label_of(self, cell: str, place: str) -> str:
        rating = parse_rating(cell)
        if rating is None or not 0 < rating <= self.points:
            raise InputError(
                f"{place}: {quoted(cell)} is not a rating from 1 to {self.points}; mend it,"
                " or check --label-column and --source-scale"
            )
        return self.label(rating)

    def __str__(self) -> str:
        groups = [(label, list(g)) for label, g in groupby(range(1, self.points + 1), self.label)]
        return ", ".join(
            f"{ratings[0]}{f'-{ratings[-1]}' if ratings[1:] else ''} -> {label}"
            for label, ratings in groups
        )


class Ratings:
    """A table's ratings, if it has any, and the points of the scale that each source uses."""

    def __init__(
        self, table: DataTable, labels: list[str], spans: list[tuple[str, range]], *, scaled: bool
    ) -> None:
        self.table, self.spans, self.scaled = table, spans, scaled
        self.columns = labels if scaled else _rating_columns(table, labels[:1])
        self.points: list[int] = []  # for each row

    def find_points(self, given: list[int], like: Corpus | None) -> None:
        """Those given are for each source in turn, and the last also for a test set."""
        if not self.columns:
            return
        # From every row, so that a filter cannot change the scale.
        inferred = [(source, _infer_points(self._cells(span))) for source, span in self.spans]
        if like and like.source_scale:
            inferred.insert(0, (like.name, like.source_scale))
        if self.scaled and not given:
            _check_one_scale(inferred)
        given = (given[-1:] if like else given) or [max(points for _, points in inferred)]
        for number, (_, span) in enumerate(self.spans):
            self.points += [given[min(number, len(given) - 1)]] * len(span)

    def scales(self, classes: int, notes: list[str]) -> list[Scale]:
        """The scale of each row."""
        notes += [
            f"Ratings out of {points}, to {classes} classes: {Scale(classes, points)}."
            for points in dict.fromkeys(self.points)
        ]
        return map_distinct(lambda points: Scale(classes, points), self.points)

    def numbers(self, rows: Selection) -> list[float] | None:
        """The selected rows' ratings, on the largest of the scales."""
        if not self.columns or not (ratings := _parse_ratings(rows.cells(self.columns[0]))):
            return None
        top = max(self.points)
        return [
            x * (top // points) for x, points in zip(ratings, rows.of(self.points), strict=True)
        ]

    def _cells(self, span: range) -> list[str]:
        columns = (self.table.columns[name][span.start : span.stop] for name in self.columns)
        return [cell for column in columns for cell in filled(column)]


def _rating_columns(table: DataTable, label: list[str]) -> list[str]:
    """The label if it is called a rating, else the one column that is, else a label like one."""
    if label and names.head_word(label[0]) in names.RATING:
        return label
    if len(called := Columns(table).ratings()) == 1:
        return called
    cells = table.columns[label[0]] if label else []
    if not _parse_ratings(filled(cells[:100])):
        return []
    ratings = _parse_ratings(filled(cells))
    return label if ratings and min(ratings) > 0 and max(ratings) > 2 else []


def _check_one_scale(scales: list[tuple[str, int]]) -> None:
    if len({points for _, points in scales}) > 1:
        found = " and ".join(f"out of {points} in {source}" for source, points in scales)
        each = " ".join(f"--source-scale {points}" for _, points in scales)
        raise InputError(
            f"the scales seem to differ: ratings are {found}; give each its own with {each},"
            " or one for all with --source-scale 10"
        )
