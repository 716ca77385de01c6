"""From margins to each label's own probability, where a document may have several labels."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from compsent.arrays import Floats, Mask, Rows
from compsent.estimator import CrossEntropyEstimator
from compsent.training.evidence import Evidence
from compsent.training.newton import minimise

FEATURES = 7
_FEW = 3  # documents of a label; a model of so few scores erratically, and counts for half
_SHARED_DEVIATION, _INTERCEPT_DEVIATION = 2.0, 0.3  # of the weights' normal priors


@dataclass(frozen=True)
class LabelLogistic:
    """One logistic regression for all labels, so that a rare one learns from the others."""

    prior: Floats  # the share of documents that have each label
    centres: Floats  # of each label's margins, among the documents that lack it
    spreads: Floats
    shared: Floats  # a weight for each of `features`
    intercepts: Floats

    @classmethod
    def plain(cls, prior: Floats) -> Self:
        """A label is likelier than not where its margin is positive."""
        zeros = np.zeros_like(prior)
        return cls(prior, zeros, zeros + 1, np.eye(FEATURES)[0], zeros)

    def features(self, margins: Floats) -> Floats:
        """Documents x labels x FEATURES.

        An SVM's margins mean the same for every label. A compressor's do only as standard scores.
        """
        standard = ((margins - self.centres) / self.spreads).clip(-20, 20)
        standard = np.arcsinh(standard / 3) * 3  # far from the others is far enough
        columns = (
            margins,
            margins - margins.max(axis=1, keepdims=True),
            standard,
            standard - standard.max(axis=1, keepdims=True),
            standard.mean(axis=1, keepdims=True),
            np.log(self.prior / (1 - self.prior)),
            np.ones(1),
        )
        return np.stack(np.broadcast_arrays(*columns), axis=-1)

    def probabilities(
        self, estimator: CrossEntropyEstimator, scores: Floats, evidence: Evidence
    ) -> Floats:
        """Documents x labels. A row need not add up to 1."""
        chances = _sigmoid(self.features(scores) @ self.shared + self.intercepts)
        trust = evidence.trust
        return np.asarray(trust * chances + (1 - trust) * self.prior)

    def fitted(self, margins: Floats, truth: Mask, counts: Floats, sizes: Rows) -> Self:
        """With the most probable shared weights and intercepts.

        `sizes` are the labels' numbers of training documents.
        """
        lacking = np.where(truth.all(axis=0), True, ~truth)
        spreads = margins.std(axis=0, where=lacking)
        spreads = np.sqrt(spreads * spreads.mean()) + 1e-9
        spreads *= 1 + _FEW / sizes.clip(min=1)
        model = replace(self, centres=margins.mean(axis=0, where=lacking), spreads=spreads)
        features = model.features(margins)
        precisions = np.repeat(
            [_SHARED_DEVIATION**-2, _INTERCEPT_DEVIATION**-2], [FEATURES, len(self.prior)]
        )
        expected = np.append(self.shared, self.intercepts)

        def logits(weights: Floats) -> Floats:
            return features @ weights[:FEATURES] + weights[FEATURES:]

        def loss(weights: Floats) -> float:
            log_losses = np.logaddexp(0, np.where(truth, -1, 1) * logits(weights))
            return float((counts @ log_losses).sum() + precisions @ (weights - expected) ** 2 / 2)

        def derivatives(weights: Floats) -> tuple[Floats, Floats]:
            p = _sigmoid(logits(weights))
            errors, variances = (p - truth) * counts[:, None], p * (1 - p) * counts[:, None]
            gradient = np.append(np.tensordot(errors, features), errors.sum(axis=0))
            weighted = features * variances[..., None]
            among_shared = np.tensordot(weighted, features, axes=([0, 1], [0, 1]))
            mixed = weighted.sum(axis=0)
            hessian = np.block([[among_shared, mixed.T], [mixed, np.diag(variances.sum(axis=0))]])
            return gradient + precisions * (weights - expected), hessian + np.diag(precisions)

        weights = minimise(loss, derivatives, np.zeros_like(expected))
        return replace(model, shared=weights[:FEATURES], intercepts=weights[FEATURES:])


def _sigmoid(logits: Floats) -> Floats:
    return np.asarray(np.exp(-np.logaddexp(0, -logits)))
