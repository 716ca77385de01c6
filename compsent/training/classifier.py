"""Estimator, cleaning and decision rule together: what is trained, saved and served."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from compsent.arrays import take
from compsent.corpus.copies import Copies
from compsent.errors import InputError
from compsent.estimator import CrossEntropyEstimator
from compsent.examples import Examples
from compsent.training import pipeline
from compsent.training.budget import PruningCost, meet_budget
from compsent.training.committee import Committee
from compsent.training.decision import Decision
from compsent.training.evidence import Evidence, alphabet_of
from compsent.training.method import Method
from compsent.training.one_vs_rest import for_several_labels
from compsent.training.pipeline import Predictions
from compsent.training.selection import select_examples
from compsent.training.source import Source
from compsent.training.tuning import best_candidate

_HELD_OUT_FOR_PRECISION = 600  # documents, which measure 0.95 to within about a point


@dataclass(frozen=True)
class Classifier:
    """A trained model of raw text."""

    estimator: CrossEntropyEstimator
    method: Method
    decision: Decision
    alphabet: frozenset[str]  # every character of the cleaned training text
    positive: int | None  # the class that strength points to, if there are two
    source: Source | None  # kept only if the estimator has no other state
    text_columns: tuple[str, ...] = ()  # of the table that it was trained on
    indicator_columns: int = 0  # if its labels were given as a matrix of 0 and 1
    pruning_cost: PruningCost | None = None  # if it was pruned to a size; a file does not keep it

    @classmethod
    def train(
        cls,
        estimator: CrossEntropyEstimator,
        texts: Sequence[str],
        labels: Sequence[Any],
        method: Method,
        groups: Sequence[str] | None = None,
        rivals: Sequence[CrossEntropyEstimator] = (),
        budget: "Budget | None" = None,
    ) -> Self:
        """Clean the texts, and fit as the evaluator does for each fold.

        With `rivals`, which are other settings of the backend, the best of them all is fitted.
        """
        for name, column in {"labels": labels, "groups": groups}.items():
            if column is not None and len(column) != len(texts):
                raise InputError(f"got {len(texts)} texts but {len(column)} {name}; give one each")
        cleaned, rows = list(map(method.cleaning, texts)), np.arange(len(texts))
        grouping = Copies(cleaned, near=method.near_copies).grouping(rows, groups)
        examples = select_examples(cleaned, rows, labels, grouping, method.rule)
        method = method.suited_to(examples.classes, multi_label=examples.memberships is not None)
        if method.multi_label:
            estimator, *rivals = map(for_several_labels, (estimator, *rivals))
        if (own := method.for_backend(estimator)) != method:
            cleaned = list(map(own.cleaning, texts))
        cleaned, examples = take(cleaned, examples.rows), examples.in_order()
        for candidate in (estimator, *rivals):
            if isinstance(candidate, Committee):
                candidate.cleaning = method.cleaning
        if rivals:
            estimator = best_candidate([estimator, *rivals], cleaned, examples, own)
        return cls.from_examples(estimator, cleaned, examples, own, budget)

    @classmethod
    def from_examples(
        cls,
        estimator: CrossEntropyEstimator,
        texts: list[str],
        examples: Examples,
        method: Method,
        budget: "Budget | None" = None,
    ) -> Self:
        """Fit on cleaned texts, each of which is an example."""
        positive = method.positive_among(examples.classes)
        if method.precision:
            examples = replace(examples, least_held_out=_HELD_OUT_FOR_PRECISION)
        prepared = estimator.prepare(texts)
        decision = pipeline.fit(prepared, examples, method, hold_out=True)
        estimator = prepared.fitted()
        source = Source.of(estimator, texts, examples) if estimator.save_state() is None else None
        full = cls(estimator, method, decision, alphabet_of(texts), positive, source)
        if budget is None:
            return full

        def file_size(estimator: CrossEntropyEstimator, decision: Decision) -> int:
            return budget.file_size(replace(full, estimator=estimator, decision=decision))

        estimator, decision, cost = meet_budget(
            prepared, examples, method, decision, budget.size, file_size
        )
        return replace(full, estimator=estimator, decision=decision, pruning_cost=cost)

    def classify(self, texts: Sequence[str]) -> Predictions:
        """Scores, probabilities and strength of raw texts."""
        texts = list(map(self.method.cleaning, texts))
        nothing = np.empty((0, len(self.estimator.classes)))
        scores = np.asarray(self.estimator.estimate(texts), dtype=float) if texts else nothing
        evidence = Evidence.of(texts, self.alphabet)
        return pipeline.predict(self.estimator, self.decision, scores, evidence, self.positive)


@dataclass(frozen=True)
class Budget:
    """How many bytes a classifier's file may take, and how to tell how many it would."""

    size: int
    file_size: Callable[[Classifier], int]
