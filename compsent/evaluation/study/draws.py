"""Which documents each run of a study trains and tests on. Every backend gets the same."""

import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from compsent.arrays import Rows
from compsent.errors import InputError
from compsent.evaluation.experiment import Experiment
from compsent.evaluation.folds import Plan, Split
from compsent.evaluation.planning import plan_folds
from compsent.evaluation.study.sampling import Sampling, Shots

Groups = list[list[int]]


@dataclass(frozen=True)
class Draw:
    """One run's documents. A repeat's draws share their test documents, and nest."""

    shots: Shots
    repeat: int
    plan: Plan


def draws(whole: Experiment, sampling: Sampling) -> list[Draw]:
    """`whole` is the experiment that `compare` would make. Draws depend on no other `shots`."""
    found = []
    for repeat in range(sampling.repeats):
        pool, test = _pool_and_test(whole, sampling, repeat)
        for shots in sampling.shots:
            if shots != "all":
                found.append(Draw(shots, repeat, _few_shots(whole, pool, test, shots)))
            elif plan := _everything(whole, sampling, repeat, test):
                found.append(Draw(shots, repeat, plan))
    return found


def _pool_and_test(whole: Experiment, sampling: Sampling, repeat: int) -> tuple[list[int], Rows]:
    """The rows that may train, in the order in which they are drawn, and those that test."""
    seed, labels = f"{sampling.seed or 0}/{repeat}", _label_lists(whole.corpus.labels)
    first, *others = whole.plan.splits
    if others:
        pool = candidates = _shuffled(whole, np.arange(len(labels)), seed)
    else:
        pool, candidates = _shuffled(whole, first.train, seed), _shuffled(whole, first.test, seed)
    tested = _stratified(candidates, labels, share=0.5 if others else 1, most=sampling.test_size)
    taken = {row for group in tested for row in group}
    test = np.sort([row for group in tested for row in group][: sampling.test_size]).astype(np.intp)
    return [row for group in pool for row in group if row not in taken], test


def _shuffled(whole: Experiment, rows: Rows, seed: str) -> Groups:
    """The rows' groups in a random order, on which the order of the rows has no effect."""
    in_order, generator = sorted(rows.tolist(), key=whole.texts.__getitem__), random.Random(seed)
    numbers, members = whole.grouping.together.tolist(), dict[int, list[int]]()
    for row in in_order:
        members.setdefault(numbers[row], []).append(row)
    groups = list(members.values())
    generator.shuffle(groups)
    for group in groups:
        generator.shuffle(group)
    return groups


def _stratified(groups: Groups, labels: list[list[str]], share: float, most: int | None) -> Groups:
    """Whole groups, with about that share of each class, and `most` documents at most."""
    totals = Counter(label for group in groups for row in group for label in labels[row])
    strata = [min((totals[c], c) for row in group for c in labels[row])[1] for group in groups]
    sizes: Counter[str] = Counter()
    middles = []  # of each group, in the queue of its rarest class
    for group, stratum in zip(groups, strata, strict=True):
        middles.append(sizes[stratum] + len(group) / 2)
        sizes[stratum] += len(group)
    places = [middle / sizes[stratum] for middle, stratum in zip(middles, strata, strict=True)]
    queue = [groups[n] for n in np.argsort(places, kind="stable") if places[n] < share]
    chosen, room = [], most or len(labels)
    for group in queue:
        if len(group) <= room:
            chosen.append(group)
            room -= len(group)
    return chosen or queue[:1]


def _few_shots(whole: Experiment, pool: list[int], test: Rows, shots: int) -> Plan:
    """The first `shots` of each class in the pool."""
    if not len(test):
        raise InputError(
            f"{whole.corpus.name} has too few separate documents or groups to draw from; "
            "use --shots all"
        )
    labels, seen, train = _label_lists(whole.corpus.labels), Counter[str](), []
    for row in pool:
        if any(seen[label] < shots for label in labels[row]):
            train.append(row)
        seen.update(labels[row])
    short = sum(seen[label] < shots for label in whole.trained_classes)
    note = f"At {shots} shots, {short} of {len(whole.trained_classes)} classes have fewer to draw."
    split = Split("test", np.sort(train), test)
    return Plan([split], f"{shots} documents a class", [note] if short else [])


def _everything(whole: Experiment, sampling: Sampling, repeat: int, test: Rows) -> Plan | None:
    """The first repeat is `compare`'s own. None where another would be the same."""
    plan, count = whole.plan, len(whole.plan.splits)
    is_capped = sampling.test_size is not None and sampling.test_size < len(plan.tested)
    if repeat and count > 1:
        seed = (sampling.seed or 0) + repeat
        plan = plan_folds(whole.corpus, whole.copies, whole.grouping.together, count, seed)
        plan = replace(plan, notes=[])
    elif repeat and not is_capped:
        return None
    if not is_capped:
        return plan
    if count > 1:  # every document may be tested, and not only a half
        groups = _shuffled(whole, plan.tested, f"{sampling.seed or 0}/{repeat}")
        chosen = _stratified(groups, _label_lists(whole.corpus.labels), 1, sampling.test_size)
        test = np.concatenate(chosen)[: sampling.test_size]
    splits = [replace(split, test=np.intersect1d(split.test, test)) for split in plan.splits]
    return replace(plan, splits=[split for split in splits if len(split.test)])


def _label_lists(labels: Sequence[Any]) -> list[list[str]]:
    """Documents without a label are drawn like a class of their own."""
    return [(own or [""]) if isinstance(own, list) else [own] for own in labels]
