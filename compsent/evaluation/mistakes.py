"""A backend's most confident errors, and what in each text misled it."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from compsent.arrays import Floats, take
from compsent.errors import InputError
from compsent.estimator import Attribution, CrossEntropyEstimator
from compsent.evaluation.judge import Judge
from compsent.evaluation.results import Result
from compsent.evaluation.workers.process import Worker, WorkerError
from compsent.examples import Examples
from compsent.training.explanation import Explanation
from compsent.training.scores import support

LONGEST_TEXT = 20_000  # characters that are shown and explained
_MOST_REFITTED = 25_000_000  # characters of training text over all refits; one is always allowed


@dataclass(frozen=True)
class Mistake:
    """A test document that was given the wrong class."""

    document: int  # its position in the corpus
    split: int
    truth: str
    predicted: str
    text: str  # as cleaned, up to LONGEST_TEXT
    evidence: Explanation | None = None  # of two classes: the true one, then the predicted one


@dataclass(frozen=True)
class Mistakes:
    """The worst errors first."""

    worst: list[Mistake]
    total: int  # of all errors
    splits: int | None = None  # how many the worst were drawn from, if not from all
    problem: str | None = None  # why there is no evidence

    @classmethod
    def of(cls, judge: Judge, result: Result, count: int = 6) -> Self:
        """The errors in which the predicted class led the true one by most.

        Explaining them takes a refit for each split, so on a large corpus they are drawn only
        from the splits that hold the very worst.
        """
        experiment, predicted = judge.experiment, result.outcome.predicted
        plan, truth = experiment.plan, judge.truth(predicted)
        wrong = judge.counted[~judge.right(predicted)]
        leads = _leads(judge, result)
        # NaN leads sort last, and are dropped.
        places = wrong[np.argsort(-leads[wrong], kind="stable")][: np.isfinite(leads[wrong]).sum()]

        split_of = plan.spread(range(len(plan.splits)))
        size = sum(map(len, take(experiment.texts, plan.splits[0].train)))
        affordable = max(1, _MOST_REFITTED // max(size, 1))
        splits = list(dict.fromkeys(split_of[places].tolist()))[:affordable]
        chosen = places[np.isin(split_of[places], splits)][:count]
        worst = [
            Mistake(
                document,
                int(split_of[place]),
                experiment.classes[truth[place]],
                experiment.classes[predicted[place]],
                experiment.texts[document][:LONGEST_TEXT],
            )
            for place, document in zip(chosen, plan.tested[chosen].tolist(), strict=True)
        ]
        narrowed = not np.array_equal(chosen, places[:count])
        return cls(worst, len(wrong), affordable if narrowed else None)

    def explained(self, judge: Judge, result: Result) -> Self:
        """With evidence from each document's own training fold, or else with the `problem`."""
        if not self.worst:
            return self
        experiment, numbers = judge.experiment, {mistake.split for mistake in self.worst}
        training = {n: examples for n in numbers if (examples := experiment.examples[n])}
        with closing(Worker(_Refits.explain)) as worker:
            try:
                refits = _Refits(result.entry.estimator, experiment.texts, training, self.worst)
                return replace(self, worst=worker(refits))
            except WorkerError as error:
                return replace(self, problem=str(error))


def _leads(judge: Judge, result: Result) -> Floats:
    """How far each test document's predicted class stood above its true one.

    NaN where the scores had no say: the true class or the text's script was not in training.
    """
    experiment, outcome = judge.experiment, result.outcome
    supports = np.full_like(outcome.scores, np.nan)
    for part in experiment.plan.parts:
        if (trained := ~np.isnan(outcome.scores[part.start])).any():
            supports[part, trained] = support(result.entry.estimator, outcome.scores[part, trained])
    supports[np.concatenate([evidence.known for evidence in experiment.evidence]) == 0] = np.nan
    places, truth = np.arange(len(supports)), judge.truth(outcome.predicted)
    return np.asarray(supports[places, outcome.predicted] - supports[places, truth])


@dataclass(frozen=True)
class _Refits:
    """What a worker needs to explain mistakes."""

    estimator: CrossEntropyEstimator
    texts: Sequence[str]
    training: dict[int, Examples]  # by split
    mistakes: list[Mistake]

    def explain(self) -> list[Mistake]:
        prepared, explained = self.estimator.prepare(self.texts), list(self.mistakes)
        for split, examples in self.training.items():
            prepared.fit_examples(examples)
            model = prepared.fitted()
            for number, mistake in enumerate(self.mistakes):
                if mistake.split == split:
                    duel = _Duel(model, [mistake.truth, mistake.predicted])
                    if (evidence := Explanation.of(duel, mistake.text)) is None:
                        raise InputError("this backend cannot attribute scores to parts of a text")
                    explained[number] = replace(mistake, evidence=evidence)
        return explained


class _Duel(CrossEntropyEstimator):
    """A fitted model's view of two classes alone, so that no third one takes the evidence."""

    higher_is_better = True

    def __init__(self, model: CrossEntropyEstimator, classes: list[str]) -> None:
        self.model, self.classes = model, classes

    def estimate(self, texts: Sequence[str]) -> Floats:
        return self._pick(self.model.estimate(texts))

    def attribute(self, text: str) -> Attribution | None:
        own = self.model.attribute(text)
        return own and Attribution(own.spans, self._pick(own.parts), self._pick(own.base))

    def _pick(self, scores: Floats) -> Floats:
        columns = [self.model.classes.index(label) for label in self.classes]
        return scores[..., columns] * (1 if self.model.higher_is_better else -1)
