import numpy as np

from compsent.prepared import set_aside, take
from tests.toys import Words


def test_set_aside_spares_lone_documents_and_twins():
    texts = [f"text {n}" for n in range(40)] + ["twin"] * 8 + ["alone"]
    labels = ["a", "b"] * 24 + ["c"]
    aside = set_aside(texts, labels)
    assert sorted(take(labels, aside)) == ["a"] * 5 + ["b"] * 5
    assert aside.max() < 40


def test_set_aside_is_bounded():
    assert len(set_aside(list(map(str, range(50_000))), ["a", "b"] * 25_000)) == 1000


def test_held_out_documents_are_unseen_and_then_put_back():
    texts, labels = [f"word{n}" for n in range(20)], ["a", "b"] * 10
    prepared = Words().prepare(texts)
    held_out = prepared.fit_held_out(np.arange(20), labels)
    assert len(held_out.positions)
    assert not held_out.scores.any()
    assert prepared.fitted().estimate(texts).any(axis=1).all()
