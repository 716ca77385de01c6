"""Which documents train and which test. Every backend gets the same plan."""

import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from compsent.arrays import Rows
from compsent.errors import InputError

DEFAULT_FOLDS = 10
MAX_FOLDS = 1000


@dataclass(frozen=True)
class Split:
    """One fit and its test, as row numbers."""

    name: str
    train: Rows
    test: Rows


@dataclass(frozen=True)
class Plan:
    """Splits, and where they came from."""

    splits: list[Split]
    description: str
    notes: list[str] = field(default_factory=list)

    @property
    def tested(self) -> Rows:
        """The test rows of each split in turn: the order of every array of results."""
        return np.concatenate([split.test for split in self.splits])

    @property
    def parts(self) -> list[slice]:
        """Each split's place in `tested`."""
        ends = np.cumsum([len(split.test) for split in self.splits]).tolist()
        return [slice(start, end) for start, end in zip([0, *ends], ends, strict=False)]

    def spread(self, by_split: Sequence[Any]) -> NDArray[Any]:
        """For each place in `tested`, its split's value."""
        return np.repeat(by_split, [len(split.test) for split in self.splits])

    def overlap(self, groups: Rows) -> int:
        """How many test documents have one of their group among their training documents."""
        shared = (np.isin(groups[s.test], groups[s.train], kind="table") for s in self.splits)
        return sum(int(documents.sum()) for documents in shared)


def single_split(is_test: Sequence[bool], description: str) -> Plan:
    """Train on some rows and test on the others."""
    mask = np.array(is_test)
    if mask.all() or not mask.any():
        raise InputError(
            f"{description} has no {'train' if mask.all() else 'test'} rows; "
            "add some, or use --folds to cross-validate"
        )
    return Plan([Split("test", np.flatnonzero(~mask), np.flatnonzero(mask))], description)


def given_folds(folds: Sequence[str]) -> Plan:
    """Test on each value of a `fold` column in turn."""
    count = len(set(folds))
    if not 2 <= count <= MAX_FOLDS:
        raise InputError(
            f"the fold column has {count} distinct values, not 2 to {MAX_FOLDS}; "
            "use --folds to make new folds"
        )
    return Plan(_leave_each_out(folds), f"{count} folds from the data's fold column")


def stratified_folds(
    texts: Sequence[str], labels: Sequence[str], groups: Rows, count: int, seed: int
) -> Plan:
    """Seeded folds of whole groups, with class shares as alike as the groups allow.

    The order of the rows has no effect.
    """
    if not 2 <= count <= MAX_FOLDS:
        raise InputError(f"--folds must be from 2 to {MAX_FOLDS}, not {count}")
    members: dict[int, list[int]] = {}
    for row in sorted(range(len(texts)), key=texts.__getitem__):
        members.setdefault(int(groups[row]), []).append(row)
    if len(members) < 2:
        raise InputError(
            "all documents are copies of one text, or in one group; "
            "check --text-column and --group-column"
        )
    shuffled = list(members.values())
    random.Random(seed).shuffle(shuffled)
    splits = _leave_each_out(_deal(shuffled, labels, min(count, len(members))))

    spread = Counter(label for label, _ in set(zip(labels, groups.tolist(), strict=True)))
    small = [f"{label} ({n})" for label, n in sorted(spread.items()) if n < len(splits)]
    unit = "documents" if len(members) == len(texts) else "separate documents or groups"
    notes = [f"Classes with fewer {unit} than folds: {', '.join(small)}."] if small else []
    return Plan(splits, f"stratified {len(splits)}-fold cross-validation, seed {seed}", notes)


def _deal(groups: list[list[int]], labels: Sequence[str], count: int) -> list[str]:
    """Each row's fold. The largest group goes first, to the fold that has least of its classes."""
    totals = Counter(labels)
    folds, sizes = [""] * len(labels), [0] * count
    held = {label: [0] * count for label in totals}
    for group in sorted(groups, key=lambda rows: (-len(rows), min(labels[row] for row in rows))):
        classes = Counter(labels[row] for row in group)
        crowding = [0.0] * count
        for label, size in sorted(classes.items()):
            weight = size / totals[label] ** 2  # which evens out every class's shares alike
            crowding = [sum_ + weight * n for sum_, n in zip(crowding, held[label], strict=True)]
        *_, emptiest = min(zip(crowding, sizes, range(count), strict=True))
        sizes[emptiest] += len(group)
        for row in group:
            held[labels[row]][emptiest] += 1
            folds[row] = str(emptiest)
    return folds


def _leave_each_out(folds: Sequence[str]) -> list[Split]:
    column = np.array(folds)
    return [
        Split(name, np.flatnonzero(column != name), np.flatnonzero(column == name))
        for name in sorted(set(folds), key=lambda name: (len(name), name))
    ]
