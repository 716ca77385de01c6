from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from compsent.backends.counts.indexing import index_texts, stack, tally
from compsent.backends.counts.keys import contexts_of

corpora_of_text = st.lists(st.text("ab\0\ud800好", max_size=12), max_size=6)


def occurrences(texts, order):
    return [
        pair
        for keys, owners in contexts_of(texts, order)
        for pair in zip(keys.tolist(), owners.tolist(), strict=True)
    ]


def cells(index):
    owners = np.arange(len(index.offsets) - 1).repeat(np.diff(index.offsets))
    pairs = zip(index.keys[index.contexts].tolist(), owners.tolist(), strict=True)
    return dict(zip(pairs, index.counts.tolist(), strict=True))


def check(texts, order, repeated):
    found = occurrences(texts, order)
    totals = Counter(key for key, _ in found)
    expected = Counter(pair for pair in found if totals[pair[0]] > repeated)
    keys, owners = np.array(found, dtype=np.uint64).reshape(-1, 2).T
    for index in (
        index_texts(texts, order, repeated=repeated),
        stack([tallied := tally(keys, owners, len(texts))], 1 + repeated, tallied.frequencies()),
    ):
        assert len(index.offsets) == len(texts) + 1
        assert index.keys.tolist() == sorted({key for key, _ in expected})
        assert cells(index) == expected


@given(corpora_of_text, st.integers(1, 4), st.booleans())
def test_the_index_counts_what_a_counter_does(texts, order, repeated):
    check(texts, order, repeated)


@pytest.mark.parametrize("repeated", [False, True])
def test_more_documents_than_fit_beside_a_key(repeated):
    numbers = np.random.default_rng(0).integers(30_000, size=66_000)
    check([*map(str, numbers), "zzzzzz"], 5, repeated)


def test_runs_longer_than_a_batch():
    check(["a" * 140_000, "ab", "ba" * 40_000], 2, True)


@given(corpora_of_text, corpora_of_text)
def test_new_text_is_looked_up_in_a_stored_vocabulary(known, new):
    vocabulary = index_texts(known, 2).keys
    expected = Counter(pair for pair in occurrences(new, 2) if pair[0] in vocabulary.tolist())
    assert cells(index_texts(new, 2).within(vocabulary)) == expected
