"""Each document's probabilities, from models that have not seen it and have seen few bad labels."""

from dataclasses import replace

import numpy as np

from compsent.arrays import Rows
from compsent.corpus import Corpus
from compsent.evaluation.answers import Answers
from compsent.evaluation.compare import Evaluation, compare_backends
from compsent.evaluation.entries import Entry
from compsent.evaluation.results import Failure, Result
from compsent.evaluation.running import Resources, run
from compsent.training.method import Method

_SURE = 0.75  # another class's probability, past which a document sits out the second round
_MOST_LEFT_OUT = 0.2  # of a class; or else a rare one, which seldom wins, would vanish


def cross_validate(
    corpus: Corpus,
    backends: list[Entry],
    method: Method,
    resources: Resources,
    folds: int | None,
    seed: int | None,
) -> Evaluation:
    """Test every document, whichever side of a split it is on. The labels are the first round's."""
    corpus = replace(corpus, split=None, second_labels=None)
    method = replace(method, calibrated=True)
    first = compare_backends(corpus, backends, method, resources, folds=folds, seed=seed)
    if corpus.multi_label or first.interrupted or not first.results:
        return first
    if not len(doubted := most_doubted(first)):
        return first
    plan = first.experiment.plan
    splits = [replace(split, train=np.setdiff1d(split.train, doubted)) for split in plan.splits]
    cleaner = replace(first.experiment, plan=replace(plan, splits=splits))
    second = run(cleaner, [result.entry for result in first.results], resources)
    return replace(first, rows=[*map(_averaged, first.results, second), *first.failures])


def most_doubted(evaluation: Evaluation) -> Rows:
    """The documents that the backends are sure belong to another class."""
    truth = evaluation.judge.graded(evaluation.results[0].outcome).truth
    chances = np.mean([result.outcome.probabilities for result in evaluation.results], axis=0)
    doubt = np.where(truth, 0, chances).max(axis=1)
    order = np.argsort(-doubt, kind="stable")
    members = (order[own[order]] for own in truth.T)
    worst = np.concatenate([own[: int(_MOST_LEFT_OUT * len(own))] for own in members])
    return np.asarray(evaluation.experiment.plan.tested[worst[doubt[worst] > _SURE]])


def _averaged(first: Result, second: Answers | str) -> Result | Failure:
    if isinstance(second, str):
        return Failure(first.entry, second)
    geometric = np.sqrt(first.outcome.probabilities * second.probabilities)
    return replace(first, outcome=replace(first.outcome, probabilities=geometric))
