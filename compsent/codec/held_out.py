"""Held-out scores from the very shards that test documents meet.

Where a shard happens to end shifts all its scores by a few bits, so a rule that was learnt on other
shards would correct the wrong offsets. A held-out document therefore skips the shards that hold it
or its group. That also spares priming the compressor twice.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from compsent import holding_out
from compsent.arrays import Floats, Mask, Rows, take
from compsent.codec.shards import Shard, mean_rates
from compsent.examples import Examples
from compsent.holding_out import HoldOut, Part
from compsent.prepared import Prepared

_CHEAP_TO_PRIME = 2**20  # characters


class SameShards(Prepared[Any]):
    """A `Codec`'s folds."""

    _last_fit: tuple[list[int], list[Any], list[Shard]] | None = None

    def fit(self, rows: Rows, labels: Sequence[Any]) -> None:
        """Another share of the same fold finds the compressor still primed."""
        wanted = rows.tolist(), list(labels)
        if self._last_fit is None or self._last_fit != (*wanted, self.estimator.shards):
            super().fit(rows, labels)
            self._last_fit = (*wanted, self.estimator.shards)

    def plan_hold_out(self, examples: Examples) -> HoldOut:
        # A class that must be cut again gets new offsets, which several cuts average out.
        size = sum(map(len, take(self.texts, examples.rows)))
        finer = min(6, 1 + _CHEAP_TO_PRIME // (size + 1)) if self.estimator.whole_bytes else 1
        return holding_out.sparingly(examples, self.texts, finer)

    def fit_holding_out(self, examples: Examples, plan: HoldOut) -> Floats:
        self.fit_examples(examples)
        # New shards first, so that the fit's own are primed once and stay so.
        others = [self._against_new_shards(examples, part) for part in plan.parts]
        scores = [np.empty((0, len(examples.classes)))]
        for part, (new, new_bits) in zip(plan.parts, others, strict=True):
            texts, own = take(self.texts, examples.rows[part.scored]), self.estimator.shards
            kept = ~np.isin([shard.target for shard in own], [shard.target for shard in new])
            own_bits = self.estimator.bits_by_shard(texts)[kept] if kept.any() else new_bits[:0]
            shards = [*take(own, np.flatnonzero(kept)), *new]
            unseen = _unseen(shards, examples, part.scored)
            scores.append(mean_rates(np.vstack([own_bits, new_bits]), shards, texts, unseen))
        return np.concatenate(scores)

    def _against_new_shards(self, examples: Examples, part: Part) -> tuple[list[Shard], Floats]:
        """Cut again, without `part`, each class of which a document would skip every shard."""
        codec = self.estimator
        left = np.zeros((len(examples.classes), len(part.removed)))
        targets = [shard.target for shard in codec.shards]
        np.add.at(left, targets, _unseen(codec.shards, examples, part.removed))
        again = (left == 0).any(axis=1)
        if 4 * again[examples.targets].sum() >= len(examples):
            again[:] = True  # so that they all lose text alike
        shards = codec.layout.without(set(part.removed.tolist())).shards() if again.any() else []
        new = [shard for shard in shards if again[shard.target]]
        texts = take(self.texts, examples.rows[part.scored])
        return new, codec.with_shards(new).bits_by_shard(texts)


def _unseen(shards: Sequence[Shard], examples: Examples, positions: Rows) -> Mask:
    """Shards x examples: whether the shard holds nothing of the example's group."""
    groups = examples.groups
    unseen = np.ones((len(shards), groups.max() + 1), dtype=bool)
    for number, shard in enumerate(shards):
        unseen[number, groups[shard.rows]] = False
    return unseen[:, groups[positions]]
