"""An estimator bound to one list of texts, so that folds can be named by row numbers."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Generic, Protocol, TypeVar

import numpy as np

from compsent import holding_out
from compsent.arrays import Floats, Rows, take
from compsent.examples import Examples
from compsent.holding_out import HoldOut


class _Estimator(Protocol):
    def fit(self, texts: Iterable[str], labels: Iterable[Any]) -> object: ...
    def estimate(self, texts: Sequence[str]) -> Floats: ...


E_co = TypeVar("E_co", bound=_Estimator, covariant=True)


@dataclass(frozen=True)
class HeldOut:
    """Scores of training documents, each from a model that had not seen that document."""

    positions: Rows  # which of the training documents, counted from 0
    scores: Floats  # positions x classes


class Prepared(Generic[E_co]):
    """Plain fit-and-estimate by rows. Subclass it to share work, such as an index, among folds.

    It is only ever given the labels of the rows that it fits. `fit` and `estimate` must give the
    numbers that the estimator's own would, and leave its `classes` and `details()` up to date.
    """

    def __init__(self, estimator: E_co, texts: Sequence[str]) -> None:
        self.estimator, self.texts = estimator, texts

    def fit(self, rows: Rows, labels: Sequence[Any]) -> None:
        """Learn from these rows, which have these labels, forgetting any earlier fit."""
        self.estimator.fit(take(self.texts, rows), labels)

    def estimate(self, rows: Rows) -> Floats:
        """Score rows that the last fit did not learn from."""
        return np.asarray(self.estimator.estimate(take(self.texts, rows)), dtype=float)

    def fitted(self) -> E_co:
        """The estimator as last fitted, ready for texts from anywhere."""
        return self.estimator

    def fit_examples(self, examples: Examples) -> None:
        """`fit`, told the groups too. Override it if a fit validates choices of its own."""
        self.fit(examples.rows, examples.labels)

    def plan_hold_out(self, examples: Examples) -> HoldOut:
        """Which examples to hold out, for a decision rule to learn from."""
        return holding_out.in_parts(examples, self.texts)

    def fit_holding_out(self, examples: Examples, plan: HoldOut) -> Floats:
        """Score each part of `plan` without it, and end as `fit_examples` does.

        A score must not depend on what else the plan holds, since workers share a plan out.
        """
        scores = [np.empty((0, len(examples.classes)))]
        for part in plan.parts:
            self.fit_examples(examples.without(part.removed))
            scores.append(self.estimate(examples.rows[part.scored]))
        self.fit_examples(examples)
        return np.concatenate(scores)

    def fit_held_out(self, rows: Rows, labels: Sequence[Any]) -> HeldOut:
        """As `fit`, and also give held-out scores, of documents that form no groups.

        An override may choose its documents in a way of its own.
        """
        return self._follow_plan(Examples.among(self.texts, rows, labels))

    def hold_out(self, examples: Examples) -> HeldOut:
        """Fit, and give the held-out scores that a decision rule learns from."""
        if self._chooses_its_own(examples):
            return self.fit_held_out(examples.rows, examples.labels)
        return self._follow_plan(examples)

    def hold_out_share(self, examples: Examples, number: int, count: int) -> HeldOut:
        """One of `count` shares of `hold_out`, for several workers. In order, they make it up."""
        overridden = type(self).hold_out is not Prepared.hold_out
        if count > 1 and not overridden and not self._chooses_its_own(examples):
            plan = _share(self.plan_hold_out(examples), number, count)
            return HeldOut(plan.positions, self.fit_holding_out(examples, plan))
        if number == 0:
            return self.hold_out(examples)
        self.fit_examples(examples)
        return HeldOut(np.empty(0, np.intp), np.empty((0, len(examples.classes))))

    def _chooses_its_own(self, examples: Examples) -> bool:
        overridden = type(self).fit_held_out is not Prepared.fit_held_out
        return overridden and examples.group_sizes.max() == 1

    def _follow_plan(self, examples: Examples) -> HeldOut:
        plan = self.plan_hold_out(examples)
        return HeldOut(plan.positions, self.fit_holding_out(examples, plan))


def _share(plan: HoldOut, number: int, count: int) -> HoldOut:
    """A run of the plan's positions, so that few parts are cut in two."""
    own = np.array_split(plan.positions, count)[number]
    parts = [replace(part, scored=part.scored[np.isin(part.scored, own)]) for part in plan.parts]
    alone = plan.alone[np.isin(plan.alone, own)]
    return replace(plan, parts=[part for part in parts if len(part.scored)], alone=alone)
