"""A backend's most confident errors, and what in each text misled it."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from compsent.arrays import Floats, Rows, take
from compsent.errors import InputError
from compsent.estimator import Attribution, CrossEntropyEstimator
from compsent.evaluation.judge import Judge
from compsent.evaluation.results import Result
from compsent.evaluation.saved import SavedExperiment
from compsent.evaluation.workers.process import Worker, WorkerError
from compsent.examples import Examples
from compsent.training.explanation import Explanation
from compsent.training.scores import support

LONGEST_TEXT = 20_000  # characters that are shown and explained
_MOST_REFITTED = 25_000_000  # characters of training text over all refits; one is always allowed
_NO_ATTRIBUTION = "this backend cannot attribute scores to parts of a text"


@dataclass(frozen=True)
class Mistake:
    """A test document that was given the wrong class. Of several labels, the worst on each side."""

    document: int  # its position in the corpus
    split: int
    truth: str | None  # None if no label was missed
    predicted: str | None  # None if none was added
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
        """The errors of which the backend was surest.

        Explaining them takes a refit for each split, so on a large corpus they are drawn only
        from the splits that hold the very worst.
        """
        experiment, plan = judge.experiment, judge.experiment.plan
        wrong = judge.counted[~judge.graded(result.outcome).right]
        errors = _errors_of_several if experiment.method.multi_label else _errors_of_one
        truth, predicted, leads = errors(judge, result)
        evidence = [own.for_backend(result.entry.estimator) for own in experiment.evidence]
        leads[np.concatenate([own.known for own in evidence]) == 0] = np.nan
        # NaN leads, of errors in which the scores had no say, sort last and are dropped.
        places = wrong[np.argsort(-leads[wrong], kind="stable")][: np.isfinite(leads[wrong]).sum()]

        split_of = plan.spread(range(len(plan.splits)))
        size = sum(map(len, take(experiment.texts, plan.splits[0].train)))
        affordable = max(1, _MOST_REFITTED // max(size, 1))
        splits = list(dict.fromkeys(split_of[places].tolist()))[:affordable]
        chosen = places[np.isin(split_of[places], splits)][:count]
        names = [*experiment.classes, None]
        cleaning = experiment.method.for_backend(result.entry.estimator).cleaning
        worst = [
            Mistake(
                document,
                int(split_of[place]),
                names[truth[place]],
                names[predicted[place]],
                cleaning(experiment.corpus.texts[document])[:LONGEST_TEXT],
            )
            for place, document in zip(chosen, plan.tested[chosen].tolist(), strict=True)
        ]
        narrowed = not np.array_equal(chosen, places[:count])
        return cls(worst, len(wrong), affordable if narrowed else None)

    def explained(self, judge: Judge, result: Result) -> Self:
        """With evidence from the model that made each error, or else with the `problem`."""
        if not self.worst:
            return self
        experiment = judge.experiment
        try:
            if isinstance(experiment, SavedExperiment):
                model = next(model for model in experiment.models if model.name == result.backend)
                estimator = model.classifier.estimator
                worst = [_explained(own, estimator, model.classes) for own in self.worst]
            else:
                with closing(Worker(_Refits.explain)) as worker:
                    worst = worker(_Refits.of(judge, result, self.worst))
        except (WorkerError, InputError) as error:
            return replace(self, problem=str(error))
        return replace(self, worst=worst)


def _errors_of_one(judge: Judge, result: Result) -> tuple[Rows, Rows, Floats]:
    """Each test document's true class, the predicted one, and how far that stood above it."""
    outcome = result.outcome
    supports = np.full_like(outcome.scores, np.nan)
    for part in judge.experiment.plan.parts:
        if (trained := ~np.isnan(outcome.scores[part.start])).any():
            supports[part, trained] = support(result.entry.estimator, outcome.scores[part, trained])
    places, truth = np.arange(len(supports)), judge.truth(outcome.predicted)
    return truth, outcome.predicted, supports[places, outcome.predicted] - supports[places, truth]


def _errors_of_several(judge: Judge, result: Result) -> tuple[Rows, Rows, Floats]:
    """The label that was most surely missed, the one most surely added, and how surely; or -1."""
    graded, trained = judge.graded(result.outcome), ~np.isnan(result.outcome.scores)
    missed = np.where(graded.truth & ~graded.chosen & trained, 1 - graded.probabilities, -1)
    added = np.where(graded.chosen & ~graded.truth, graded.probabilities, -1)
    truth, predicted = (np.where(own.max(1) < 0, -1, own.argmax(1)) for own in (missed, added))
    confidence = np.maximum(missed, added).max(axis=1)
    return truth, predicted, np.where(confidence < 0, np.nan, confidence)


@dataclass(frozen=True)
class _Refits:
    """What a worker needs to explain mistakes."""

    texts: Sequence[str]
    training: dict[int, tuple[CrossEntropyEstimator, Examples]]  # by split
    mistakes: list[Mistake]

    @classmethod
    def of(cls, judge: Judge, result: Result, mistakes: list[Mistake]) -> Self:
        experiment, entry = judge.experiment, result.entry.adapted_to(judge.experiment.method)
        if entry.estimator.stands_alone:
            raise InputError(_NO_ATTRIBUTION)
        training = {}
        for split in {mistake.split for mistake in mistakes}:
            said = result.outcome.details[split].items()  # which names a tuned row's choice
            if examples := experiment.examples[split]:
                chosen = next(c for c in entry.candidates if entry.details(c, {}).items() <= said)
                training[split] = chosen, examples
        texts, cleaning = experiment.texts, experiment.method.for_backend(entry.estimator).cleaning
        if cleaning != experiment.method.cleaning:
            texts = list(map(cleaning, experiment.corpus.texts))
        return cls(texts, training, mistakes)

    def explain(self) -> list[Mistake]:
        prepared, last, explained = None, None, list(self.mistakes)
        for split, (estimator, examples) in self.training.items():
            if prepared is None or estimator is not last:
                prepared, last = estimator.prepare(self.texts), estimator
            prepared.fit_examples(examples)
            model = prepared.fitted()
            for number, mistake in enumerate(self.mistakes):
                if mistake.split == split:
                    explained[number] = _explained(mistake, model, examples.classes)
        return explained


def _explained(mistake: Mistake, model: CrossEntropyEstimator, classes: list[str]) -> Mistake:
    duel = _Duel(model, classes, [mistake.truth, mistake.predicted])
    if (evidence := Explanation.of(duel, mistake.text)) is None:
        raise InputError(_NO_ATTRIBUTION)
    return replace(mistake, evidence=evidence)


class _Duel(CrossEntropyEstimator):
    """A fitted model's view of two classes alone, so that no third one takes the evidence."""

    higher_is_better = True

    def __init__(
        self, model: CrossEntropyEstimator, every: list[str], two: list[str | None]
    ) -> None:
        self.model, self.classes = model, two
        sign = 1 if model.higher_is_better else -1
        self._picks = sign * np.array([[label == own for own in two] for label in every])

    def estimate(self, texts: Sequence[str]) -> Floats:
        return np.asarray(self.model.estimate(texts) @ self._picks)

    def attribute(self, text: str) -> Attribution | None:
        own = self.model.attribute(text)
        return own and Attribution(own.spans, own.parts @ self._picks, own.base @ self._picks)
