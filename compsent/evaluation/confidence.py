"""How far a backend's probabilities can be trusted: what a threshold buys, and calibration."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from compsent.arrays import Floats, Mask, take
from compsent.evaluation.answers import Answers
from compsent.evaluation.combining import needs_hold_out
from compsent.evaluation.judge import Judge
from compsent.evaluation.results import Result
from compsent.evaluation.running import Resources, run
from compsent.evaluation.saved import SavedExperiment

_POINTS = 200  # on a curve
_BINS = 10
_FEWEST = 10  # claims behind a point; fewer are noise
_MOST_RETRAINED = 100_000_000  # characters of training text over all splits


@dataclass(frozen=True)
class Claims:
    """Labels that a backend could give, each with its probability and whether it is right."""

    probabilities: Floats
    right: Mask

    @classmethod
    def of_first_choices(cls, judge: Judge, answers: Answers) -> Self:
        graded = judge.graded(answers)
        return cls(graded.probabilities[graded.chosen], graded.right)

    @classmethod
    def of_labels(cls, judge: Judge, answers: Answers, target: int | None) -> Self:
        """The claim that each document has the class `target`, or that it has each label."""
        graded, columns = judge.graded(answers), slice(None) if target is None else target
        return cls(graded.probabilities[:, columns].ravel(), graded.truth[:, columns].ravel())

    def by_threshold(self) -> tuple[Floats, Floats, Floats]:
        """Coverage, recall and precision of the claims that reach each threshold, highest first."""
        order = np.argsort(-self.probabilities)
        ends = np.flatnonzero(np.diff(self.probabilities[order], append=-1))  # none parts a tie
        ends = ends[(ends + 1 >= max(_FEWEST, self.right.sum() / 25)) | (ends == ends[-1])]
        hits = self.right[order].cumsum()[ends]
        steps = np.linspace(0, 1, _POINTS)
        wanted = [ends.searchsorted(steps * ends[-1]), hits.searchsorted(steps * hits[-1])]
        shown = np.unique(wanted)
        claims, hits = ends[shown] + 1, hits[shown]
        return claims / len(order), hits / max(1, hits[-1]), hits / claims

    def by_tenth(self) -> tuple[Floats, Floats, Floats]:
        """For each tenth of the scale: the mean probability, the share right, and the claims."""
        bins = np.minimum(self.probabilities * _BINS, _BINS - 1).astype(int)
        counts = np.bincount(bins).astype(float)
        full = counts >= _FEWEST
        said, right = (np.bincount(bins, own)[full] for own in (self.probabilities, self.right))
        return said / counts[full], right / counts[full], counts[full]


def is_calibrated(judge: Judge, result: Result) -> bool:
    """A comparison calibrates a backend only where that could change a label."""
    experiment = judge.experiment
    splits = range(len(experiment.plan.splits))
    is_saved = isinstance(experiment, SavedExperiment)
    return is_saved or all(needs_hold_out(result.entry, experiment, split) for split in splits)


def calibrated_anew(judge: Judge, result: Result) -> Answers | None:
    """Run it again with calibration, unless that would take long, or it fails."""
    experiment, estimator = judge.experiment, result.entry.estimator
    size = sum(sum(map(len, take(experiment.texts, s.train))) for s in experiment.plan.splits)
    is_slow = estimator.slow_to_estimate or estimator.pretrained or size > _MOST_RETRAINED
    if is_slow or estimator.stands_alone:
        return None
    again = replace(experiment, method=replace(experiment.method, calibrated=True))
    [answers] = run(again, [result.entry], Resources())
    return None if isinstance(answers, str) else answers
