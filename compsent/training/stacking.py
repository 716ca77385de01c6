"""Stacking: a weight for each member of a committee, from the members' held-out scores."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Self

import numpy as np

from compsent.arrays import Floats, Rows
from compsent.estimator import CrossEntropyEstimator
from compsent.examples import Examples
from compsent.prepared import HeldOut
from compsent.training.evidence import Evidence
from compsent.training.learning import learn_class_logistic
from compsent.training.single_label import ClassLogistic
from compsent.training.weights import learn_weights

Members = Sequence[CrossEntropyEstimator]

# Prior shares, beside 1 for a member of counts or code lengths. Few examples teach those least.
_PRETRAINED_PRIOR, _DISCRIMINATIVE_PRIOR = 24.0, 3.0
_LEAST_PRIOR = 0.3
# Errors in the weights cost more where they favour the weaker member, so lean to the stronger.
_SHARPENING = 1.5


@dataclass(frozen=True)
class Stack:
    """Makes margins of the members' scores: the weighted sum of their logits."""

    decisions: list[ClassLogistic | None]  # which make logits of scores that are not margins
    weights: Floats
    shares: Floats  # of the spread of the held-out margins; they add up to 1
    several_labels: bool

    @classmethod
    def learn(
        cls,
        members: Members,
        examples: Examples,
        lengths: Rows,
        held_outs: Sequence[HeldOut],
        details: Sequence[Mapping[str, float | str]],
    ) -> tuple[Self, HeldOut]:
        """Also gives the committee's own held-out scores.

        `lengths` are those of the examples' texts, and `details` those of the members' fits.
        """
        several_labels = examples.memberships is not None
        decisions = [
            None
            if member.discriminative or several_labels
            else learn_class_logistic(member, examples, lengths, held_out, "learnt")
            for member, held_out in zip(members, held_outs, strict=True)
        ]
        positions, scores = in_common(held_outs)
        ones = np.ones(len(members))
        evidence = Evidence.of_training_texts(lengths[positions])
        votes = cls(decisions, ones, ones, several_labels).votes(members, scores, evidence)
        logits = np.stack(votes, axis=-1)
        # Without each class's mean, which a member's own rule has fitted to these very documents.
        centred = logits - logits.sum(axis=0) / max(1, len(logits))
        spreads = np.sqrt((centred**2).sum(axis=(0, 1)) / max(1, centred[..., 0].size))
        spreads[spreads < 1e-9] = 1
        prior = np.array(list(map(_prior, members, details)))
        found = learn_weights(centred / spreads, examples, positions, prior / prior.sum())
        shares = found**_SHARPENING / (found**_SHARPENING).sum()
        weights = found.sum() * shares / spreads
        return cls(decisions, weights, shares, several_labels), HeldOut(positions, logits @ weights)

    def margins(self, members: Members, scores: Sequence[Floats], evidence: Evidence) -> Floats:
        """Documents x classes, from each member's scores of those documents."""
        return np.asarray(np.sum(self.votes(members, scores, evidence), axis=0))

    def votes(self, members: Members, scores: Sequence[Floats], evidence: Evidence) -> list[Floats]:
        """Each member's part of the margins."""
        return [self.vote(members, number, own, evidence) for number, own in enumerate(scores)]

    def vote(self, members: Members, number: int, scores: Floats, evidence: Evidence) -> Floats:
        """One member's part, given its scores."""
        member, logits = members[number], scores
        if decision := self.decisions[number]:
            logits = decision.logits(member, scores, evidence.lengths)
        if not self.several_labels:
            logits = logits - logits.mean(axis=1, keepdims=True)
        if not member.pretrained and any(other.pretrained for other in members):
            # An unknown script is left to those who know it.
            logits = logits * evidence.trust
        return np.asarray(self.weights[number] * logits)

    def details(self, names: Sequence[str]) -> dict[str, float | str]:
        shares = zip(names, self.shares.round(2).tolist(), strict=True)
        return {f"share_of_{name}": share for name, share in shares}


def _prior(member: CrossEntropyEstimator, details: Mapping[str, float | str]) -> float:
    if member.pretrained:  # which is worth little in a language that it cannot read
        return max(_LEAST_PRIOR, _PRETRAINED_PRIOR * float(details.get("familiarity", 1)) ** 3)
    return _DISCRIMINATIVE_PRIOR if member.discriminative else 1.0


def in_common(held_outs: Sequence[HeldOut]) -> tuple[Rows, list[Floats]]:
    """The positions that all of them scored, and each one's scores there."""
    positions = reduce(np.intersect1d, [own.positions for own in held_outs], held_outs[0].positions)
    places = [np.intersect1d(own.positions, positions, return_indices=True)[1] for own in held_outs]
    return positions, [own.scores[at] for own, at in zip(held_outs, places, strict=True)]
