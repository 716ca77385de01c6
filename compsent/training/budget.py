"""Pruning a model until its file fits a size, and measuring what that costs."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from compsent.arrays import Floats, lengths_of, one_hot, take
from compsent.errors import InputError
from compsent.estimator import CrossEntropyEstimator
from compsent.examples import Examples
from compsent.holding_out import in_parts
from compsent.measures import ClassTotals
from compsent.options import Size
from compsent.prepared import HeldOut, Prepared
from compsent.training import pipeline
from compsent.training.decision import Decision
from compsent.training.evidence import Evidence
from compsent.training.method import Method

FileSize = Callable[[CrossEntropyEstimator, Decision], int]

_HALVINGS = 12
_CLOSE = 0.99  # of the budget


class _Bytes(Size):
    kilo = 1000  # so that a file fits its budget however "750k" is read


def parse_budget(size: object) -> int:
    """Bytes, from a number or from words such as `750k`."""
    option = _Bytes(0, "", low=1, high=1e12)
    try:
        return option.parse(str(size))
    except ValueError:
        raise InputError(f"--max-size must be a size such as 750k or 2M, not {size!r}") from None


@dataclass(frozen=True)
class PruningCost:
    """What meeting a budget cost, on held-out training documents."""

    full_size: int  # of the file, in bytes
    size: int
    documents: int
    measure: str  # accuracy or, with several labels, micro F
    before: float
    after: float


def meet_budget(
    prepared: Prepared[CrossEntropyEstimator],
    examples: Examples,
    method: Method,
    decision: Decision,
    budget: int,
    file_size: FileSize,
) -> tuple[CrossEntropyEstimator, Decision, PruningCost | None]:
    """`prepared` and `decision` are fitted. If they are too large, they are pruned and learnt anew.

    Pruning shrinks margins, so the decision is learnt from held-out models that are pruned alike.
    """
    full = prepared.fitted()
    if (full_size := file_size(full, decision)) <= budget:
        return full, decision, None
    if (whole := full.pruned(1)) is None:  # a copy, which the fits below leave alone
        raise InputError(
            f"this model takes {full_size:,} bytes, and its backend cannot prune it to "
            f"{budget:,}; use --backend mix, or raise --max-size"
        )
    share = _largest_share(whole, decision, budget, file_size)
    unpruned, pruned = _hold_out(prepared, examples, share)
    decisions = [
        pipeline.decide(whole, prepared.texts, examples, held, method)
        for held in (unpruned, pruned)
    ]
    smaller = _pruned(whole, share)
    if file_size(smaller, decisions[1]) > budget:  # by a few digits of the new decision
        smaller = _pruned(whole, _largest_share(whole, decisions[1], budget, file_size))

    held = examples.take(pruned.positions)
    evidence = Evidence.of_training_texts(lengths_of(take(prepared.texts, held.rows)))
    before, after = (
        _micro_f(whole, own, scores, evidence, held)
        for own, scores in zip(decisions, (unpruned.scores, pruned.scores), strict=True)
    )
    measure = "micro F" if method.multi_label else "accuracy"
    size = file_size(smaller, decisions[1])
    return smaller, decisions[1], PruningCost(full_size, size, len(held), measure, before, after)


def _pruned(estimator: CrossEntropyEstimator, share: float) -> CrossEntropyEstimator:
    return estimator.pruned(share) or estimator


def _largest_share(
    estimator: CrossEntropyEstimator, decision: Decision, budget: int, file_size: FileSize
) -> float:
    """By bisection, on a scale that is finer for small shares."""
    least = file_size(_pruned(estimator, 0), decision)
    low, high = 0.0, 1.0
    for _ in range(_HALVINGS if least < budget else 0):
        middle = (low + high) / 2
        size = file_size(_pruned(estimator, middle**2), decision)
        low, high = (middle, high) if size <= budget else (low, middle)
        if _CLOSE * budget <= size <= budget:
            break
    if not low:
        raise InputError(
            f"--max-size of {budget:,} bytes leaves no room for a model, since its classes and "
            f"decision rule take {least:,}; raise it"
        )
    return low**2


def _hold_out(
    prepared: Prepared[CrossEntropyEstimator], examples: Examples, share: float
) -> tuple[HeldOut, HeldOut]:
    """The same documents' scores, without and with pruning."""
    plan = in_parts(examples, prepared.texts)
    unpruned, pruned = ([np.empty((0, len(examples.classes)))] for _ in range(2))
    for part in plan.parts:
        prepared.fit_examples(examples.without(part.removed))
        estimator, texts = prepared.fitted(), take(prepared.texts, examples.rows[part.scored])
        unpruned.append(estimator.estimate(texts))
        pruned.append(_pruned(estimator, share).estimate(texts))
    positions = plan.positions
    return HeldOut(positions, np.concatenate(unpruned)), HeldOut(positions, np.concatenate(pruned))


def _micro_f(
    estimator: CrossEntropyEstimator,
    decision: Decision,
    scores: Floats,
    evidence: Evidence,
    held: Examples,
) -> float:
    """Of first choices, where each document has one label, which makes it accuracy."""
    found = pipeline.predict(estimator, decision, scores, evidence, None)
    said = one_hot(found.best, len(held.classes)) if held.memberships is None else found.chosen
    return float(ClassTotals.of(held.truth, said).pooled.f1.item())
