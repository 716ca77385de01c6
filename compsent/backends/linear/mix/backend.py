"""The `mix` backend."""

from collections.abc import Sequence

import numpy as np

from compsent.arrays import Floats, Rows, State
from compsent.backends.counts.shared import SharedIndex
from compsent.backends.linear.mix.documents import Documents
from compsent.backends.linear.mix.model import Model
from compsent.estimator import Attribution, CrossEntropyEstimator
from compsent.examples import Examples
from compsent.options import Flag, Integer, Real


class Mix(CrossEntropyEstimator):
    """Contexts of many lengths with learnt weights, trained discriminatively."""

    higher_is_better = True
    discriminative = True

    order = Integer(5, "the longest piece of a word, in characters", low=2, high=12)
    phrase = Integer(3, "the longest phrase, in words", low=1, high=6)
    c = Real(0.7, "the cost of a training error; lower for noisy labels", low=1e-3, high=100)
    emphasis = Flag(True, "learn how much a word's position and repeats matter")

    _model: Model

    def learn(self, texts: Sequence[str], targets: Rows) -> None:
        self._train(self._index(texts), targets)

    def estimate(self, texts: Sequence[str]) -> Floats:
        return self._by_class(self._model.margins(texts))

    def prepare(self, texts: Sequence[str]) -> "_Indexed":
        return _Indexed(self, texts)

    def attribute(self, text: str) -> Attribution:
        spans, shares = self._model.shares(text)
        return Attribution(spans, self._by_class(shares), np.zeros(len(self.classes)))

    def details(self) -> dict[str, float | str]:
        model = self._model
        return {
            "contexts": sum(len(t.keys) for t in (model.words, model.phrases, model.pieces)),
            "opening": round(float(model.positions[0]), 2),
            "ending": round(float(model.positions[-1]), 2),
            "repeats": round(model.repeats, 2),
        }

    def save_state(self) -> State:
        return self._model.save()

    def load_state(self, state: State) -> None:
        self._model = Model.load(state, 1 if len(self.classes) == 2 else len(self.classes))

    def _index(self, texts: Sequence[str]) -> Documents:
        return Documents.of(texts, self.order, self.phrase)

    def _train(self, documents: Documents, targets: Rows) -> None:
        from compsent.backends.linear.mix.training import train

        self._model = train(documents, targets, cost=self.c, emphasis=self.emphasis)

    def _by_class(self, margins: Floats) -> Floats:
        """Two classes share one column of weights, which speaks for the second."""
        return np.hstack([0 - margins, margins]) if len(self.classes) == 2 else margins


class _Indexed(SharedIndex[Mix]):
    """Reads the texts once, and trains each fold on its rows of the result."""

    def __init__(self, estimator: Mix, texts: Sequence[str]) -> None:
        super().__init__(estimator, texts)
        self._documents = estimator._index(texts)

    def fit_examples(self, examples: Examples) -> None:
        self.estimator.classes = examples.classes
        self.estimator._train(self._documents.subset(examples.rows), examples.targets)
