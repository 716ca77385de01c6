"""Cross-validation on a sample of the training documents, at a bounded cost."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from compsent.arrays import Floats, Rows
from compsent.backends.linear.mix.documents import Documents
from compsent.backends.linear.mix.emphasis import EVEN, learn_emphasis
from compsent.backends.linear.mix.labels import members_of
from compsent.backends.linear.mix.losses import log_losses
from compsent.backends.linear.mix.refit import Refit
from compsent.backends.linear.mix.settings import Settings
from compsent.examples import Examples
from compsent.holding_out import queue_places

_MOST_COLUMNS = 32
_WORK = 3_000_000  # for each candidate: the entries that it learns from, times the columns
_LEAST_COLUMNS = 12  # fewer take about as long
_ENTRIES_IN_A_ROW = 10  # what a document costs besides its entries
_FOLDS = 3
_FEWEST_SAMPLED = 200  # a smaller sample of long documents cannot speak for the rest


class Validation:
    """`documents` are those of the examples. A candidate may cost this many `budgets`."""

    def __init__(
        self, documents: Documents, examples: Examples, texts: Sequence[str], budgets: int = 1
    ) -> None:
        positions, examples = _largest_classes(examples)
        allowed = budgets * _WORK / max(len(examples.classes), _LEAST_COLUMNS)
        splits = _splits(examples, texts, _affordable(documents, positions, allowed))
        self._refits = [
            Refit(documents, examples.take(learnt), positions[learnt], positions[scored])
            for learnt, scored in splits
        ]
        self._emphases = [learn_emphasis(r.training.words, r.labels.members) for r in self._refits]
        scored = examples.take(np.concatenate([positions[:0], *(rows for _, rows in splits)]))
        self._members, self._several = members_of(scored), scored.memberships is not None
        self._groups = np.unique(scored.groups, return_inverse=True)[1]

    @property
    def groups(self) -> int:
        """How many are scored."""
        return int(self._groups.max(initial=-1)) + 1

    def losses(self, settings: Settings) -> Floats:
        """Of each group of the scored documents."""
        margins = [
            refit.margins(settings, emphasis if settings.emphasis else EVEN)
            for refit, emphasis in zip(self._refits, self._emphases, strict=True)
        ]
        losses = log_losses(np.concatenate(margins), self._members, several=self._several)
        return np.asarray(np.bincount(self._groups, losses), dtype=float)


def _affordable(documents: Documents, positions: Rows, allowed: float) -> float:
    """The share of these documents that `allowed` entries make, or how many times over."""
    by_document = documents.entries + _ENTRIES_IN_A_ROW
    entries = by_document[positions].sum()
    # By Heaps' law, the words that need pieces grow as the square root of the text.
    pieces = len(documents.pieces.contexts) * np.sqrt(entries / by_document.sum())
    if allowed >= entries + pieces:
        return float(allowed / (entries + pieces))
    root = (np.sqrt(pieces**2 + 4 * entries * allowed) - pieces) / (2 * entries)
    return float(root**2)  # at which `entries * share + pieces * sqrt(share)` is allowed


def _splits(examples: Examples, texts: Sequence[str], affordable: float) -> list[tuple[Rows, Rows]]:
    """Which examples to learn from and which to score, given the share that can be learnt from."""
    if affordable < 1 / _FOLDS and affordable * len(examples) < _FEWEST_SAMPLED:
        return []
    places = queue_places(examples, texts)
    if affordable >= _FOLDS - 1:
        folds = (places * _FOLDS).astype(int)
        masks = [(folds != fold, folds == fold) for fold in range(_FOLDS)]
    else:
        share = min(affordable, 1 - 1 / _FOLDS)
        masks = [(places < share, (places >= share) & (places < 3 * share))]  # scoring is cheap
    return [(np.flatnonzero(a), np.flatnonzero(b)) for a, b in masks if a.any() and b.any()]


def _largest_classes(examples: Examples) -> tuple[Rows, Examples]:
    """The positions of the examples of the largest classes, and those examples."""
    positions = np.arange(len(examples))
    if len(examples.classes) <= _MOST_COLUMNS:
        return positions, examples
    kept = np.sort(np.argsort(-examples.class_sizes, kind="stable")[:_MOST_COLUMNS])
    if examples.memberships is not None:
        narrowed = examples.memberships[:, kept]
        return positions, replace(examples, classes=kept.tolist(), memberships=narrowed)
    positions = positions[np.isin(examples.targets, kept)]
    chosen = examples.take(positions)
    return positions, Examples.of(chosen.rows, chosen.targets.tolist(), chosen.groups)
