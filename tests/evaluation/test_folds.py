from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from compsent import InputError
from compsent.arrays import numbered, take
from compsent.evaluation import folds
from compsent.evaluation.folds import given_folds, single_split

documents = st.lists(
    st.tuples(st.text("abc", max_size=3), st.sampled_from("xyz")), min_size=2, max_size=60
).filter(lambda rows: len(dict(rows)) > 1)


def stratified_folds(texts, labels, count, seed, groups=None):
    return folds.stratified_folds(texts, labels, numbered(groups or texts), count, seed)


@given(documents, st.integers(2, 10), st.integers(0, 99))
def test_every_document_is_tested_once_and_never_beside_its_twin(rows, count, seed):
    texts, labels = zip(*rows, strict=True)
    plan = stratified_folds(texts, labels, count, seed)
    assert sorted(plan.tested) == list(range(len(rows)))
    for split in plan.splits:
        assert len(split.train) + len(split.test) == len(rows)
        assert not {*take(texts, split.train)} & {*take(texts, split.test)}


@given(documents)
def test_row_order_has_no_effect(rows):
    def parts(rows):
        texts, labels = zip(*rows, strict=True)
        return [{*take(texts, s.test)} for s in stratified_folds(texts, labels, 3, 0).splits]

    assert parts(rows) == parts(rows[::-1])


def test_folds_are_stratified_and_seeded():
    texts, labels = list(map(str, range(133))), ["a"] * 100 + ["b"] * 30 + ["c"] * 3
    plan = stratified_folds(texts, labels, 10, 0)
    counts = [Counter(take(labels, split.test)) for split in plan.splits]
    assert {(count["a"], count["b"]) for count in counts} == {(10, 3)}
    assert max(count["c"] for count in counts) == 1
    assert "c (3)" in plan.notes[0]
    assert not np.array_equal(plan.tested, stratified_folds(texts, labels, 10, 1).tested)


def test_given_folds_keep_their_order_and_report_overlap():
    plan = given_folds(["10", "2", "2", "10"])
    assert [(s.name, s.test.tolist()) for s in plan.splits] == [("2", [1, 2]), ("10", [0, 3])]
    assert plan.overlap(np.array([0, 0, 1, 2])) == 2


def test_a_split_needs_both_sides():
    with pytest.raises(InputError, match="no test rows"):
        single_split([False, False], "the split")


def test_groups_of_mixed_classes_are_stratified_as_far_as_they_allow():
    rng = np.random.default_rng(0)
    groups = rng.integers(120, size=1500)
    labels = [str(rng.random() < (0.6 if group % 6 == 0 else 0.05)) for group in groups]
    plan = stratified_folds(list(map(str, range(1500))), labels, 5, 0, groups.tolist())
    assert plan.overlap(groups) == 0
    for label in ("True", "False"):
        counts = [take(labels, split.test).count(label) for split in plan.splits]
        assert max(counts) < 1.1 * min(counts)
