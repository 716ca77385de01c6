"""The two steps that every command shares: examples to a decision, and scores to predictions."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from compsent.arrays import Floats, Rows
from compsent.errors import InputError
from compsent.estimator import CrossEntropyEstimator
from compsent.examples import Examples
from compsent.prepared import HeldOut, Prepared
from compsent.training.decision import FULLY_KNOWN, Decision
from compsent.training.evidence import Evidence
from compsent.training.learning import learn_decision
from compsent.training.method import Method
from compsent.training.scores import ratio


@dataclass(frozen=True)
class Predictions:
    """A row for each text. Columns and `best` follow the estimator's `classes`."""

    scores: Floats
    probabilities: Floats
    strength: Floats | None  # the regression ratio, for two classes

    @property
    def best(self) -> Rows:
        return np.asarray(self.probabilities.argmax(axis=1))


def fit(
    prepared: Prepared[CrossEntropyEstimator], examples: Examples, method: Method, *, hold_out: bool
) -> Decision:
    """Fit the backend and its decision rule. Without `hold_out`, the best score wins."""
    held_out = None
    if hold_out:
        held_out = prepared.hold_out(examples)
        check_scores(held_out.scores, len(held_out.positions), len(examples.classes))
    else:
        prepared.fit_examples(examples)
    return decide(prepared.estimator, prepared.texts, examples, held_out, method)


def decide(
    estimator: CrossEntropyEstimator,
    texts: Sequence[str],
    examples: Examples,
    held_out: HeldOut | None,
    method: Method,
) -> Decision:
    """The second half of `fit`, for held-out scores that were computed elsewhere."""
    lengths = np.array([len(texts[row]) for row in examples.rows.tolist()])
    return learn_decision(estimator, examples, lengths, held_out, method.rule)


def labels_need_hold_out(
    estimator: CrossEntropyEstimator, method: Method, evidence: Evidence
) -> bool:
    """Whether held-out scores could change these texts' labels, and not only their probabilities.

    The best margin wins, except that the prior has a say in a text that is partly unknown.
    """
    if estimator.discriminative:
        known = evidence.for_backend(estimator).known
        partly_known = (known > 0) & (known < FULLY_KNOWN)
        return method.rule == "learnt" and bool(partly_known.any())
    return method.rule != "best"


def predict(
    estimator: CrossEntropyEstimator,
    decision: Decision,
    scores: Floats,
    evidence: Evidence,
    positive: int | None,
) -> Predictions:
    """Probabilities and, given the positive class of two, strength."""
    check_scores(scores, len(evidence.lengths), len(decision.prior))
    evidence, strength = evidence.for_backend(estimator), None
    if positive is not None:
        strength = np.where(evidence.known > 0, ratio(estimator, scores, positive), 0.0)
    return Predictions(scores, decision.probabilities(estimator, scores, evidence), strength)


def check_scores(scores: Floats, documents: int, classes: int) -> None:
    """Refuse what no decision can be made from."""
    if scores.shape != (documents, classes) or not np.isfinite(scores).all():
        raise InputError(
            f"estimate must give {documents} x {classes} finite scores; "
            "`compsent plugin check` shows what is wrong"
        )
