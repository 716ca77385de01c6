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
from compsent.examples import are_label_lists

DEFAULT_FOLDS = 10
MAX_FOLDS = 1000
_NO_LABEL = ""  # documents that have none are spread as evenly as any class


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
    texts: Sequence[str], labels: Sequence[Any], groups: Rows, count: int, seed: int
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
    lists = labels if are_label_lists(labels) else [[label] for label in labels]
    splits = _leave_each_out(_deal(shuffled, lists, min(count, len(members))))

    spread = Counter(
        label for group in shuffled for label in {label for row in group for label in lists[row]}
    )
    small = [f"{label} ({n})" for label, n in sorted(spread.items()) if n < len(splits)]
    unit = "documents" if len(members) == len(texts) else "separate documents or groups"
    notes = [f"Classes with fewer {unit} than folds: {', '.join(small)}."] if small else []
    return Plan(splits, f"stratified {len(splits)}-fold cross-validation, seed {seed}", notes)


def _deal(groups: list[list[int]], lists: Sequence[list[str]], count: int) -> list[str]:
    """Each row's fold. A group goes to the fold that has least of its labels.

    The largest groups go first, and among equals those with the rarest label.
    """
    labels = [own or [_NO_LABEL] for own in lists]
    totals = Counter(label for own in labels for label in own)
    folds, sizes = [""] * len(labels), [0] * count
    held = {label: [0] * count for label in totals}

    def urgency(rows: list[int]) -> tuple[int, tuple[int, str]]:
        return -len(rows), min((totals[label], label) for row in rows for label in labels[row])

    for group in sorted(groups, key=urgency):
        classes = Counter(label for row in group for label in labels[row])
        crowding = [0.0] * count
        for label, size in sorted(classes.items()):
            weight = size / totals[label] ** 2  # which evens out every class's shares alike
            crowding = [sum_ + weight * n for sum_, n in zip(crowding, held[label], strict=True)]
        *_, emptiest = min(zip(crowding, sizes, range(count), strict=True))
        sizes[emptiest] += len(group)
        for label, size in classes.items():
            held[label][emptiest] += size
        for row in group:
            folds[row] = str(emptiest)
    return folds


def _leave_each_out(folds: Sequence[str]) -> list[Split]:
    column = np.array(folds)
    return [
        Split(name, np.flatnonzero(column != name), np.flatnonzero(column == name))
        for name in sorted(set(folds), key=lambda name: (len(name), name))
    ]
