from hypothesis import given
from hypothesis import strategies as st

from compsent.backends.codecs.shards import cut, fair_size, sample


@given(length=st.integers(1, 256), size=st.integers(1, 300))
def test_shards_are_equal_and_cover_the_text(length, size):
    text = bytes(range(length))
    shards = cut(text, size, budget=10**6)
    assert {len(shard) for shard in shards} == {min(size, length)}
    assert set(b"".join(shards)) == set(text)
    assert (len(shards) - 1) * size < length


def test_a_budget_limits_the_shards_but_leaves_one():
    assert len(cut(bytes(1000), 100, budget=350)) == 3
    assert len(cut(bytes(1000), 100, budget=5)) == 1


def test_a_sample_fills_the_budget_in_order_and_spares_the_last():
    documents = {row: b"%09d\n" % row for row in range(50)}
    chosen = list(sample(documents, 195, last=range(25)))
    assert len(chosen) == 20
    assert chosen == sorted(chosen)
    assert min(chosen) >= 25


def test_a_sample_does_not_depend_on_row_order():
    texts = [b"%09d\n" % row for row in range(50)]
    forwards, backwards = (sample(dict(enumerate(t)), 100, ()) for t in (texts, texts[::-1]))
    assert set(forwards.values()) == set(backwards.values())


def test_a_small_class_lowers_the_size_but_a_tiny_one_does_not():
    assert fair_size(1000, [9000, 600]) == 600
    assert fair_size(1000, [9000, 600, 30]) == 600
    assert fair_size(1000, [9000, 30]) == 1000
    assert fair_size(8000, [300, 200]) == 200
