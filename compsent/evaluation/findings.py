"""What a model's owner asks of a test: what it confuses, how often it answers, what got worse."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from compsent.evaluation import significance
from compsent.evaluation.judge import Judge
from compsent.evaluation.results import Result


@dataclass(frozen=True)
class MixUp:
    """Documents that lack their label `truth`, and were given `predicted` wrongly."""

    truth: str
    predicted: str
    documents: int


def commonest_mix_ups(judge: Judge, result: Result, most: int = 10) -> list[MixUp]:
    """The commonest first."""
    graded = judge.graded(result.outcome)
    missed, added = (
        mask[~graded.right].astype(np.float32)
        for mask in (graded.truth & ~graded.chosen, graded.chosen & ~graded.truth)
    )
    counts = missed.T @ added
    order = np.argsort(-counts, axis=None, kind="stable")[: min(most, np.count_nonzero(counts))]
    return [
        MixUp(graded.classes[truth], graded.classes[predicted], int(counts[truth, predicted]))
        for truth, predicted in zip(*np.unravel_index(order, counts.shape), strict=True)
    ]


@dataclass(frozen=True)
class Answered:
    """Measures of the labels that were really given, where a model may abstain."""

    coverage: float  # the share of documents that got a label
    precision: float | None  # the share of those labels that are right
    per_class: dict[str, dict[str, float]]

    @classmethod
    def of(cls, judge: Judge, result: Result) -> Self:
        given = result.outcome.chosen[judge.counted]
        graded = replace(judge.graded(result.outcome), chosen=given)
        precision = float(graded.totals.pooled.precision) if given.any() else None
        return cls(float(given.any(axis=1).mean()), precision, graded.per_class())


@dataclass(frozen=True)
class Regression:
    """A class whose F is lower with the new model."""

    label: str
    new_f1: float
    old_f1: float
    support: int
    p: float  # McNemar's, of yes or no to this class; Holm-corrected over all that changed


def regressions(judge: Judge, new: Result, old: Result) -> list[Regression]:
    """The largest fall first."""
    now, before = judge.graded(new.outcome), judge.graded(old.outcome)
    right_now, right_before = now.truth == now.chosen, before.truth == before.chosen
    changed = np.flatnonzero((right_now != right_before).any(axis=0)).tolist()
    p_values = significance.holm(
        [significance.mcnemar(right_now[:, c], right_before[:, c], now.groups) for c in changed]
    )
    new_f1, old_f1, support = (
        column.tolist() for column in (now.totals.f1, before.totals.f1, now.totals.actual)
    )
    found = [
        Regression(now.classes[c], new_f1[c], old_f1[c], support[c], p)
        for c, p in zip(changed, p_values, strict=True)
        if new_f1[c] < old_f1[c]
    ]
    return sorted(found, key=lambda fall: fall.new_f1 - fall.old_f1)
