import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from compsent import Examples, HeldOut, Prepared
from compsent.holding_out import in_parts, one_by_one, sparingly
from tests.toys import Words

labelled = st.lists(st.tuples(st.sampled_from("xyz"), st.integers(0, 25)), min_size=2).filter(
    lambda rows: len(dict(rows)) > 1
)


def corpus(labels, groups=None):
    rows = np.arange(len(labels))
    texts = [f"word{row}" for row in rows]
    return Examples.of(rows, labels, rows if groups is None else np.array(groups)), texts


@given(labelled, st.integers(1, 6))
def test_groups_stay_whole_and_every_class_keeps_a_document(rows, finer):
    examples, texts = corpus(*zip(*rows, strict=True))
    plans = in_parts(examples, texts), sparingly(examples, texts, finer)
    for plan in (*plans, one_by_one(examples, texts, 100)):
        assert len(set(plan.positions)) == len(plan.positions)
        for removed in [*plan.alone[:, None], *(part.removed for part in plan.parts)]:
            rest = examples.without(removed)
            assert not set(rest.groups) & set(examples.groups[removed])
            assert rest.class_sizes.all()


def test_a_large_corpus_holds_out_a_bounded_share_of_each_class():
    examples, texts = corpus(["a", "a", "a", "b"] * 12_500)
    [part] = in_parts(examples, texts).parts
    assert examples.take(part.scored).class_sizes.tolist() == [750, 250]
    assert len(one_by_one(examples, texts, 2000).alone) == 2000


@pytest.mark.parametrize(
    ("labels", "held_out"),
    [
        (["a", "b"] * 5, [5, 5]),
        (["a", "b"] * 512, [32, 32]),
        (["a"] * 960 + ["b"] * 64, [188, 13]),
        (["a"] * 4711 + ["b"] * 95, [393, 8]),
        (["a", "b"] * 3001, [101, 101]),
        (["a", "b"] * 16_384, [300, 300]),
    ],
)
def test_a_slow_backend_scores_what_the_rarest_class_needs(labels, held_out):
    examples, texts = corpus(labels)
    plan = sparingly(examples, [text * 100 for text in texts])
    assert examples.take(plan.positions).class_sizes.tolist() == held_out


def test_a_small_corpus_holds_out_every_document_in_turn():
    assert sorted(in_parts(*corpus(["a", "b"] * 5)).positions) == list(range(10))


def test_the_order_of_rows_does_not_choose():
    examples, texts = corpus(["a", "b"] * 5000)
    backwards = examples.take(np.arange(10_000)[::-1])
    chosen = [set(own.rows[in_parts(own, texts).positions]) for own in (examples, backwards)]
    assert chosen[0] == chosen[1]


def test_held_out_documents_are_unseen_and_then_put_back():
    examples, texts = corpus(["a", "b"] * 10)
    prepared = Words().prepare(texts)
    held_out = prepared.hold_out(examples)
    assert len(held_out.positions)
    assert not held_out.scores.any()
    assert prepared.fitted().estimate(texts).any(axis=1).all()


def test_a_backend_chooses_its_own_documents_only_where_they_form_no_groups():
    class First(Prepared):
        def fit_held_out(self, rows, labels):
            return HeldOut(np.array([0]), np.zeros((1, 2)))

    for groups, count in ((None, 1), ([0, 1, 0, 2, 3, 4], 6)):
        examples, texts = corpus(["a", "b"] * 3, groups)
        assert len(First(Words(), texts).hold_out(examples).positions) == count


def test_letter_case_has_no_say_in_what_is_held_out(demo):
    """A committee learns from the documents that all its members held out."""
    examples = Examples.among(demo.texts, np.arange(len(demo.texts)), demo.labels)
    kept, lower = (
        sparingly(examples, texts).positions.tolist()
        for texts in (demo.texts, [text.lower() for text in demo.texts])
    )
    assert kept == lower
