"""Positive weights for several sets of logits. Few documents leave them near their prior."""

from dataclasses import dataclass, replace

import numpy as np

from compsent.arrays import Floats, Rows
from compsent.examples import Examples
from compsent.training.newton import minimise
from compsent.training.scores import softmax

_PRIOR_STRENGTH = 3.0  # the shape, less 1, of the weights' gamma priors, added up


def learn_weights(inputs: Floats, examples: Examples, positions: Rows, prior: Floats) -> Floats:
    """`inputs` is documents x classes x members, for the examples at `positions`.

    `prior` has each member's expected share.
    """
    if not len(positions):
        return prior
    counts, classes = examples.group_weights[positions], len(examples.classes)
    if examples.memberships is None:
        truth = examples.take(positions).truth.astype(float)
        log_sizes = np.log(examples.class_sizes)
        offsets = np.tile((log_sizes - log_sizes[0])[:, None], (len(positions), 1, 1))
    else:  # each document and class is a question of no or yes, with an intercept for yes
        held = examples.memberships[positions].reshape(-1, 1)
        truth, counts = np.hstack([~held, held]).astype(float), counts.repeat(classes)
        sides = np.array([[0.0], [1.0]])
        inputs = inputs.reshape(len(held), 1, -1) * sides
        offsets = np.tile(sides, (len(held), 1, 1))
    doubt = 2 / (counts.sum() + 2)  # Platt's smoothed targets
    model = _Mixture(inputs, offsets, (1 - doubt) * truth + doubt / truth.shape[1], counts)

    # First the scale of the prior's own mixture, so that the prior speaks only of shares.
    scale = replace(model, inputs=(inputs @ prior)[..., None]).fit(np.ones(1), np.ones(1))
    return model.fit(scale * prior, _PRIOR_STRENGTH * prior)


@dataclass(frozen=True)
class _Mixture:
    """The model `softmax(inputs @ weights + offsets @ intercepts)`."""

    inputs: Floats
    offsets: Floats
    wanted: Floats  # documents x classes
    counts: Floats  # how much each document counts

    def fit(self, modes: Floats, strengths: Floats) -> Floats:
        """The most probable weights under gamma priors."""
        features, n = np.concatenate([self.inputs, self.offsets], axis=2), len(modes)

        def loss(w: Floats) -> float:
            fit = self.counts @ (self.wanted * np.log(softmax(features @ w) + 1e-300)).sum(axis=1)
            return float(strengths @ (w[:n] / modes - np.log(w[:n])) - fit)

        def derivatives(w: Floats) -> tuple[Floats, Floats]:
            p = softmax(features @ w)
            gradient = np.einsum("dcf,dc->f", features, (p - self.wanted) * self.counts[:, None])
            gradient[:n] += strengths * (1 / modes - 1 / w[:n])
            centred = features - np.einsum("dcf,dc->df", features, p)[:, None]
            spread = (centred * np.sqrt(p * self.counts[:, None])[..., None]).reshape(-1, len(w))
            hessian = spread.T @ spread + 1e-9 * np.eye(len(w))
            hessian[:n, :n] += np.diag(strengths / w[:n] ** 2)
            return gradient, hessian

        start = np.append(modes, np.zeros(self.offsets.shape[2]))
        return minimise(loss, derivatives, start, positive=n)[:n]
