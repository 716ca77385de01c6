"""Stacking: a weight for each member of a committee, from the members' held-out scores."""

from collections.abc import Sequence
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

_PRETRAINED_PRIOR = 3  # times another member's weight; few examples teach the others little


@dataclass(frozen=True)
class Stack:
    """Makes margins of the members' scores: the weighted sum of their logits."""

    decisions: list[ClassLogistic | None]  # which make logits of scores that are not margins
    weights: Floats
    shares: Floats  # of the spread of the held-out margins; they add up to 1
    several_labels: bool

    @classmethod
    def learn(
        cls, members: Members, examples: Examples, lengths: Rows, held_outs: Sequence[HeldOut]
    ) -> tuple[Self, HeldOut]:
        """Also gives the committee's own held-out scores. `lengths` are of the examples' texts."""
        several_labels = examples.memberships is not None
        decisions = [
            None
            if member.discriminative or several_labels
            else learn_class_logistic(member, examples, lengths, held_out, "learnt")
            for member, held_out in zip(members, held_outs, strict=True)
        ]
        positions, scores = in_common(held_outs)
        ones = np.ones(len(members))
        evidence = Evidence(lengths[positions], np.ones(len(positions)))
        logits = cls(decisions, ones, ones, several_labels).votes(members, scores, evidence)
        spreads = np.array([own.std() if own.size else 0.0 for own in logits])
        spreads[spreads < 1e-9] = 1
        prior = np.array([_PRETRAINED_PRIOR if member.pretrained else 1.0 for member in members])
        inputs = np.stack(logits, axis=-1) / spreads
        found = learn_weights(inputs, examples, positions, prior / prior.sum())
        stack = cls(decisions, found / spreads, found / found.sum(), several_labels)
        return stack, HeldOut(positions, inputs @ found)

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


def in_common(held_outs: Sequence[HeldOut]) -> tuple[Rows, list[Floats]]:
    """The positions that all of them scored, and each one's scores there."""
    positions = reduce(np.intersect1d, [own.positions for own in held_outs], held_outs[0].positions)
    places = [np.intersect1d(own.positions, positions, return_indices=True)[1] for own in held_outs]
    return positions, [own.scores[at] for own, at in zip(held_outs, places, strict=True)]
