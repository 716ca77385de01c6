"""C, C_k and F_k (Ziegelmayer and Schrader): each context votes for the classes that favour it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from compsent.arrays import Floats, Rows, State, take
from compsent.backends.contexts.class_counts import ClassCounts
from compsent.backends.contexts.vote_folds import VoteFolds
from compsent.backends.counts.index import Counts, Index
from compsent.backends.counts.indexing import index_texts
from compsent.backends.counts.keys import Spans, code_points
from compsent.backends.counts.segments import ranges, slices
from compsent.backends.counts.stored import stored_array
from compsent.backends.counts.table import ClassTable
from compsent.estimator import Attribution, CrossEntropyEstimator
from compsent.examples import Examples
from compsent.options import Choice, Integer, OrWord, Real

_SLICE = 2**21  # characters looked up at a time


class C(CrossEntropyEstimator):
    """The C-measure: how many of a text's contexts occur in the class."""

    higher_is_better = True
    state_version = 2

    order = OrWord(Integer(0, "characters in a context", low=1, high=64), "auto")
    count = Choice(
        "occurrences",
        "count every occurrence of a context, or one for each document",
        choices=("occurrences", "documents"),
    )

    chosen_order: int

    def votes(self, own: Counts, others: Counts) -> NDArray[Any]:
        """What contexts add to a class's score, from their counts in it and in all the others."""
        return own > 0

    def index(self, texts: Sequence[str], order: int, *, repeated: bool = False) -> Index:
        """The texts' contexts, counted as the option `count` says."""
        index = index_texts(texts, order, repeated=repeated)
        if self.count == "documents":
            return replace(index, counts=np.broadcast_to(np.int32(1), index.counts.shape))
        return index

    def learn(self, texts: Sequence[str], targets: Rows) -> None:
        examples = Examples.among(texts, np.arange(len(texts)), take(self.classes, targets))
        self.learn_at(VoteFolds(self, texts).choose_order(examples), texts, examples)

    def learn_at(self, order: int, texts: Sequence[str], examples: Examples) -> None:
        """Learn from those of the texts that are examples, with the order already chosen."""
        counts = ClassCounts(self.index(take(texts, examples.rows), order))
        columns = []
        for own, totals in counts.by_class(examples.in_order()):
            seen = np.flatnonzero(own > 0)
            votes = self.votes(own[seen], totals[seen] - own[seen])
            columns.append((counts.index.keys[seen[votes > 0]], votes[votes > 0]))
        del counts  # make room
        self.chosen_order, self._votes = order, ClassTable.of(columns)

    def estimate(self, texts: Sequence[str]) -> Floats:
        scores = np.zeros((len(texts), len(self.classes)))
        for part in slices([len(text) for text in texts], _SLICE):
            index = self.index(texts[part], self.chosen_order)
            first, number = self._votes.locate(index.keys)
            for block in index.blocks(np.arange(part.stop - part.start)):
                each = number[block.contexts]
                cells = ranges(first[block.contexts], each)
                rows = part.start + block.positions.repeat(block.sums(each))
                votes = self._votes.values[cells] * block.counts.astype(float).repeat(each)
                np.add.at(
                    scores.ravel(), rows * len(self.classes) + self._votes.targets[cells], votes
                )
        return scores

    def attribute(self, text: str) -> Attribution:
        keys = Spans(code_points([text])[0]).sliding(self.chosen_order)
        distinct, contexts, times = np.unique(keys, return_inverse=True, return_counts=True)
        votes = np.column_stack([*map(self._votes.columns(distinct), range(len(self.classes)))])
        if self.count == "documents":  # a context's occurrences share its one vote
            votes /= times[:, None]
        starts = np.flatnonzero(votes.sum(axis=1)[contexts])
        spans = np.column_stack([starts, starts + self.chosen_order])
        return Attribution(spans, votes[contexts[starts]], np.zeros(len(self.classes)))

    def prepare(self, texts: Sequence[str]) -> VoteFolds[Self]:
        folds = VoteFolds(self, texts)
        folds.index_ahead()
        return folds

    def details(self) -> dict[str, float | str]:
        """Order is the number of characters in a context, as chosen on training documents."""
        return {"order": self.chosen_order}

    def save_state(self) -> State:
        return {"order": np.array(self.chosen_order)} | self._votes.save("vote")

    def load_state(self, state: State) -> None:
        self.chosen_order = int(stored_array(state, "order", (), 1, 64))
        self._votes = ClassTable.load("vote", state, len(self.classes))

    def upgrade_state(self, state: State, version: int) -> State:
        votes = ClassTable.load_unpacked("vote", state, len(self.classes))
        return {"order": state["order"]} | votes.save("vote")


class Ck(C):
    """C_k: how many of a text's contexts the class holds over k times as often as the rest."""

    k = Real(2.5, "how many times as frequent; inf means in no other class", low=0, high=np.inf)

    def votes(self, own: Counts, others: Counts) -> NDArray[Any]:
        # No count reaches 2**31, which therefore acts as infinity, and can be multiplied by 0.
        return own > min(self.k, 2.0**31) * others


class Fk(Ck):
    """F_k: as C_k, but each context weighs as much as its frequency in the class."""

    weight = Choice(
        "linear", "weigh by the frequency g, or by log(1 + g)", choices=("linear", "log")
    )

    def votes(self, own: Counts, others: Counts) -> NDArray[Any]:
        weights: NDArray[Any] = np.log1p(own) if self.weight == "log" else own
        return np.asarray(weights * super().votes(own, others))
