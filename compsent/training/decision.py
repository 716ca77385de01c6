"""A fitted decision rule: scores to probabilities to labels. docs/decisions.md has formulas."""

from dataclasses import dataclass
from typing import Protocol

from compsent.arrays import Floats
from compsent.estimator import CrossEntropyEstimator
from compsent.training.abstention import Outlook
from compsent.training.evidence import Evidence
from compsent.training.thresholds import Thresholds


class ProbabilityModel(Protocol):
    """From scores to probabilities, documents x classes."""

    @property
    def prior(self) -> Floats: ...

    def probabilities(
        self, estimator: CrossEntropyEstimator, scores: Floats, evidence: Evidence
    ) -> Floats: ...


@dataclass(frozen=True)
class Decision:
    """Everything that is learnt from held-out scores."""

    model: ProbabilityModel
    thresholds: Thresholds
    outlook: Outlook | None = None  # if it was given a precision to reach
