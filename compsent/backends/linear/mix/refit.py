"""Scoring some training documents by a fit without them, straight from the index."""

import numpy as np

from compsent.arrays import Floats, Rows
from compsent.backends.linear.mix.documents import Documents
from compsent.backends.linear.mix.emphasis import Emphasis
from compsent.backends.linear.mix.labels import Labels
from compsent.backends.linear.mix.matrices import Matrices
from compsent.backends.linear.mix.settings import Settings
from compsent.backends.linear.mix.working_sets import machines_for
from compsent.examples import Examples

_TOLERANCE = 0.3  # looser than a model's, which moves margins by a few per cent


class Refit:
    """Learns from examples that are the `learnt` rows of `documents`, and scores other rows."""

    def __init__(self, documents: Documents, examples: Examples, learnt: Rows, scored: Rows):
        self.training = documents.subset(learnt)
        self.labels = Labels.of(self.training, examples)
        self._scored = documents.seen_by(scored, self.training)
        self._matrices: tuple[Matrices, Matrices] | None = None  # for the last emphasis

    def margins(self, settings: Settings, emphasis: Emphasis) -> Floats:
        """Of the scored documents."""
        if self._matrices is None or self._matrices[0].emphasis is not emphasis:
            training = Matrices(self.training, emphasis)
            self._matrices = training, Matrices(self._scored, emphasis, training.padding)
        training, scored = self._matrices
        fitted = machines_for(training, self.labels, settings).fit(_TOLERANCE)
        groups = [scored.margins(self.training, tables) for _, tables in fitted]
        return np.asarray(np.hstack(groups) + self.labels.score_intercepts)
