"""A smoothed character model of each class, and the true cross entropy of texts under it."""

from collections.abc import Callable, Iterator, Sequence
from typing import Self, TypeVar

import numpy as np

from compsent.arrays import Floats, Rows, State, take
from compsent.backends.contexts.class_counts import ClassCounts
from compsent.backends.contexts.ppm_counts import load_counts, save_counts
from compsent.backends.contexts.trie import Tallies, Trie, pad
from compsent.backends.counts.index import Counts
from compsent.backends.counts.keys import Keys, Spans, batches, code_points, find
from compsent.backends.counts.shared import SharedIndex
from compsent.backends.counts.stored import stored_array
from compsent.backends.counts.table import ClassTable
from compsent.estimator import Attribution, CrossEntropyEstimator
from compsent.examples import Examples
from compsent.options import Integer, OrWord, Real

_CODE_POINTS = 0x110000
_SLICE = 2**20  # characters scored at a time
_KEPT = 2**25  # with more probabilities than this, they are worked out twice rather than kept


class Ppm(CrossEntropyEstimator):
    """Prediction by partial matching: true cross entropy under a smoothed character model."""

    state_version = 2
    gives_code_lengths = True

    order = Integer(7, "characters in the longest context", low=0, high=16)
    escape = OrWord(
        Real(0, "weight of the next shorter context, in occurrences", low=0.01, high=1e6), "auto"
    )
    blend = Real(0.8, "share of each probability that is the mean of all classes", low=0, high=0.99)

    chosen_escape: float

    def learn(self, texts: Sequence[str], targets: Rows) -> None:
        folds = self.prepare(texts)
        folds.fit(np.arange(len(texts)), take(self.classes, targets))
        folds.fitted()  # stores the counts in this estimator

    def keep(self, trie: Trie, classes: Iterator[Tallies]) -> None:
        """Store the counts that are not zero."""
        grams, contexts = [], []
        for tallies in classes:
            levels = list(zip(trie.levels, tallies, strict=True))
            grams.append(_seen([(level.keys, counts) for level, (counts, _) in levels]))
            contexts.append(_seen([(level.shorter, counts) for level, (_, counts) in levels]))
        self._grams, self._contexts = ClassTable.of(grams), ClassTable.of(contexts)

    def costs(self, trie: Trie, classes: Callable[[], Iterator[Tallies]]) -> Iterator[Floats]:
        """For each class, the bits that the last character of each of the longest grams takes."""

        def models() -> Iterator[Floats]:
            return (self._probabilities(trie, tallies) for tallies in classes())

        kept = list(models()) if len(self.classes) * len(trie.index.keys) <= _KEPT else []
        shared = sum(kept or models()) * (self.blend / len(self.classes))
        return (-np.log2((1 - self.blend) * own + shared) for own in kept or models())

    def _probabilities(self, trie: Trie, tallies: Tallies) -> Floats:
        """P(x | h) = (n(hx) + escape * P(x | h less its first character)) / (n(h) + escape)."""
        escape, chances = self.chosen_escape, np.array([1 / _CODE_POINTS])
        for level, (grams, contexts) in zip(trie.levels, tallies, strict=True):
            chances = (escape * chances).take(level.suffix)
            chances += grams
            chances /= (contexts + escape).take(level.context)
        return chances

    def _stored_costs(self, trie: Trie) -> Iterator[Floats]:
        found = [
            (self._grams.columns(level.keys), self._contexts.columns(level.shorter))
            for level in trie.levels
        ]
        targets = range(len(self.classes))
        return self.costs(
            trie, lambda: ([(grams(t), contexts(t)) for grams, contexts in found] for t in targets)
        )

    def estimate(self, texts: Sequence[str]) -> Floats:
        bits = np.zeros((len(texts), len(self.classes)))
        padded = [pad(text, self.order) for text in texts]
        for pieces, owners in batches(padded, self.order, _SLICE):
            trie = Trie(pieces, self.order)
            np.add.at(bits, owners, _bits(trie, self._stored_costs(trie), np.arange(len(pieces))))
        return _per_character(bits, texts)

    def attribute(self, text: str) -> Attribution:
        parts = [np.empty((0, len(self.classes)))]
        for pieces, _ in batches([pad(text, self.order)], self.order, _SLICE):
            trie = Trie(pieces, self.order)
            grams = find(trie.index.keys, Spans(code_points(pieces)[0]).sliding(self.order + 1))
            parts.append(np.column_stack([costs[grams] for costs in self._stored_costs(trie)]))
        spans = np.column_stack([np.arange(len(text)), np.arange(len(text)) + 1])
        return Attribution(spans, np.concatenate(parts) / len(text), np.zeros(len(self.classes)))

    def prepare(self, texts: Sequence[str]) -> "PpmFolds[Self]":
        return PpmFolds(self, texts)

    def details(self) -> dict[str, float | str]:
        """Escape is the weight of the next shorter context, in occurrences."""
        return {"escape": self.chosen_escape}

    def save_state(self) -> State:
        return {"escape": np.array(self.chosen_escape)} | save_counts(self._grams, self._contexts)

    def load_state(self, state: State) -> None:
        self.chosen_escape = float(stored_array(state, "escape", (), low=0.01))
        self._grams, self._contexts = load_counts(state, len(self.classes))

    def upgrade_state(self, state: State, version: int) -> State:
        tables = (
            ClassTable.load_unpacked(n, state, len(self.classes)) for n in ("gram", "context")
        )
        return {"escape": state["escape"]} | save_counts(*tables)


Ppm_co = TypeVar("Ppm_co", bound=Ppm, covariant=True)


class PpmFolds(SharedIndex[Ppm_co]):
    """Links the grams of the whole corpus once. A fold then only has to count."""

    def __init__(self, estimator: Ppm_co, texts: Sequence[str]) -> None:
        super().__init__(estimator, texts)
        self._trie = Trie([pad(text, estimator.order) for text in texts], estimator.order)
        self._counts = ClassCounts(self._trie.index)

    def fit_examples(self, examples: Examples) -> None:
        ppm = self.estimator
        self._examples, ppm.classes = examples, examples.classes
        characters = sum(map(len, take(self.texts, examples.rows))) / len(ppm.classes)
        auto = max(1.0, round(characters**0.5 / 3))
        ppm.chosen_escape = auto if isinstance(ppm.escape, str) else ppm.escape

    def estimate(self, rows: Rows) -> Floats:
        bits = _bits(self._trie, self.estimator.costs(self._trie, self._classes), rows)
        return _per_character(bits, take(self.texts, rows))

    def fitted(self) -> Ppm_co:
        self.estimator.keep(self._trie, self._classes())
        return self.estimator

    def _classes(self) -> Iterator[Tallies]:
        return (self._trie.tallies(own) for own, _ in self._counts.by_class(self._examples))


def _seen(levels: list[tuple[Keys, Floats]]) -> tuple[Keys, Counts]:
    keys = np.concatenate([keys[counts > 0] for keys, counts in levels])
    return keys, np.concatenate([counts[counts > 0].astype(np.int32) for _, counts in levels])


def _bits(trie: Trie, costs: Iterator[Floats], rows: Rows) -> Floats:
    columns = []
    for cost in costs:
        columns.append(np.zeros(len(rows)))
        for block in trie.index.blocks(rows):
            columns[-1][block.positions] = block.sums(cost[block.contexts] * block.counts)
    return np.column_stack(columns)


def _per_character(bits: Floats, texts: Sequence[str]) -> Floats:
    return np.asarray(bits / np.array([max(1, len(text)) for text in texts])[:, None])
