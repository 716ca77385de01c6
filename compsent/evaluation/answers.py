"""From a backend's scores on each split to what it said of every test document."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from compsent.arrays import Floats, Mask, Rows, one_hot
from compsent.estimator import CrossEntropyEstimator
from compsent.evaluation.experiment import Experiment
from compsent.training import pipeline
from compsent.training.decision import Decision
from compsent.training.pipeline import Predictions


@dataclass(frozen=True)
class Scored:
    """One backend on one split."""

    decision: Decision
    scores: Floats  # the split's test documents x the classes that it trained on
    seconds: float  # added up over workers
    details: dict[str, float | str]


@dataclass(frozen=True)
class Answers:
    """What one backend said of each test document, in the order of `Plan.tested`."""

    scores: Floats  # NaN for a class that the document's split did not train on
    probabilities: Floats  # 0 for such a class
    predicted: Rows  # the first choice
    chosen: Mask  # the labels that are given: any number, or none where a model abstains
    ratio: Floats  # NaN unless two classes were trained on
    seconds: list[float]  # for each split
    details: list[dict[str, float | str]]

    def record(self, part: slice, columns: Rows, found: Predictions) -> None:
        """Enter one model's predictions. `columns` are the positions of its classes."""
        self.probabilities[part], self.chosen[part] = 0, False
        self.scores[part, columns] = found.scores
        self.probabilities[part, columns] = found.probabilities
        self.predicted[part], self.chosen[part, columns] = columns[found.best], found.chosen
        if found.strength is not None:
            self.ratio[part] = found.strength


def majority_answers(experiment: Experiment) -> Answers:
    """The commonest training class for every document."""
    predicted, splits = experiment.majority.copy(), experiment.plan.splits
    chosen = one_hot(predicted, len(experiment.classes))
    scores, ratio = np.full(chosen.shape, np.nan), np.full(len(chosen), np.nan)
    seconds, details = [0.0] * len(splits), [dict[str, float | str]() for _ in splits]
    return Answers(scores, chosen.astype(float), predicted, chosen, ratio, seconds, details)


def answer(
    experiment: Experiment, estimator: CrossEntropyEstimator, splits: Mapping[int, Scored]
) -> Answers:
    """`splits` lacks any that trained on one class alone; those predict that class."""
    answers = majority_answers(experiment)
    positive = experiment.method.positive_among(experiment.trained_classes)
    for number, scored in splits.items():
        evidence = experiment.evidence[number]
        found = pipeline.predict(estimator, scored.decision, scored.scores, evidence, positive)
        columns = experiment.numbered(experiment.split_classes[number])
        answers.record(experiment.plan.parts[number], columns, found)
        answers.seconds[number], answers.details[number] = scored.seconds, scored.details
    return answers
