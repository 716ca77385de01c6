from hypothesis import given
from hypothesis import strategies as st

from compsent.codec.shards import ShardLayout, cut, fair_size, sample
from compsent.holding_out import checksums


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


def test_a_sample_fills_the_budget_in_order_from_the_lowest_ranks():
    documents = {row: b"%09d\n" % row for row in range(50)}
    chosen = list(sample(documents, 195, ranks=range(50, 0, -1)))
    assert len(chosen) == 20
    assert chosen == sorted(chosen)
    assert min(chosen) == 30


def test_a_sample_does_not_depend_on_row_order():
    def sampled(texts):
        return sample(dict(enumerate(map(str.encode, texts))), 100, checksums(texts))

    texts = [f"{row:010}" for row in range(50)]
    forwards, backwards = sampled(texts), sampled(texts[::-1])
    assert set(forwards.values()) == set(backwards.values())


def test_a_small_class_lowers_the_size_but_a_tiny_one_does_not():
    assert fair_size(1000, [9000, 600]) == 600
    assert fair_size(1000, [9000, 600, 30]) == 600
    assert fair_size(1000, [9000, 30]) == 1000
    assert fair_size(8000, [300, 200]) == 200


@given(lengths=st.lists(st.integers(1, 9), min_size=1, max_size=40), size=st.integers(1, 30))
def test_a_shard_knows_the_documents_that_it_holds_any_part_of(lengths, size):
    documents = {row: bytes([row]) * length for row, length in enumerate(lengths)}
    ranks = checksums(map(str, documents)).tolist()
    for shard in ShardLayout([documents], 10**6, size, ranks=ranks, wanted=8).shards():
        assert sorted(shard.rows) == sorted(set(shard.text))


def test_little_text_is_shuffled_again_within_the_budget_whatever_the_row_order():
    def shards(texts, budget):
        documents, ranks = dict(enumerate(map(str.encode, texts))), checksums(texts).tolist()
        layout = ShardLayout([documents], budget, 100, ranks=ranks, wanted=15)
        return [shard.text for shard in layout.shards()]

    texts = [f"{row:010}" for row in range(50)]
    assert len(set(shards(texts, 10**6))) == 15
    assert len(shards(texts, 1200)) == 10
    assert shards(texts, 10**6) == shards(texts[::-1], 10**6)
