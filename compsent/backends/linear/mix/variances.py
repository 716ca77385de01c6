"""Each weight's prior variance: rare and one-sided contexts may take large weights cheaply."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy.sparse import csr_array

from compsent.arrays import Mask, Rows
from compsent.backends.linear.mix.documents import Documents
from compsent.backends.linear.mix.features import Singles

_RATIO_POWER = 0.6
_RATIO_FLOOR = 0.3  # what is left to a context that takes no side
_SAMPLED_COLUMNS = 12


@dataclass(frozen=True)
class DocumentFrequencies:
    """For one kind of context, how many training documents hold each: in all, and by class."""

    overall: Singles
    by_class: "csr_array[np.float32]"  # classes x contexts
    rarity: Singles  # the inverse document frequency
    strongest: Singles  # the scale from the class that favours the context most
    balances: Singles  # for each class, what evens out its counts and those of the rest

    @classmethod
    def of(cls, overall: Singles, by_class: "csr_array[np.float32]", size: int) -> Self:
        """Of `size` documents."""
        rarity = 1 + np.log((1 + size) / (1 + np.minimum(overall, size)))
        inside, total = np.asarray(by_class @ np.ones(len(overall))), overall.sum(dtype=float)
        balances = (total - inside + len(overall) + 1) / (inside + len(overall) + 1)

        shares = ((inside + 1) / (total + 2)).astype(np.float32)
        expected = shares.repeat(np.diff(by_class.indptr)) * overall[by_class.indices]
        lifts = np.ones_like(overall)
        np.maximum.at(lifts, by_class.indices, (by_class.data + 1) / (expected + 1))
        if len(shares) == 1:  # the documents outside a single class are the other one
            others = overall - by_class.toarray()[0]
            lifts = np.maximum(lifts, (others + 1) / ((1 - shares) * overall + 1))
        return cls(overall, by_class, rarity, _scale(lifts), balances.astype(np.float32))

    def variances(self, columns: slice, ratio: float) -> Singles:
        """Contexts x these columns, or x 1 if all columns have the same.

        `ratio` is the weight of a class's own naive Bayes ratio, against the strongest class's.
        """
        if not ratio:
            return np.asarray((self.rarity * self.strongest)[:, None] ** 2)
        inside = self.by_class[columns].T.toarray(order="C")
        return self._variances(np.s_[:, None], inside, self.balances[columns], ratio)

    def variances_at(self, columns: slice, ratio: float, cells: tuple[Rows, Rows]) -> Singles:
        """`variances(columns, ratio)[cells]`, without working out the others."""
        contexts, classes = cells
        if not ratio:
            return self.variances(columns, ratio).take(contexts)
        inside = self.by_class[columns].toarray()[classes, contexts]
        return self._variances(contexts, inside, self.balances[columns][classes], ratio)

    def _variances(self, at: Any, inside: Singles, balances: Singles, ratio: float) -> Singles:
        own = _scale((inside + 1) / (self.overall[at] - inside + 1) * balances)
        if ratio < 1:
            own = own**ratio * self.strongest[at] ** (1 - ratio)
        own *= self.rarity[at]
        return np.asarray(own * own)

    def typical_variances(self, ratio: float) -> Singles:
        """Each context's mean variance in a sample of the columns."""
        sample = slice(None, None, -(-len(self.balances) // _SAMPLED_COLUMNS))
        variances = self.variances(sample, ratio)
        return np.asarray(np.einsum("ij->i", variances) / variances.shape[1])


def _scale(ratios: Singles) -> Singles:
    return np.asarray(np.abs(np.log(ratios)) ** _RATIO_POWER + _RATIO_FLOOR)


def count_documents(documents: Documents, members: Mask) -> list[DocumentFrequencies]:
    """Of words, phrases and pieces. `members` is documents x columns.

    For a piece, a document counts once for each of its words that has it.
    """
    sides, everyone = csr_array(members).astype(np.float32).T.tocsr(), np.ones(len(members), "f4")
    words, phrases, pieces = (index.presence() for index in documents.indexes)
    of_words = DocumentFrequencies.of(everyone @ words, sides @ words, len(members))
    return [
        of_words,
        DocumentFrequencies.of(everyone @ phrases, sides @ phrases, len(members)),
        DocumentFrequencies.of(of_words.overall @ pieces, of_words.by_class @ pieces, len(members)),
    ]
