"""The two steps that every command shares: examples to a decision, and scores to predictions."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from compsent.arrays import Floats, Mask, Rows, lengths_of, take
from compsent.errors import InputError
from compsent.estimator import CrossEntropyEstimator
from compsent.examples import Examples
from compsent.prepared import HeldOut, Prepared
from compsent.training.abstention import reach_precision
from compsent.training.decision import Decision, ProbabilityModel
from compsent.training.evidence import FULLY_KNOWN, Evidence
from compsent.training.learning import learn_class_logistic
from compsent.training.method import Method
from compsent.training.multi_label import LabelLogistic
from compsent.training.scores import ratio
from compsent.training.thresholds import Forecasts, Thresholds, tune


@dataclass(frozen=True)
class Predictions:
    """A row for each text. Columns and `best` follow the estimator's `classes`."""

    scores: Floats
    probabilities: Floats
    strength: Floats | None  # the regression ratio, for two classes
    best: Rows  # the first choice, whether or not it is given
    chosen: Mask  # the labels that are given: none where the model abstains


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
    lengths = lengths_of(take(texts, examples.rows))
    model = _learn_probabilities(estimator, examples, lengths, held_out, method)
    thresholds = Thresholds.plain(len(examples.classes), multi_label=method.multi_label)
    if held_out is None or not (method.has_goal or method.multi_label):
        return Decision(model, thresholds)

    positions = held_out.positions
    evidence = Evidence.of_training_texts(lengths[positions])
    forecasts = Forecasts(
        model.probabilities(estimator, held_out.scores, evidence),
        examples.take(positions).truth,
        examples.sample_weights(positions),
    )
    if method.rule == "learnt":
        target = method.target_among(examples.classes, examples.class_sizes)
        thresholds = tune(thresholds, forecasts, model.prior, method.metric, target)
    if method.precision is None:
        return Decision(model, thresholds)
    named = method.named_among(examples.classes)
    return Decision(model, *reach_precision(thresholds, forecasts, method.precision, named))


def _learn_probabilities(
    estimator: CrossEntropyEstimator,
    examples: Examples,
    lengths: Rows,
    held_out: HeldOut | None,
    method: Method,
) -> ProbabilityModel:
    if examples.memberships is None:
        return learn_class_logistic(estimator, examples, lengths, held_out, method.rule)
    plain = LabelLogistic.plain((examples.class_sizes + 0.5) / (len(examples) + 1))
    if held_out is None or not len(held_out.positions) or method.rule != "learnt":
        return plain
    positions = held_out.positions
    truth, counts = examples.memberships[positions], examples.sample_weights(positions)
    return plain.fitted(held_out.scores, truth, counts, examples.class_sizes)


def labels_need_hold_out(
    estimator: CrossEntropyEstimator, method: Method, evidence: Evidence
) -> bool:
    """Whether held-out scores could change these texts' labels, and not only their probabilities.

    The best margin wins, except that the prior has a say in a text that is partly unknown.
    """
    if estimator.stands_alone:
        return False
    if method.has_goal or method.multi_label or method.calibrated:
        return True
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
    check_scores(scores, len(evidence.lengths), len(decision.model.prior))
    evidence, strength = evidence.for_backend(estimator), None
    if positive is not None:
        strength = np.where(evidence.known > 0, ratio(estimator, scores, positive), 0.0)
    probabilities = decision.model.probabilities(estimator, scores, evidence)
    best, chosen = decision.thresholds.choose(probabilities)
    if decision.thresholds.multi_label:  # a common label's share alone could pass its threshold
        chosen[evidence.known == 0] = False
    return Predictions(scores, probabilities, strength, best, chosen)


def check_scores(scores: Floats, documents: int, classes: int) -> None:
    """Refuse what no decision can be made from."""
    if scores.shape != (documents, classes) or not np.isfinite(scores).all():
        raise InputError(
            f"estimate must give {documents} x {classes} finite scores; "
            "`compsent plugin check` shows what is wrong"
        )
