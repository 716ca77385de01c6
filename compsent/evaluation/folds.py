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

    def overlap(self, texts: Sequence[str]) -> int:
        """How many test documents have an equal text among their training documents."""
        numbers: dict[str, int] = {}
        ids = np.array([numbers.setdefault(text, len(numbers)) for text in texts])
        return sum(int(np.isin(ids[s.test], ids[s.train], kind="table").sum()) for s in self.splits)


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


def stratified_folds(texts: Sequence[str], labels: Sequence[str], count: int, seed: int) -> Plan:
    """Seeded folds with like class shares. Equal texts share a fold; row order has no effect."""
    if not 2 <= count <= MAX_FOLDS:
        raise InputError(f"--folds must be from 2 to {MAX_FOLDS}, not {count}")
    twins: dict[str, list[int]] = {}
    for row, text in enumerate(texts):
        twins.setdefault(text, []).append(row)
    if len(twins) < 2:
        raise InputError("every document has the same text; check --text-column")
    count = min(count, len(twins))
    groups = [twins[text] for text in sorted(twins)]
    random.Random(seed).shuffle(groups)
    labelled = [(min(labels[row] for row in group), group) for group in groups]
    labelled.sort(key=lambda pair: (pair[0], -len(pair[1])))

    folds, sizes = [""] * len(texts), [0] * count
    class_sizes = {label: [0] * count for label in set(labels)}
    for label, group in labelled:
        *_, emptiest = min(zip(class_sizes[label], sizes, range(count), strict=True))
        sizes[emptiest] += len(group)
        for row in group:
            class_sizes[labels[row]][emptiest] += 1
            folds[row] = str(emptiest)

    splits = _leave_each_out(folds)
    small = [f"{label} ({n})" for label, n in sorted(Counter(labels).items()) if n < len(splits)]
    notes = [f"Classes with fewer documents than folds: {', '.join(small)}."] if small else []
    return Plan(splits, f"stratified {len(splits)}-fold cross-validation, seed {seed}", notes)


def _leave_each_out(folds: Sequence[str]) -> list[Split]:
    column = np.array(folds)
    return [
        Split(name, np.flatnonzero(column != name), np.flatnonzero(column == name))
        for name in sorted(set(folds), key=lambda name: (len(name), name))
    ]
