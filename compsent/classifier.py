"""Estimator, cleaning and decision rule together: what is trained, saved and served."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from compsent import decision
from compsent.arrays import Floats, Rows
from compsent.corpus import Cleaning
from compsent.decision import Decision
from compsent.errors import InputError, suggest
from compsent.estimator import CrossEntropyEstimator


@dataclass(frozen=True)
class Method:
    """How to train and decide, whatever the backend."""

    paper: bool = False  # the first paper's protocol, with its median threshold
    cleaning: Cleaning = Cleaning()  # noqa: RUF009  (it is frozen)
    positive: object = None  # of two classes; the last in sorted order by default

    @classmethod
    def named(cls, protocol: str, case: Any = None, positive: object = None) -> Self:
        """The method that users' options describe."""
        if protocol not in ("default", "paper"):
            raise InputError(f"protocol must be default or paper, not {protocol!r}")
        paper = protocol == "paper"
        return cls(paper, Cleaning(case=case or ("upper" if paper else "lower")), positive)

    @property
    def protocol(self) -> str:
        return "paper" if self.paper else "default"

    def positive_among(self, classes: Sequence[object]) -> int | None:
        """The positive class's position, or None unless there are two classes."""
        if self.positive is None:
            return 1 if len(classes) == 2 else None
        if len(classes) != 2:
            raise InputError(f"--positive needs two classes, not {len(classes)}; drop it")
        names, wanted = [str(label) for label in classes], str(self.positive)
        for spelling in (str, str.casefold):
            if spelling(wanted) in (spelt := list(map(spelling, names))):
                return spelt.index(spelling(wanted))
        raise InputError(f"--positive: there is no class {wanted!r}; {suggest(wanted, names)}")


@dataclass(frozen=True)
class Predictions:
    """A row for each text. Columns and `best` follow the estimator's `classes`."""

    scores: Floats
    probabilities: Floats
    strength: Floats | None  # the regression ratio, for two classes

    @property
    def best(self) -> Rows:
        return np.asarray(self.probabilities.argmax(axis=1))


@dataclass(frozen=True)
class Classifier:
    """A trained model of raw text."""

    estimator: CrossEntropyEstimator
    method: Method
    decision: Decision
    alphabet: str  # every character of the cleaned training text
    # Cleaned texts and their classes' positions, kept only if the estimator has no other state.
    training: tuple[list[str], Rows] | None

    @classmethod
    def train(
        cls,
        estimator: CrossEntropyEstimator,
        texts: Sequence[str],
        labels: Sequence[Any],
        method: Method,
    ) -> Self:
        """Fit `estimator` and its decision rule, as the evaluator does for each fold."""
        if len(texts) != len(labels):
            raise InputError(f"got {len(texts)} texts but {len(labels)} labels; give one each")
        targets = estimator.number_classes(labels)
        method.positive_among(estimator.classes)  # refuse a bad name before the work
        texts = list(map(method.cleaning, texts))
        prepared = estimator.prepare(texts)
        held_out = prepared.fit_held_out(np.arange(len(texts)), labels)
        estimator = prepared.fitted()
        rule = Decision.learn(estimator, texts, labels, held_out, median=method.paper)
        training = (texts, targets) if estimator.save_state() is None else None
        return cls(estimator, method, rule, _alphabet(texts), training)

    @property
    def positive(self) -> int | None:
        """The positive class's position, or None unless there are two classes."""
        return self.method.positive_among(self.estimator.classes)

    def classify(self, texts: Sequence[str]) -> Predictions:
        """Scores, probabilities and strength of raw texts."""
        texts = list(map(self.method.cleaning, texts))
        nothing = np.empty((0, len(self.estimator.classes)))
        scores = np.asarray(self.estimator.estimate(texts), dtype=float) if texts else nothing
        lengths = decision.evidence(texts, self.alphabet)
        strength = None
        if self.positive is not None:
            strength = np.where(lengths, decision.ratio(self.estimator, scores, self.positive), 0.0)
        chances = self.decision.probabilities(self.estimator, scores, lengths)
        return Predictions(scores, chances, strength)


def _alphabet(texts: Sequence[str]) -> str:
    seen = np.zeros(0x110000, dtype=bool)
    for start in range(0, len(texts), 1000):
        batch = "".join(texts[start : start + 1000]).encode("utf-32-le")
        seen[np.frombuffer(batch, dtype="<u4")] = True
    return "".join(map(chr, np.flatnonzero(seen).tolist()))
