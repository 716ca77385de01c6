"""What a fit learns from."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from compsent.arrays import Rows, numbered, take
from compsent.errors import InputError


@dataclass(frozen=True)
class Examples:
    """Rows of a list of texts, each with its class and its group."""

    rows: Rows
    targets: Rows  # positions in `classes`
    classes: list[Any]  # the labels, sorted
    groups: Rows  # rows with one number are held out together

    @classmethod
    def of(cls, rows: Rows, labels: Iterable[Any], groups: Rows) -> Self:
        """From the rows' labels."""
        classes, targets = number_labels(labels)
        return cls(rows, targets, classes, groups)

    @classmethod
    def among(cls, texts: Sequence[str], rows: Rows, labels: Iterable[Any]) -> Self:
        """Where no groups are given, equal texts form them."""
        return cls.of(rows, labels, numbered(take(texts, rows)))

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def labels(self) -> list[Any]:
        return take(self.classes, self.targets)

    @property
    def class_sizes(self) -> Rows:
        return np.bincount(self.targets, minlength=len(self.classes))

    @property
    def group_sizes(self) -> Rows:
        """For each example, how many its group has."""
        return np.bincount(self.groups)[self.groups]

    def take(self, positions: Rows) -> Self:
        """The examples at these positions, with the same classes."""
        rows, targets, groups = (own[positions] for own in (self.rows, self.targets, self.groups))
        return type(self)(rows, targets, self.classes, groups)

    def in_order(self) -> Self:
        """The same examples, over a list of their own texts alone."""
        return replace(self, rows=np.arange(len(self)))

    def without(self, positions: Rows) -> Self:
        """All the other examples."""
        return self.take(np.delete(np.arange(len(self)), positions))


def number_labels(labels: Iterable[Any]) -> tuple[list[Any], Rows]:
    """The distinct labels, sorted, and each label's position among them."""
    labels = list(labels)
    check_labels(labels)
    classes = sorted(set(labels))
    if len(classes) < 2:
        raise InputError("training needs documents of at least two classes")
    position = {label: number for number, label in enumerate(classes)}
    return classes, np.array([position[label] for label in labels], dtype=np.intp)


def check_labels(labels: Sequence[Any]) -> None:
    """Refuse None, NaN and pandas' NA, which mean that a document has no label."""
    for label in set(labels):
        if not isinstance(label, str) and str(label) in ("None", "nan", "<NA>", "NaT"):
            position = next(at for at, other in enumerate(labels) if other is label)
            raise InputError(f"label {position} is {label}; drop that document, or label it")
