"""Cross-validation of C, C_k and F_k on one index of the whole corpus."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from compsent import holding_out
from compsent.arrays import Floats, Rows, lengths_of, take
from compsent.backends.contexts.class_counts import ClassCounts, table_rows
from compsent.backends.contexts.order import (
    PILOT_CHARACTERS,
    best_order,
    first_tried,
    likely_order,
    pilot_rows,
    separation,
)
from compsent.backends.counts.index import Counts, Index
from compsent.backends.counts.keys import BATCH
from compsent.backends.counts.shared import SharedIndex
from compsent.examples import Examples
from compsent.holding_out import HoldOut

_FEWEST_HELD_OUT = 20  # with fewer documents to leave out, a search would follow noise
_MOST_HELD_OUT = 2000
_MOST_CHARACTERS = 3_000_000  # of those documents
_MOST_CELLS = 2**27  # their characters x classes
_LONG_DOCUMENT = 20_000  # what a longer one counts as, so that it crowds out no others


class Voter(Protocol):
    """What the folds need of C, C_k or F_k."""

    classes: list[Any]
    chosen_order: int

    @property
    def options(self) -> dict[str, Any]: ...
    def fit(self, texts: Any, labels: Any) -> object: ...
    def estimate(self, texts: Sequence[str]) -> Floats: ...
    def votes(self, own: Counts, others: Counts) -> NDArray[Any]: ...
    def index(self, texts: Sequence[str], order: int, *, repeated: bool = False) -> Index: ...
    def learn_at(self, order: int, texts: Sequence[str], examples: Examples) -> None: ...


V_co = TypeVar("V_co", bound=Voter, covariant=True)


class VoteFolds(SharedIndex[V_co]):
    """Indexes the corpus once for each order that is asked for."""

    def __init__(self, estimator: V_co, texts: Sequence[str]) -> None:
        super().__init__(estimator, texts)
        self._asked: int | str = estimator.options["order"]
        self._lengths = lengths_of(texts)
        self._counts: dict[int, ClassCounts] = {}
        self._searched: dict[int, tuple[Rows, Floats]] = {}  # the last search's held-out scores
        self._pilot: tuple[Rows, VoteFolds[V_co]] | None = None

    def index_ahead(self) -> None:
        """Build the indexes that the folds are all but sure to need."""
        if isinstance(self._asked, int):
            self._counts_at(self._asked)
        elif self._lengths.sum() <= PILOT_CHARACTERS:
            for order in first_tried(likely_order(self.texts)):
                self._counts_at(order)

    def fit_examples(self, examples: Examples) -> None:
        self._examples, self._order = examples, self.choose_order(examples)
        self.estimator.classes, self.estimator.chosen_order = examples.classes, self._order

    def plan_hold_out(self, examples: Examples) -> HoldOut:
        length = np.minimum(self._lengths[examples.rows], _LONG_DOCUMENT).mean() + 1
        characters = min(_MOST_CHARACTERS, _MOST_CELLS / len(examples.classes))
        most = min(_MOST_HELD_OUT, int(characters / length) + 1)
        return holding_out.one_by_one(examples, self.texts, most)

    def fit_holding_out(self, examples: Examples, plan: HoldOut) -> Floats:
        self.fit_examples(examples)
        if self._order in self._searched:
            positions, scores = self._searched[self._order]
            if np.array_equal(positions, plan.positions):
                return scores
        return self._held_out_scores(self._order, examples, plan)

    def estimate(self, rows: Rows) -> Floats:
        if np.isin(rows, self._examples.rows).any():  # the index lacks contexts that occur once
            return self.fitted().estimate(take(self.texts, rows))
        counts, examples = self._counts_at(self._order), self._examples
        turns = counts.turns(len(examples.classes))
        return np.hstack([self._scores(counts, examples, turn, rows) for turn in turns])

    def fitted(self) -> V_co:
        self._counts, self._pilot = {}, None  # make room
        self.estimator.learn_at(self._order, self.texts, self._examples)
        return self.estimator

    def choose_order(self, examples: Examples) -> int:
        """The option `order`, or else the one that does best on held-out examples."""
        if isinstance(self._asked, int):
            return self._asked
        self._searched = {}
        first = likely_order(take(self.texts, examples.rows))
        pool = pilot_rows(self.texts, self._lengths, examples.rows)
        if len(pool) == len(self.texts):
            return self._search(first, examples)
        if self._pilot is None or not np.array_equal(pool, self._pilot[0]):
            self._pilot = pool, VoteFolds(self.estimator, take(self.texts, pool))
        sample = examples.take(np.flatnonzero(np.isin(examples.rows, pool)))
        order = self._pilot[1]._search(first, replace(sample, rows=pool.searchsorted(sample.rows)))
        if order not in self._counts:
            self._counts.clear()  # a corpus this large has room for one index
        return order

    def _search(self, first: int, examples: Examples) -> int:
        if len(examples) < _FEWEST_HELD_OUT:
            return first
        plan = self.plan_hold_out(examples)

        def merit(order: int) -> float:
            scores = self._held_out_scores(order, examples, plan)
            self._searched[order] = plan.positions, scores
            return separation(scores, examples.targets[plan.positions])

        return best_order(first, merit) if len(plan.positions) >= _FEWEST_HELD_OUT else first

    def _counts_at(self, order: int) -> ClassCounts:
        if order not in self._counts:
            index = self.estimator.index(self.texts, order, repeated=True)
            self._counts[order] = ClassCounts(index)
        return self._counts[order]

    def _held_out_scores(self, order: int, examples: Examples, plan: HoldOut) -> Floats:
        counts, alone, columns = self._counts_at(order), examples.take(plan.alone), []
        parts = [(examples.without(p.removed), examples.rows[p.scored]) for p in plan.parts]
        for turn in counts.turns(len(examples.classes)):
            scores = [self._scores(counts, examples, turn, alone.rows, table_rows(alone, turn))]
            scores += [self._scores(counts, rest, turn, rows) for rest, rows in parts]
            columns.append(np.vstack(scores))
        return np.hstack(columns)

    def _scores(
        self,
        counts: ClassCounts,
        examples: Examples,
        turn: range,
        rows: Rows,
        counted_in: Rows | None = None,
    ) -> Floats:
        """The rows' scores in the classes of `turn`.

        Rows that are among the examples are first subtracted from where they are `counted_in`.
        """
        table, scores = counts.table(examples, turn), np.zeros((len(rows), len(turn)))
        for block in counts.index.blocks(rows, 2 * BATCH // len(table) + 1):
            found = table.T.take(block.contexts, axis=0).T.copy()
            if counted_in is not None:
                found -= (block.spread(counted_in) == np.c_[: len(table)]) * block.counts
            own = found[: len(turn)]
            votes = self.estimator.votes(own, found.sum(axis=0, dtype=np.int32) - own)
            scores[block.positions] = block.sums(votes * block.counts.astype(float)).T
        return scores
