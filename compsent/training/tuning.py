"""Choosing among settings of a backend by the training documents that each held out."""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass, replace

import numpy as np

from compsent.arrays import lengths_of, take
from compsent.estimator import CrossEntropyEstimator
from compsent.examples import Examples
from compsent.prepared import HeldOut
from compsent.training import pipeline
from compsent.training.decision import Decision
from compsent.training.evidence import Evidence
from compsent.training.method import Method
from compsent.training.stacking import in_common


@dataclass(frozen=True)
class Trial:
    """One setting, its held-out scores, and the decision that was learnt from them."""

    estimator: CrossEntropyEstimator
    held_out: HeldOut
    decision: Decision


def best_candidate(
    candidates: Sequence[CrossEntropyEstimator],
    texts: Sequence[str],
    examples: Examples,
    method: Method,
) -> CrossEntropyEstimator:
    """Try each in turn. They stay unfitted, so that one model at a time is in memory."""
    trials, method = [], replace(method, precision=None)  # which only the winner must reach
    for candidate in candidates:
        held_out = deepcopy(candidate).prepare(texts).hold_out(examples)
        pipeline.check_scores(held_out.scores, len(held_out.positions), len(examples.classes))
        decision = pipeline.decide(candidate, texts, examples, held_out, method)
        trials.append(Trial(candidate, held_out, decision))
    return candidates[best_trial(trials, texts, examples)]


def best_trial(trials: Sequence[Trial], texts: Sequence[str], examples: Examples) -> int:
    """The first with the lowest Brier score, which a few documents sway less than accuracy."""
    positions, scores = in_common([trial.held_out for trial in trials])
    if not len(positions):
        return 0
    sample = examples.take(positions)
    truth = sample.truth
    lengths = lengths_of(take(texts, sample.rows))
    evidence = Evidence.of_training_texts(lengths)
    counts = examples.group_weights[positions]
    losses = []
    for trial, own in zip(trials, scores, strict=True):
        found = pipeline.predict(trial.estimator, trial.decision, own, evidence, None)
        losses.append(counts @ ((found.probabilities - truth) ** 2).sum(axis=1))
    return int(np.argmin(np.round(losses, 9)))
