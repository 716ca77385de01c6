"""What a fit learns from."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any, Self

import numpy as np

from compsent.arrays import Floats, Mask, Rows, numbered, one_hot, take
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
    least_held_out: int = 0  # where more is asked of a hold-out than a decision rule needs

    @classmethod
    def of(cls, rows: Rows, labels: Iterable[Any], groups: Rows) -> Self:
        """From the rows' labels, or from a list of labels for each."""
        labels = list(labels)
        if are_label_lists(labels):
            classes = sorted(set(each_label(labels)))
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
    def truth(self) -> Mask:
        """Rows x classes, whether documents have one label or several."""
        if self.memberships is not None:
            return self.memberships
        return one_hot(self.targets, len(self.classes))

    @property
    def class_sizes(self) -> Rows:
        if self.memberships is not None:
            return np.asarray(self.memberships.sum(axis=0))
        return np.bincount(self.targets, minlength=len(self.classes))

    @property
    def group_sizes(self) -> Rows:
        """For each example, how many its group has."""
        return np.bincount(self.groups)[self.groups]

    @property
    def group_weights(self) -> Floats:
        """How much each example counts, so that a group counts for less than its size."""
        return np.asarray(1 / np.sqrt(self.group_sizes))

    def sample_weights(self, positions: Rows) -> Floats:
        """How much each of a sample counts: a group for less than its size, and each class for
        its share of all the examples."""
        targets, counts = self.targets[positions], self.group_weights[positions]
        shares = np.bincount(targets, counts)[targets] / counts.sum()
        return np.asarray(counts * np.bincount(self.targets)[targets] / len(self) / shares)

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


def each_label(labels: Sequence[Any]) -> Iterable[Any]:
    """All the documents' labels in turn, whether each has one or a list."""
    return chain.from_iterable(labels) if are_label_lists(labels) else labels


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


def given_labels(chosen: Mask, classes: Sequence[Any], *, multi_label: bool) -> list[Any]:
    """For each row, a list of labels; or else its one label, or None if it has none."""
    if multi_label:
        return label_lists(chosen, classes)
    return take([*classes, None], np.where(chosen.any(axis=1), chosen.argmax(axis=1), -1))


def strata(memberships: Mask) -> Rows:
    """A number for each document's rarest label, and one more for documents without any."""
    rarest_first = memberships[:, np.argsort(memberships.sum(axis=0), kind="stable")]
    rarest = np.where(memberships.any(axis=1), rarest_first.argmax(axis=1), -1)
    return np.unique(rarest, return_inverse=True)[1]
