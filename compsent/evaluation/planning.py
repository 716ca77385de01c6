"""Choosing between the data's own folds or split and new folds."""

from dataclasses import replace

import numpy as np

from compsent.arrays import Rows
from compsent.corpus import Corpus
from compsent.corpus.copies import Copies
from compsent.evaluation import folds as folding
from compsent.evaluation.folds import Plan


def plan_folds(
    corpus: Corpus, copies: Copies, groups: Rows, folds: int | None, seed: int | None
) -> Plan:
    """The data's own folds or split, unless `folds` or its groups call for new ones."""

    def new_folds(count: int, together: Rows, *notes: str) -> Plan:
        plan = folding.stratified_folds(copies.texts, corpus.labels, together, count, seed or 0)
        return replace(plan, notes=[*notes, *plan.notes])

    if not corpus.folds:
        if corpus.split and folds is None:
            return own_split(corpus, "the data's own split", seed)
        return new_folds(folding.DEFAULT_FOLDS if folds is None else folds, groups)

    own = len(set(corpus.folds))
    if _parts_groups(corpus):
        note = "The fold column parts some groups, so the folds are new."
        return new_folds(min(own, folding.MAX_FOLDS) if folds is None else folds, groups, note)
    if folds is None or (folds == own and seed is None):
        return _noting(seed, folding.given_folds(corpus.folds))
    if folds < own:  # the column may stand for authors or sessions
        whole_folds = copies.groups(np.arange(len(corpus)), corpus.folds)
        return new_folds(folds, whole_folds, f"The data's {own} folds are kept whole.")
    return new_folds(
        folds, groups, "The folds are new; --group-column fold keeps the data's whole."
    )


def own_split(corpus: Corpus, description: str, seed: int | None) -> Plan:
    """Train and test as the corpus's `split` says."""
    is_test = [part == "test" for part in corpus.split or ()]
    return _noting(seed, folding.single_split(is_test, description))


def _noting(seed: int | None, plan: Plan) -> Plan:
    note = "--seed has no effect on given folds or a given split; --folds makes new ones."
    return plan if seed is None else replace(plan, notes=[note, *plan.notes])


def _parts_groups(corpus: Corpus) -> bool:
    pairs = zip(corpus.groups or (), corpus.folds or (), strict=False)
    places = {(group, fold) for group, fold in pairs if group}
    return len(places) > len({group for group, _ in places})
