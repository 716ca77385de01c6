"""Several labels a document from any backend: one model for each class against the rest."""

from collections.abc import Iterable, Iterator, Sequence
from copy import deepcopy
from typing import Any, Self

import numpy as np

from compsent.arrays import Floats, Rows, State
from compsent.estimator import Attribution, CrossEntropyEstimator
from compsent.examples import Examples
from compsent.prepared import Prepared
from compsent.training.committee import Committee
from compsent.training.scores import support

_SHARED_TRAITS = ("slow_to_estimate", "state_version", "keeps_case", "pretrained", "threaded")


def for_several_labels(estimator: CrossEntropyEstimator) -> CrossEntropyEstimator:
    """An estimator that takes examples with `memberships`."""
    if isinstance(estimator, Committee):
        return estimator.with_members(map(for_several_labels, estimator.members))
    return estimator if estimator.learns_several_labels else OneVsRest(estimator)


def unwrapped(estimator: CrossEntropyEstimator) -> CrossEntropyEstimator:
    """The reverse of `for_several_labels`: the backend that the user named."""
    if isinstance(estimator, Committee):
        return estimator.with_members(map(unwrapped, estimator.members))
    return estimator.binary if isinstance(estimator, OneVsRest) else estimator


class OneVsRest(CrossEntropyEstimator):
    """A class's margin is its support in its own model."""

    higher_is_better = discriminative = learns_several_labels = True

    def __init__(self, binary: CrossEntropyEstimator) -> None:
        self.binary = binary  # never fitted: each model is a copy
        self.models: dict[int, CrossEntropyEstimator] = {}  # by the class's position
        self.constants = np.empty(0)  # the margins of classes that have every document, or none
        vars(self).update({trait: getattr(binary, trait) for trait in _SHARED_TRAITS})

    @property
    def options(self) -> dict[str, Any]:
        return self.binary.options

    @property
    def changed_options(self) -> dict[str, Any]:
        return self.binary.changed_options

    @property
    def files(self) -> dict[str, str]:
        return self.binary.files

    def set_options(self, **options: object) -> Self:
        self.binary.set_options(**options)
        return self

    def fit(self, texts: Iterable[str], labels: Iterable[Any]) -> Self:
        """`labels` has a list for each text."""
        texts = list(texts)
        prepared = self.prepare(texts)
        prepared.fit(np.arange(len(texts)), list(labels))
        return prepared.fitted()

    def prepare(self, texts: Sequence[str]) -> Prepared[Self]:
        return _EachClassInTurn(self, texts)  # type: ignore[return-value]

    def estimate(self, texts: Sequence[str]) -> Floats:
        margins = np.tile(self.constants, (len(texts), 1))
        for position, model in self.models.items():
            margins[:, position] = self.margins(position, np.asarray(model.estimate(texts), float))
        return margins

    def margins(self, position: int, scores: Floats) -> Floats:
        """A class's column, from the two columns of its model."""
        return support(self.binary, scores)[:, self.sides(position).index(self.name(position))]

    def name(self, position: int) -> str:
        return str(self.classes[position])

    def sides(self, position: int) -> list[str]:
        """The two classes of a class's model. A language model makes use of their names."""
        return sorted([self.name(position), f"not {self.name(position)}"])

    def attribute(self, text: str) -> Attribution | None:
        spans, parts = [np.empty((0, 2), np.intp)], [np.empty((0, len(self.classes)))]
        base = self.constants.copy()
        for position, model in self.models.items():
            if (own := model.attribute(text)) is None:
                return None
            # The margin is shared out as the difference between the two scores is.
            scores = own.base + own.parts.sum(axis=0)
            scale = self.margins(position, scores[None])[0] / (scores[1] - scores[0] or 1)
            base[position] = scale * (own.base[1] - own.base[0])
            spans.append(own.spans)
            parts.append(np.zeros((len(own.spans), len(self.classes))))
            parts[-1][:, position] = scale * (own.parts[:, 1] - own.parts[:, 0])
        return Attribution(np.concatenate(spans), np.concatenate(parts), base)

    def save_state(self) -> State | None:
        state: State = {"constants": self.constants}
        for position, model in self.models.items():
            if (own := model.save_state()) is None:
                return None
            state |= {f"{position}/{name}": array for name, array in own.items()}
        return state

    def load_state(self, state: State) -> None:
        self.constants = state["constants"].astype(float).reshape(len(self.classes))
        for position, model, own in self._twins(state):
            model.load_state(own)
            self.models[position] = model

    def upgrade_state(self, state: State, version: int) -> State:
        return {"constants": state["constants"]} | {
            f"{position}/{name}": array
            for position, model, own in self._twins(state)
            for name, array in model.upgrade_state(own, version).items()
        }

    def _twins(self, state: State) -> Iterator[tuple[int, CrossEntropyEstimator, State]]:
        """For each class that has a model: an unfitted one, and its part of the state."""
        for position in np.flatnonzero(state["constants"] == 0).tolist():
            model, prefix = deepcopy(self.binary), f"{position}/"
            model.classes = self.sides(position)
            own = {k.removeprefix(prefix): v for k, v in state.items() if k.startswith(prefix)}
            yield position, model, own


class _EachClassInTurn(Prepared[OneVsRest]):
    """All classes share one preparation, so each is fitted only when its scores are asked for."""

    def __init__(self, estimator: OneVsRest, texts: Sequence[str]) -> None:
        super().__init__(estimator, texts)
        self._binary = deepcopy(estimator.binary).prepare(texts)

    def fit(self, rows: Rows, labels: Sequence[Any]) -> None:
        self.fit_examples(Examples.among(self.texts, rows, labels))

    def fit_examples(self, examples: Examples) -> None:
        self._examples, self.estimator.classes = examples, examples.classes
        sizes = examples.class_sizes
        self.estimator.constants = 1.0 * (sizes == len(examples)) - (sizes == 0)

    def estimate(self, rows: Rows) -> Floats:
        margins = np.tile(self.estimator.constants, (len(rows), 1))
        for position in self._fit_each():
            margins[:, position] = self.estimator.margins(position, self._binary.estimate(rows))
        return margins

    def fitted(self) -> OneVsRest:
        self.estimator.models = {n: deepcopy(self._binary.fitted()) for n in self._fit_each()}
        return self.estimator

    def _fit_each(self) -> Iterator[int]:
        examples, whole = self._examples, self.estimator
        for position in np.flatnonzero(whole.constants == 0).tolist():
            sides = whole.sides(position)
            own = sides.index(whole.name(position))
            targets = np.where(examples.truth[:, position], own, 1 - own)
            self._binary.fit_examples(Examples(examples.rows, targets, sides, examples.groups))
            yield position
