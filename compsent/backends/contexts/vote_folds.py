"""Cross-validation of C, C_k and F_k on one index of the whole corpus."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from compsent.arrays import Floats, Rows
from compsent.backends.contexts.keys import BATCH
from compsent.backends.contexts.order import (
    PILOT_CHARACTERS,
    best_order,
    first_tried,
    likely_order,
    pilot_rows,
    separation,
)
from compsent.backends.contexts.training import ClassCounts, Probe, Training
from compsent.prepared import HeldOut, Prepared, take

if TYPE_CHECKING:
    from compsent.backends.contexts.votes import C

C_co = TypeVar("C_co", bound="C", covariant=True)

_FEWEST_PROBES = 20  # with fewer documents to leave out, a search would follow noise


class VoteFolds(Prepared[C_co]):
    """Indexes the corpus once for each order that is asked for."""

    def __init__(self, estimator: C_co, texts: Sequence[str]) -> None:
        super().__init__(estimator, texts)
        self._lengths = np.array([len(text) for text in texts])
        self._counts: dict[int, ClassCounts] = {}
        self._searched: dict[int, Floats] = {}  # the held-out scores of the orders last tried
        self._pilot: tuple[Rows, VoteFolds[C_co]] | None = None

    def index_ahead(self) -> None:
        """Build the indexes that the folds are all but sure to need."""
        if isinstance(self.estimator.order, int):
            self._counts_at(self.estimator.order)
        elif self._lengths.sum() <= PILOT_CHARACTERS:
            for order in first_tried(likely_order(self.texts)):
                self._counts_at(order)

    def fit(self, rows: Rows, labels: Sequence[Any]) -> None:
        targets = self.estimator.number_classes(labels)
        self._training = Training(rows, targets, len(self.estimator.classes))
        self._order = self.estimator.chosen_order = self.choose_order(self._training)

    def fit_held_out(self, rows: Rows, labels: Sequence[Any]) -> HeldOut:
        self.fit(rows, labels)
        probe = Probe.of(self.texts, self._training)
        scores = self._searched.get(self._order)
        if scores is None:
            scores = self._scores(self._order, self._training, rows[probe.positions], probe.twins)
        return HeldOut(probe.positions, scores)

    def estimate(self, rows: Rows) -> Floats:
        if np.isin(rows, self._training.rows).any():  # the index lacks contexts that occur once
            return self.fitted().estimate(take(self.texts, rows))
        return self._scores(self._order, self._training, rows)

    def fitted(self) -> C_co:
        self._counts, self._pilot = {}, None  # make room
        rows, targets = self._training.rows, self._training.targets
        self.estimator.learn_at(self._order, take(self.texts, rows), targets)
        return self.estimator

    def choose_order(self, training: Training) -> int:
        """The option `order`, or else the one that does best on training documents left out."""
        if isinstance(self.estimator.order, int):
            return self.estimator.order
        self._searched = {}
        first = likely_order(take(self.texts, training.rows))
        pool = pilot_rows(self.texts, self._lengths, training.rows)
        if len(pool) == len(self.texts):
            return self._search(first, training)
        if self._pilot is None or not np.array_equal(pool, self._pilot[0]):
            self._pilot = pool, VoteFolds(self.estimator, take(self.texts, pool))
        inside = np.isin(training.rows, pool)
        rows = pool.searchsorted(training.rows[inside])
        sample = Training(rows, training.targets[inside], training.classes)
        order = self._pilot[1]._search(first, sample)
        if order not in self._counts:
            self._counts.clear()  # a corpus this large has room for one index
        return order

    def _search(self, first: int, training: Training) -> int:
        probe = Probe.of(self.texts, training)
        if len(probe.positions) < _FEWEST_PROBES:
            return first
        rows, truth = training.rows[probe.positions], training.targets[probe.positions]

        def merit(order: int) -> float:
            self._searched[order] = self._scores(order, training, rows, probe.twins)
            return separation(self._searched[order], truth)

        return best_order(first, merit)

    def _counts_at(self, order: int) -> ClassCounts:
        if order not in self._counts:
            index = self.estimator.index(self.texts, order, repeated=True)
            self._counts[order] = ClassCounts(index)
        return self._counts[order]

    def _scores(
        self, order: int, training: Training, rows: Rows, twins: Rows | None = None
    ) -> Floats:
        """The rows' scores. For a probe's rows, each one's `twins` are first taken out."""
        counts, scores = self._counts_at(order), np.zeros((len(rows), training.classes))
        for classes, table in counts.tables(training):
            copies = None if twins is None else training.tabulate(twins, len(rows), classes)
            for block in counts.index.blocks(rows, 2 * BATCH // len(table) + 1):
                found = table.T.take(block.contexts, axis=0).T.copy()
                if copies is not None:
                    found -= block.spread(copies) * block.counts
                own = found[: classes.stop - classes.start]
                votes = self.estimator.votes(own, found.sum(axis=0, dtype=np.int32) - own)
                scores[block.positions, classes] = block.sums(votes * block.counts.astype(float)).T
        return scores
