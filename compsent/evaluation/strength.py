"""Polarity strength: how the regression ratio of a two-class model follows ratings."""

from dataclasses import dataclass

import numpy as np

from compsent.evaluation.answers import Answers
from compsent.evaluation.experiment import Experiment


@dataclass(frozen=True)
class Strength:
    """The regression ratios of the test documents that have one rating."""

    rating: float
    documents: int
    mean: float
    deviation: float


def strength_per_rating(experiment: Experiment, outcome: Answers) -> list[Strength]:
    """From the lowest rating up. Empty without ratings, or unless two classes were trained on."""
    if not experiment.corpus.ratings:
        return []
    ratings = np.array(experiment.corpus.ratings, dtype=float)[experiment.plan.tested]
    usable = np.isfinite(ratings) & np.isfinite(outcome.ratio)
    groups = {
        r: outcome.ratio[usable & (ratings == r)] for r in np.unique(ratings[usable]).tolist()
    }
    return [Strength(r, len(g), float(g.mean()), float(g.std())) for r, g in groups.items()]
