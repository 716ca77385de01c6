"""An estimator bound to one list of texts, so that folds can be named by row numbers."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Generic, TypeVar

import numpy as np

from compsent.arrays import Floats, Rows

if TYPE_CHECKING:
    from compsent.estimator import CrossEntropyEstimator

E_co = TypeVar("E_co", bound="CrossEntropyEstimator", covariant=True)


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

    def fit_held_out(self, rows: Rows, labels: Sequence[Any]) -> HeldOut:
        """As `fit`, and also give the held-out scores that a decision rule learns from.

        This sets some documents aside, scores them, and then puts them back. An override may
        choose its documents another way, such as leaving each one out in turn.
        """
        aside = set_aside(take(self.texts, rows), labels)
        scores = np.empty((0, len(set(labels))))
        if len(aside):
            rest = np.delete(np.arange(len(rows)), aside)
            self.fit(rows[rest], take(labels, rest))
            scores = self.estimate(rows[aside])
        self.fit(rows, labels)
        return HeldOut(aside, scores)

    def fitted(self) -> E_co:
        """The estimator as last fitted, ready for texts from anywhere."""
        return self.estimator


def take(items: Sequence[Any], rows: Rows) -> list[Any]:
    """The items at these positions."""
    return [items[row] for row in rows.tolist()]


def set_aside(texts: Sequence[str], labels: Sequence[Any], most: int = 1000) -> Rows:
    """Positions of documents to hold out, spread evenly through each class.

    That is a tenth of them, or up to a quarter of a small corpus, and about `most` at the most.
    Every class keeps a document, and a text that has a twin stays, as its twin would give it away.
    """
    copies = Counter(texts)
    by_class: dict[Any, list[int]] = {}
    for position, (text, label) in enumerate(zip(texts, labels, strict=True)):
        if copies[text] == 1:
            by_class.setdefault(label, []).append(position)
    step = max(4, min(10, len(texts) // 150), len(texts) // most)
    chosen = [position for members in by_class.values() for position in members[1::step]]
    return np.array(sorted(chosen), dtype=np.intp)
