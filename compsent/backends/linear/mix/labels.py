"""What the machines of one fit are to learn, and how much each mistake costs."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from compsent.arrays import Floats, Mask, Rows
from compsent.backends.linear.mix.documents import Documents
from compsent.backends.linear.mix.features import Singles
from compsent.backends.linear.mix.variances import DocumentFrequencies, count_documents
from compsent.examples import Examples

_MEMBER_COST_POWER = 0.3
_RARE = 0.2  # of the documents


@dataclass(frozen=True)
class Labels:
    """Of some documents, with a column for each machine."""

    members: Mask  # documents x columns
    stand_alone: bool  # whether each margin is judged by itself, and not against the others
    intercepts: Floats
    document_costs: Floats
    member_costs: Floats  # for each column, of its members beside the other documents
    frequencies: list[DocumentFrequencies]

    @classmethod
    def of(cls, documents: Documents, examples: Examples) -> Self:
        """Intercepts are not learnt: they follow the mean of a column's signs."""
        members = members_of(examples)
        frequencies, ones = count_documents(documents, members), np.ones(members.shape[1])
        if examples.memberships is not None:
            shares = members.mean(axis=0)
            costs = ((1 + len(members)) / (1 + members.sum(axis=0))) ** _MEMBER_COST_POWER
            return cls(members, True, 2 * shares - 1, np.ones(len(members)), costs, frequencies)
        shares = examples.class_sizes / len(examples)
        if len(shares) == 2 and shares.min() < _RARE:  # as one label, which most documents lack
            costs = shares[examples.targets] ** -_MEMBER_COST_POWER
            return cls(members, True, 2 * shares[1:] - 1, costs, ones, frequencies)
        # Shrinking the weights favours large classes. Full balancing would overdo the cure.
        costs = 1 / np.sqrt(examples.class_sizes[examples.targets])
        # Only the best class matters, so another may score up to a third of what the right one
        # must. Its weights then go on its own documents, and not on pushing the rest away.
        intercepts = 2 * (2 / len(examples.classes) - 1) * ones
        return cls(members, False, intercepts, costs / costs.mean(), ones, frequencies)

    @property
    def score_intercepts(self) -> Floats:
        """An intercept that all classes share says nothing, so scores go without.

        Weights do about half as much for a new document as for one that they were fitted to, so
        a whole intercept would hide most of a rare class.
        """
        return self.intercepts / 2 if self.stand_alone else np.zeros_like(self.intercepts)

    def goals(self, documents: Rows, columns: Rows, cost: float) -> tuple[Singles, Singles]:
        """The targets and costs, as `solve` takes them, of pairs that are broadcast together."""
        members = self.members[documents, columns]
        targets = 2 * members.astype(np.float32) - (1 + self.intercepts[columns]).astype(np.float32)
        costs = np.where(members, self.member_costs[columns].astype(np.float32), np.float32(-1))
        return targets, costs * (cost * self.document_costs[documents]).astype(np.float32)


def members_of(examples: Examples) -> Mask:
    """Documents x columns. One label of two needs one column, which speaks for the second."""
    if examples.memberships is not None:
        return examples.memberships
    first = 1 if len(examples.classes) == 2 else 0
    return np.asarray(examples.targets[:, None] == np.arange(first, len(examples.classes)))
