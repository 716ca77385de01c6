"""A scikit-learn classifier of raw text, such as a pipeline, as a row of a comparison."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np

from compsent.arrays import Floats, Mask, Rows, take
from compsent.estimator import CrossEntropyEstimator
from compsent.examples import Examples
from compsent.prepared import Prepared

_TINY = 1e-12  # of a probability, so that its logarithm is finite
_NUDGE = 1e-6  # of a score that has to cross a boundary: enough to keep the texts' order


def is_scikit_classifier(candidate: object) -> bool:
    methods = "fit", "predict", "get_params"
    is_other = isinstance(candidate, type | CrossEntropyEstimator)
    return not is_other and all(hasattr(candidate, method) for method in methods)


class Baseline(CrossEntropyEstimator):
    """Its scores are log probabilities, or else margins. The best is the one that it predicts."""

    higher_is_better = discriminative = learns_several_labels = stands_alone = True

    def __init__(self, classifier: Any) -> None:
        from sklearn.base import clone

        self._unfitted = clone(classifier)

    @property
    def name(self) -> str:
        """A pipeline's steps, or else the classifier as it prints itself."""
        steps = [type(step).__name__ for _, step in getattr(self._unfitted, "steps", ())]
        return " > ".join(steps) or self.options["classifier"]

    @property
    def options(self) -> dict[str, Any]:
        return {"classifier": " ".join(repr(self._unfitted).split())}

    @property
    def changed_options(self) -> dict[str, Any]:
        return {}

    def prepare(self, texts: Sequence[str]) -> Prepared[Self]:
        return _WithGroups(self, texts)  # type: ignore[return-value]

    def learn(self, texts: Sequence[str], targets: Rows) -> None:
        rows = np.arange(len(texts))
        self.learn_examples(list(texts), Examples.among(texts, rows, take(self.classes, targets)))

    def learn_examples(self, texts: list[str], examples: Examples) -> None:
        from sklearn.base import clone
        from sklearn.utils.validation import has_fit_parameter

        self.classes, self._model = examples.classes, clone(self._unfitted)
        self._multi_label = examples.memberships is not None
        targets = examples.truth.astype(int) if self._multi_label else examples.labels
        groups = {"groups": examples.groups} if has_fit_parameter(self._model, "groups") else {}
        self._model.fit(texts, targets, **groups)

    def estimate(self, texts: Sequence[str]) -> Floats:
        texts = list(texts)
        said = self._model.predict(texts)
        if self._multi_label:
            chosen = _dense(said) > 0
            margins = self._scores(texts, chosen)
            crossed = np.where(chosen, 1, -1) * _NUDGE / (1 + np.abs(margins))
            return np.where((margins > 0) == chosen, margins, crossed)
        chosen = np.asarray(said, dtype=object)[:, None] == np.array(self.classes, dtype=object)
        scores = self._scores(texts, chosen)
        best = scores.max(axis=1, keepdims=True)
        return np.where(chosen, best + _NUDGE / (1 + best - scores), scores)

    def _scores(self, texts: list[str], chosen: Mask) -> Floats:
        """For several labels, log odds. A classifier that only predicts gets 1 and -1."""
        if hasattr(self._model, "predict_proba"):
            chances = self._model.predict_proba(texts)
            if isinstance(chances, list):  # a column for no and one for yes, unless it saw only no
                chances = np.column_stack([1 - label[:, 0] for label in chances])
            chances = _dense(chances).clip(_TINY, 1 - _TINY)
            return np.asarray(np.log(chances / (1 - chances) if self._multi_label else chances))
        if not hasattr(self._model, "decision_function"):
            return np.where(chosen, 1.0, -1.0)
        margins = _dense(self._model.decision_function(texts))
        return np.column_stack([-margins, margins]) / 2 if margins.ndim == 1 else margins


def _dense(values: Any) -> Floats:
    return np.asarray(values.toarray() if hasattr(values, "toarray") else values, dtype=float)


class _WithGroups(Prepared[Baseline]):
    def fit_examples(self, examples: Examples) -> None:
        self.estimator.learn_examples(take(self.texts, examples.rows), examples)
