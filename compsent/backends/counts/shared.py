"""The base of the built-in backends that index a corpus once for all its folds."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

from compsent.arrays import Rows
from compsent.examples import Examples
from compsent.prepared import E_co, Prepared


class SharedIndex(Prepared[E_co], ABC):
    """Fits from `Examples`, whose classes are numbered already."""

    def fit(self, rows: Rows, labels: Sequence[Any]) -> None:
        self.fit_examples(Examples.among(self.texts, rows, labels))

    @abstractmethod
    def fit_examples(self, examples: Examples) -> None:
        """Learn from these examples, and bring the estimator's `classes` up to date."""
