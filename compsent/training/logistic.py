"""The multinomial logistic regression that turns leads into class probabilities."""

from dataclasses import dataclass

import numpy as np

from compsent.arrays import Floats, Rows
from compsent.training.newton import minimise
from compsent.training.scores import softmax


@dataclass(frozen=True)
class Logistic:
    """The model `softmax(slope * leads + features @ weights + base)` of some documents' classes.

    The slope has a gamma prior whose mode is 1, which keeps it positive: more support never counts
    against a class. The weights have normal priors around 0.
    """

    leads: Floats  # documents x classes, with a root mean square of 1
    base: Floats  # a logit for each class
    truth: Rows
    counts: Floats  # how much each document counts

    def slope(self) -> float:
        """The most probable slope, without features."""
        return self.fit(np.empty((len(self.truth), 0)), np.empty(0))[0]

    def fit(self, features: Floats, deviations: Floats) -> tuple[float, Floats]:
        """The most probable slope and weights (features x classes).

        `deviations` are the prior standard deviations of each feature's weights.
        """
        classes = len(self.base)
        precisions = np.append(0, deviations.repeat(classes) ** -2.0)
        # Platt's smoothed targets: a few documents, even if all are right, justify no certainty.
        doubt = 2 / (self.counts.sum() + 2)
        wanted = np.tile(doubt * softmax(self.base[None]), (len(self.truth), 1))
        wanted[np.arange(len(wanted)), self.truth] += 1 - doubt

        def probabilities(w: Floats) -> Floats:
            return softmax(w[0] * self.leads + features @ w[1:].reshape(-1, classes) + self.base)

        def loss(w: Floats) -> float:
            fit = self.counts @ (wanted * np.log(probabilities(w) + 1e-300)).sum(axis=1)
            return float(w[0] - np.log(w[0]) + precisions @ w**2 / 2 - fit)

        def derivatives(w: Floats) -> tuple[Floats, Floats]:
            p = probabilities(w)
            errors = (p - wanted) * self.counts[:, None]
            gradient = np.append((errors * self.leads).sum() + 1 - 1 / w[0], features.T @ errors)
            hessian = self._hessian(p, features) + np.diag([w[0] ** -2, *precisions[1:]])
            return gradient + precisions * w, hessian

        w = minimise(loss, derivatives, np.append(1.0, np.zeros(len(precisions) - 1)), positive=1)
        return float(w[0]), w[1:].reshape(-1, classes)

    def _hessian(self, p: Floats, features: Floats) -> Floats:
        """Of the log loss, in the slope and then the weights."""
        counted = p * self.counts[:, None]
        centred = self.leads - (p * self.leads).sum(axis=1, keepdims=True)
        mixed = (features.T @ (counted * centred)).reshape(-1, 1)
        by_class = np.einsum("di,dj,dc->ijc", features, features, counted)
        within = np.einsum("ijc,ck->icjk", by_class, np.eye(len(self.base)))
        spread = features[:, :, None] * (p * np.sqrt(self.counts)[:, None])[:, None, :]
        spread = spread.reshape(len(p), len(mixed))
        among_weights = within.reshape(len(mixed), len(mixed)) - spread.T @ spread
        return np.block([[(counted * centred**2).sum(), mixed.T], [mixed, among_weights]])
