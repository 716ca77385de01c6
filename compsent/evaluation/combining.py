"""From the scores that workers gave to one row's decision on one split."""

import time
from collections.abc import Sequence
from dataclasses import replace

from compsent.arrays import lengths_of, take
from compsent.estimator import CrossEntropyEstimator
from compsent.evaluation.answers import Scored
from compsent.evaluation.entries import Entry
from compsent.evaluation.experiment import Experiment
from compsent.evaluation.workers.tasks import Piece
from compsent.training import pipeline
from compsent.training.committee import Committee
from compsent.training.stacking import Stack
from compsent.training.tuning import Trial, best_trial


def needs_hold_out(entry: Entry, experiment: Experiment, split: int) -> bool:
    """Whether this row learns anything from held-out scores there."""
    if entry.rivals or isinstance(entry.estimator, Committee):
        return True
    evidence = experiment.evidence[split]
    return pipeline.labels_need_hold_out(entry.estimator, experiment.method, evidence)


def combine(
    entry: Entry, experiment: Experiment, split: int, units: Sequence[Sequence[Piece]]
) -> Scored:
    """`units` has those of each candidate's members."""
    began, examples = time.perf_counter(), experiment.examples[split]
    assert examples
    texts, candidates = experiment.texts, entry.candidates
    wholes = [_whole(c, experiment, split, own) for c, own in zip(candidates, units, strict=True)]
    if not needs_hold_out(entry, experiment, split):  # another row did, and must not sway this one
        wholes = [replace(whole, held_out=None) for whole in wholes]
    method = experiment.method.for_backend(entry.estimator)
    decisions = [
        pipeline.decide(candidate, texts, examples, whole.held_out, method)
        for candidate, whole in zip(candidates, wholes, strict=True)
    ]
    best = 0
    if entry.rivals:
        held_outs = [whole.held_out for whole in wholes if whole.held_out]
        best = best_trial(list(map(Trial, candidates, held_outs, decisions)), texts, examples)
    distinct = {id(unit): unit for own in units for unit in own}.values()
    seconds = sum(unit.seconds + unit.preparing_seconds for unit in distinct)
    details = entry.details(candidates[best], wholes[best].details)
    seconds += time.perf_counter() - began
    return Scored(decisions[best], wholes[best].scores, seconds, details)


def _whole(
    estimator: CrossEntropyEstimator, experiment: Experiment, split: int, units: Sequence[Piece]
) -> Piece:
    """A committee's scores, from its members'."""
    if not isinstance(estimator, Committee):
        return units[0]
    examples, members = experiment.examples[split], estimator.members
    assert examples
    lengths = lengths_of(take(experiment.texts, examples.rows))
    held_outs = [unit.held_out for unit in units if unit.held_out]
    stack, held_out = Stack.learn(members, examples, lengths, held_outs, [u.details for u in units])
    scores = stack.margins(members, [unit.scores for unit in units], experiment.evidence[split])
    return Piece(scores, 0, held_out=held_out, details=stack.details(estimator.names))
