"""Ratings, and the scales that map them to classes (Chetviorkin, ROMIP 2011)."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby

from compsent.corpus.cells import quoted
from compsent.corpus.labels import Place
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


def parse_ratings(cells: Sequence[str]) -> list[float] | None:
    """Every cell's rating, or None unless all are ratings of up to ten points."""
    parsed = {cell: parse_rating(cell) for cell in set(cells)}
    valid = {cell: value for cell, value in parsed.items() if value is not None and value <= 10}
    return [valid[cell] for cell in cells] if len(valid) == len(parsed) else None


def infer_points(cells: Iterable[str]) -> int:
    """10 if a rating is above 5 or says so, otherwise 5."""
    matches = filter(None, map(_RATING.fullmatch, set(cells)))
    return 10 if any(m[2] == "10" or 5 < (parse_rating(m[0]) or 0) <= 10 for m in matches) else 5


def check_scales(scale: int | None, source_scale: int | None) -> None:
    if scale not in (None, *_CLASS_TOPS):
        raise InputError(f"--scale must be 2, 3 or 5, not {scale!r}")
    if source_scale not in (None, 5, 10):
        raise InputError(f"--source-scale must be 5 or 10, not {source_scale!r}")


@dataclass(frozen=True)
class Scale:
    """From ratings out of `points` to classes named 1 (the worst) to `classes`."""

    classes: int
    points: int

    def label(self, rating: float) -> str:
        return str(1 + sum(rating * 10 / self.points > top for top in _CLASS_TOPS[self.classes]))

    def labels(self, cells: Sequence[str], place: Place) -> list[str]:
        mapped = {"": ""}
        for cell in dict.fromkeys(filter(None, cells)):
            rating = parse_rating(cell)
            if rating is None or not 0 < rating <= self.points:
                raise InputError(
                    f"{place(cells.index(cell))}: {quoted(cell)} is not a rating from 1 to"
                    f" {self.points}; mend it, or check --label-column and --source-scale"
                )
            mapped[cell] = self.label(rating)
        return [mapped[cell] for cell in cells]

    def __str__(self) -> str:
        groups = [(label, list(g)) for label, g in groupby(range(1, self.points + 1), self.label)]
        return ", ".join(
            f"{ratings[0]}{f'-{ratings[-1]}' if ratings[1:] else ''} -> {label}"
            for label, ratings in groups
        )
