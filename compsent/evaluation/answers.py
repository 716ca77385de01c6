"""From a backend's scores on each split to what it said of every test document."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from compsent.arrays import Floats, Rows
from compsent.estimator import CrossEntropyEstimator
from compsent.evaluation.experiment import Experiment
from compsent.training import pipeline
from compsent.training.decision import Decision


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
    predicted: Rows
    ratio: Floats  # NaN unless two classes were trained on
    seconds: list[float]  # for each split
    details: list[dict[str, float | str]]


def answer(
    experiment: Experiment, estimator: CrossEntropyEstimator, splits: Mapping[int, Scored]
) -> Answers:
    """`splits` lacks any that trained on one class alone; those predict that class."""
    predicted = experiment.majority.copy()
    probabilities = (predicted[:, None] == np.arange(len(experiment.classes))).astype(float)
    scores, ratio = np.full_like(probabilities, np.nan), np.full(len(predicted), np.nan)
    positive = experiment.method.positive_among(experiment.trained_classes)
    parts = experiment.plan.parts
    for number, scored in splits.items():
        part, columns = parts[number], experiment.numbered(experiment.split_classes[number])
        found = pipeline.predict(
            estimator, scored.decision, scored.scores, experiment.evidence[number], positive
        )
        scores[part, columns], probabilities[part, columns] = found.scores, found.probabilities
        predicted[part] = columns[found.best]
        if found.strength is not None:
            ratio[part] = found.strength
    seconds = [splits[n].seconds if n in splits else 0.0 for n in range(len(parts))]
    details = [splits[n].details if n in splits else {} for n in range(len(parts))]
    return Answers(scores, probabilities, predicted, ratio, seconds, details)
