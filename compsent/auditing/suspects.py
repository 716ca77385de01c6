"""The labels that models trained without their documents believe least."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from compsent.arrays import Floats, Mask, Rows
from compsent.evaluation.compare import Evaluation
from compsent.examples import label_lists


@dataclass(frozen=True)
class Suspect:
    """A document whose label at least one backend would change."""

    document: int  # its position in the corpus
    suggested: Any  # a label, or a list where documents have several
    probability: float  # of its label; of several, that the most doubtful yes or no is right
    against: int  # how many backends would change it
    is_alone: bool  # no training document had its label, so no backend could have agreed
    towards: str | None  # the class that it should perhaps have
    away: str | None  # the class that it should perhaps lose


@dataclass(frozen=True)
class _Beliefs:
    """Documents x classes, in the order of `Plan.tested`."""

    truth: Mask
    probabilities: Floats  # the geometric mean over the backends
    chosen: Sequence[Mask]  # by each backend

    @classmethod
    def of(cls, evaluation: Evaluation) -> Self:
        graded = [evaluation.judge.graded(result.outcome) for result in evaluation.results]
        logs = np.mean([np.log(own.probabilities + 1e-300) for own in graded], axis=0)
        return cls(graded[0].truth, np.exp(logs), [own.chosen for own in graded])

    @property
    def against(self) -> Rows:
        return np.asarray(sum((own != self.truth).any(axis=1) for own in self.chosen))


def find_suspects(evaluation: Evaluation) -> list[Suspect]:
    """Those that most backends would change come first, and of those the least probable."""
    experiment, beliefs = evaluation.experiment, _Beliefs.of(evaluation)
    classes, documents, against = experiment.classes, experiment.plan.tested, beliefs.against
    trained = experiment.plan.spread(range(len(experiment.plan.splits)))
    alone = (beliefs.truth & (experiment.split_sizes[trained] == 0)).any(axis=1)
    doubt = _doubt_several if experiment.method.multi_label else _doubt_one
    found = []
    for place in np.flatnonzero(against).tolist():
        suggested, probability, towards, away = doubt(beliefs, place, classes)
        own = int(documents[place]), suggested, probability, int(against[place]), bool(alone[place])
        found.append(Suspect(*own, towards, away))
    return sorted(found, key=lambda s: (s.is_alone, -s.against, s.probability, s.document))


_Doubt = tuple[Any, float, str | None, str | None]


def _doubt_one(beliefs: _Beliefs, place: int, classes: list[str]) -> _Doubt:
    """Suggest the likeliest of the other classes that some backend chose."""
    truth, probabilities = beliefs.truth[place], beliefs.probabilities[place]
    rivals = np.any([own[place] for own in beliefs.chosen], axis=0) & ~truth
    label, rival = truth.argmax(), classes[np.where(rivals, probabilities, -1).argmax()]
    return rival, float(probabilities[label] / probabilities.sum()), rival, classes[label]


def _doubt_several(beliefs: _Beliefs, place: int, classes: list[str]) -> _Doubt:
    """Suggest the changes that most backends would make."""
    truth, probabilities = beliefs.truth[place], beliefs.probabilities[place]
    votes = np.sum([own[place] != truth for own in beliefs.chosen], axis=0)
    changed = votes == votes.max()
    agreement = np.where(truth, probabilities, 1 - probabilities)
    worst = np.where(changed, agreement, np.inf).argmin()
    [suggested] = label_lists((truth ^ changed)[None], classes)
    towards, away = (None, classes[worst]) if truth[worst] else (classes[worst], None)
    return suggested, float(agreement[worst]), towards, away
