from collections import Counter
from dataclasses import replace

import pytest

import compsent
from compsent.arrays import take
from compsent.evaluation.experiment import Experiment
from compsent.evaluation.study.draws import draws
from compsent.evaluation.study.sampling import Sampling
from compsent.training.method import Method


def drawn(corpus, shots, **options):
    whole = Experiment.design(corpus, None, Method(), None, None)
    found = draws(whole, Sampling.named(shots, **options))
    return {(draw.shots, draw.repeat): draw.plan for draw in found}


def sides(plan, of):
    return [set(take(of, rows)) for rows in (plan.splits[0].train, plan.splits[0].test)]


def test_draws_nest_share_their_tests_and_keep_groups_on_one_side(demo):
    corpus = replace(demo, groups=[str(row // 7) for row in range(600)], folds=None)
    plans = drawn(corpus, "20,5", repeats=2, test_size=100)
    for (shots, _), plan in plans.items():
        [split] = plan.splits
        assert Counter(take(corpus.labels, split.train)) == {"neg": shots, "pos": shots}
        assert 90 < len(split.test) <= 100
        assert not set.intersection(*sides(plan, corpus.groups))
        assert set(Counter(take(corpus.groups, split.test)).values()) <= {7, 600 % 7}
    few, more, again = (sides(plans[key], corpus.texts) for key in [(5, 0), (20, 0), (5, 1)])
    assert few[0] < more[0]
    assert few[1] == more[1] != again[1]
    assert few[0] != again[0]


def test_a_draw_depends_on_neither_the_order_of_rows_nor_the_other_sizes(demo):
    backwards = demo.take(range(599, -1, -1))
    one, other = drawn(demo, 5)[5, 0], drawn(backwards, "5,50,all")[5, 0]
    assert sides(one, demo.texts) == sides(other, backwards.texts)
    assert sides(one, demo.texts) != sides(drawn(demo, 5, seed=1)[5, 0], demo.texts)


def test_a_given_split_is_kept(demo):
    corpus = replace(demo, split=["train", "train", "test"] * 200, folds=None)
    plans = drawn(corpus, "5,all", repeats=3)
    assert list(plans) == [(5, 0), ("all", 0), (5, 1), (5, 2)]
    assert all(sides(plan, corpus.split) == [{"train"}, {"test"}] for plan in plans.values())
    assert {len(plan.tested) for plan in plans.values()} == {200}


def test_all_is_a_new_cross_validation_for_each_repeat(demo):
    first, second = drawn(demo, "all", repeats=2).values()
    assert sorted(first.tested) == sorted(second.tested) == list(range(600))
    assert first.tested.tolist() != second.tested.tolist()
    assert len(drawn(demo, "all", test_size=450)["all", 0].tested) == 450


def test_a_small_class_gives_what_it_has_and_says_so():
    corpus = compsent.read_corpus([f"text {n}" for n in range(41)], ["a", "b"] * 20 + ["c"])
    plan = drawn(corpus, 5)[5, 0]
    assert Counter(take(corpus.labels, plan.splits[0].train)) == {"a": 5, "b": 5, "c": 1}
    assert plan.notes == ["At 5 shots, 1 of 3 classes have fewer to draw."]


def test_with_several_labels_each_gets_its_shots():
    labels = [["a"], ["a", "b"], ["c"], ["b", "c"]] * 20
    corpus = compsent.Corpus([f"text {n}" for n in range(80)], labels)
    train = corpus.take(drawn(corpus, 4)[4, 0].splits[0].train)
    assert min(train.classes.values()) >= 4
    assert len(train) <= 12


@pytest.mark.parametrize("shots", ["0", "five", "", "5,-1", 2.5])
def test_bad_shots_are_refused(shots):
    with pytest.raises(compsent.InputError, match="as in 5,20,all"):
        Sampling.named(str(shots))
