"""The `mix` backend."""

import copy
from collections.abc import Sequence
from dataclasses import fields
from typing import TYPE_CHECKING, Self

import numpy as np

from compsent.arrays import Floats, Rows, State, take
from compsent.backends.counts.shared import SharedIndex
from compsent.backends.linear.mix import format1
from compsent.backends.linear.mix.documents import Documents
from compsent.backends.linear.mix.model import Model
from compsent.backends.linear.mix.settings import Settings
from compsent.estimator import Attribution, CrossEntropyEstimator
from compsent.examples import Examples
from compsent.holding_out import HoldOut, generously, in_parts
from compsent.options import Flag, Integer, OrWord, Real

if TYPE_CHECKING:
    from compsent.backends.linear.mix.training import Fit


class Mix(CrossEntropyEstimator):
    """Contexts of many lengths with learnt weights, trained discriminatively."""

    higher_is_better = True
    discriminative = True
    learns_several_labels = True
    state_version = 2

    order = Integer(5, "the longest piece of a word, in characters", low=2, high=12)
    phrase = Integer(3, "the longest phrase, in words", low=1, high=6)
    c = OrWord(
        Real(0.7, "the cost of a training error; lower for noisy labels", low=1e-3, high=100),
        "auto",
    )
    emphasis = OrWord(Flag(True, "learn how much a word's position and repeats matter"), "auto")
    ratio = OrWord(
        Real(1, "the weight of each class's own naive Bayes ratio", low=0, high=1), "auto"
    )
    piece_weight = OrWord(Real(0.4, "the weight of a piece beside a word", low=0, high=10), "auto")
    phrase_weight = OrWord(Real(1, "the weight of a phrase beside a word", low=0, high=10), "auto")

    _model: Model
    _settings: Settings | None = None  # a model file does not keep them

    def learn(self, texts: Sequence[str], targets: Rows) -> None:
        self.prepare(texts).fit(np.arange(len(texts)), take(self.classes, targets))

    def estimate(self, texts: Sequence[str]) -> Floats:
        return self._by_class(self._model.margins(texts))

    def prepare(self, texts: Sequence[str]) -> "_Indexed":
        return _Indexed(self, texts)

    def attribute(self, text: str) -> Attribution:
        spans, shares = self._model.shares(text)
        base = self._by_class(self._model.intercepts[None])[0]
        return Attribution(spans, self._by_class(shares), base)

    def details(self) -> dict[str, float | str]:
        """Contexts are the words, phrases and pieces that have a weight. Opening and ending are
        the weights of a text's first and last eighth, where 1 is average. Repeats is the weight of
        a context's occurring again. The rest were chosen on training documents: c is the cost of a
        training error, ratio the weight of each class's naive Bayes ratio, and the others the
        weights of a word's piece and of a phrase beside a word.
        """
        model, chosen = self._model, vars(self._settings) if self._settings else {}
        return {
            "contexts": len(model.terms.keys) + len(model.pieces.keys),
            "opening": round(float(model.positions[0]), 2),
            "ending": round(float(model.positions[-1]), 2),
            "repeats": round(model.repeats, 2),
            **{name: round(value, 3) for name, value in chosen.items() if name != "emphasis"},
        }

    def pruned(self, share: float) -> Self:
        smaller = copy.copy(self)
        smaller._model = self._model.pruned(share)
        return smaller

    def save_state(self) -> State:
        return self._model.save()

    def load_state(self, state: State) -> None:
        columns = len(self.classes)
        if columns == 2 and state["steps"].shape == (1,):
            columns = 1
        self._model, self._settings = Model.load(state, columns), None

    def upgrade_state(self, state: State, version: int) -> State:
        return format1.upgrade(state, 1 if len(self.classes) == 2 else len(self.classes))

    def _by_class(self, margins: Floats) -> Floats:
        """One label of two has one column of weights, which speaks for the second class."""
        if margins.shape[1] < len(self.classes):
            return np.concatenate([0 - margins, margins], axis=1)
        return margins


class _Indexed(SharedIndex[Mix]):
    """Reads the texts once, and trains each fold on its rows of the result."""

    def __init__(self, estimator: Mix, texts: Sequence[str]) -> None:
        super().__init__(estimator, texts)
        self._documents = Documents.of(texts, estimator.order, estimator.phrase)

    def fit_examples(self, examples: Examples) -> None:
        self._fit(examples)

    def plan_hold_out(self, examples: Examples) -> HoldOut:
        """Each of several labels needs a threshold of its own."""
        return (in_parts if examples.memberships is None else generously)(examples, self.texts)

    def fit_holding_out(self, examples: Examples, plan: HoldOut) -> Floats:
        fit, by_class = self._fit(examples), self.estimator._by_class
        parts = [by_class(fit.held_out(part)) for part in plan.parts]
        return np.concatenate([np.empty((0, len(examples.classes))), *parts])

    def _fit(self, examples: Examples) -> "Fit":
        from compsent.backends.linear.mix.training import Fit

        mix = self.estimator
        options = {field.name: getattr(mix, field.name) for field in fields(Settings)}
        given = {name: value for name, value in options.items() if value != "auto"}
        fit = Fit(self._documents, examples, self.texts, given)
        mix.classes, mix._model, mix._settings = examples.classes, fit.model, fit.settings
        return fit
