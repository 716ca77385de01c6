from collections import Counter
from itertools import pairwise

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from compsent.backends.linear.terms import Ngrams, pair_keys, word_keys
from compsent.backends.linear.tokens import pack, unpack

WORDS = ["a", "b", "bb", "я", "!"]
SPELLING = {word_keys([word])[0]: (word,) for word in WORDS} | {
    pair_keys(word_keys([one]), word_keys([other]))[0]: (one, other)
    for one in WORDS
    for other in WORDS
}
corpora = st.lists(st.lists(st.sampled_from(WORDS), max_size=8), max_size=6)


def bag_of(documents):
    return Ngrams(pairs=True).bag([" ".join(words) for words in documents])


def slow(documents):
    return [Counter([(word,) for word in words] + list(pairwise(words))) for words in documents]


def spelt(bag):
    index, found = bag.index, [Counter() for _ in bag.lengths]
    rows = index.spread(np.arange(len(index)))
    for row, key, count in zip(rows, index.keys[index.contexts], index.counts, strict=True):
        found[row][SPELLING[key]] = count
    return found


def only(kept, counters):
    return [{term: n for term, n in counter.items() if term in kept} for counter in counters]


@given(corpora)
def test_counts_and_no_pair_spans_two_documents(documents):
    assert spelt(bag_of(documents)) == slow(documents)


@given(corpora)
def test_rows_in_any_order(documents):
    rows = np.arange(len(documents))[::-2]
    assert spelt(bag_of(documents).take(rows)) == slow(documents)[::-2]


@given(corpora, corpora, st.integers(1, 3))
def test_frequency_cut_and_other_texts_within_it(training, others, least):
    kept = {term for term, n in sum(slow(training), Counter()).items() if n >= least}
    bag = bag_of(training).frequent(least)
    assert spelt(bag) == only(kept, slow(training))
    assert {SPELLING[key] for key in bag.index.keys} == kept
    assert spelt(bag_of(others).within(bag.index.keys)) == only(kept, slow(others))


def test_packing_words():
    for words in ([], ["\x00", "\ud83d", "слово"]):
        assert unpack(pack(words)) == words
