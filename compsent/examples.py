"""What a fit learns from."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any, Self

import numpy as np

from compsent.arrays import Mask, Rows, numbered, take
from compsent.errors import InputError


@dataclass(frozen=True)
class Examples:
    """Rows of a list of texts, each with its class and its group.

    Where documents have several labels, `memberships` holds them, and `targets` are only strata
    to sample by: documents that share their rarest label.
    """

    rows: Rows
    targets: Rows  # positions in `classes`
    classes: list[Any]  # the labels, sorted
    groups: Rows  # rows with one number are held out together
    memberships: Mask | None = None  # rows x classes

    @classmethod
    def of(cls, rows: Rows, labels: Iterable[Any], groups: Rows) -> Self:
        """From the rows' labels, or from a list of labels for each."""
        labels = list(labels)
        if are_label_lists(labels):
            classes = sorted(set(chain.from_iterable(labels)))
            if not classes:
                raise InputError("training needs documents that have a label")
            memberships = memberships_of(labels, classes)
            return cls(rows, strata(memberships), classes, groups, memberships)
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
        if self.memberships is not None:
            return label_lists(self.memberships, self.classes)
        return take(self.classes, self.targets)

    @property
    def class_sizes(self) -> Rows:
        if self.memberships is not None:
            return np.asarray(self.memberships.sum(axis=0))
        return np.bincount(self.targets, minlength=len(self.classes))

    @property
    def group_sizes(self) -> Rows:
        """For each example, how many its group has."""
        return np.bincount(self.groups)[self.groups]

    def take(self, positions: Rows) -> Self:
        """The examples at these positions, with the same classes."""
        rows, targets, groups = (own[positions] for own in (self.rows, self.targets, self.groups))
        memberships = None if self.memberships is None else self.memberships[positions]
        return type(self)(rows, targets, self.classes, groups, memberships)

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


def are_label_lists(labels: Sequence[Any]) -> bool:
    """Whether each document has a list of labels, and not one."""
    return bool(labels) and isinstance(labels[0], list)


def memberships_of(labels: Sequence[Sequence[Any]], classes: Sequence[Any]) -> Mask:
    """Documents x classes: whether the document's list has that class."""
    position = {label: number for number, label in enumerate(classes)}
    memberships = np.zeros((len(labels), len(classes)), dtype=bool)
    documents = np.repeat(np.arange(len(labels)), [len(own) for own in labels])
    memberships[documents, [position[label] for own in labels for label in own]] = True
    return memberships


def label_lists(memberships: Mask, classes: Sequence[Any]) -> list[list[Any]]:
    """The reverse of `memberships_of`."""
    return [take(classes, np.flatnonzero(row)) for row in memberships]


def strata(memberships: Mask) -> Rows:
    """A number for each document's rarest label, and one more for documents without any."""
    rarest_first = memberships[:, np.argsort(memberships.sum(axis=0), kind="stable")]
    rarest = np.where(memberships.any(axis=1), rarest_first.argmax(axis=1), -1)
    return np.unique(rarest, return_inverse=True)[1]
