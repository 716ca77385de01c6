from dataclasses import replace

import numpy as np
import pytest

from compsent.arrays import numbered
from compsent.evaluation.experiment import Experiment
from compsent.training.method import Method


@pytest.fixture
def folded(demo):
    return replace(demo.take(range(80)), folds=[str(n // 20) for n in range(80)])


def plan(corpus, folds=None, seed=None):
    return Experiment.design(corpus, None, Method(), folds, seed).plan


def test_fewer_folds_than_the_datas_own_keep_those_whole(folded):
    found = plan(folded, 3)
    assert (len(found.splits), found.overlap(numbered(folded.folds))) == (3, 0)


def test_a_seed_makes_new_folds_with_folds_and_a_note_without(folded):
    assert "fold column" in plan(folded, 4).description
    assert not np.array_equal(plan(folded, 4, 2).tested, plan(folded, 4, 3).tested)
    assert "--seed has no effect" in plan(folded, seed=2).notes[0]


def test_groups_go_before_a_fold_column_that_parts_them(folded):
    grouped = replace(folded, groups=[str(n % 16) for n in range(80)])
    assert plan(grouped).overlap(numbered(grouped.groups)) == 0


def test_a_given_split_reports_its_near_copies_and_shared_groups(demo):
    train = replace(demo.take(range(40)), groups=["ann"] * 2 + [""] * 38)
    texts = [f"{demo.texts[5]} Agreed.", *demo.texts[41:44]]
    test = replace(demo.take(range(40, 44)), texts=texts, groups=["", "ann", "ann", ""])
    experiment = Experiment.design(train, test, Method(), None, None)
    assert (experiment.overlap, experiment.group_overlap) == (1, 2)
