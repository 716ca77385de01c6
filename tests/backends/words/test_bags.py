from collections import Counter
from itertools import pairwise

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from compsent.backends.words.bags import Ngrams
from compsent.backends.words.vocabulary import NO_PREFIX, pack, unpack

corpora = st.lists(st.lists(st.sampled_from(["a", "b", "bb", "я", "!"]), max_size=8), max_size=6)


def bag_of(documents):
    return Ngrams(pairs=True).bag([" ".join(words) for words in documents])


def slow(documents):
    return [Counter([(word,) for word in words] + list(pairwise(words))) for words in documents]


def spelt(bag):
    words, found = bag.vocabulary.words, [Counter() for _ in range(len(bag))]
    for row, column, count in zip(bag.rows, bag.columns, bag.counts, strict=True):
        places = bag.vocabulary.prefixes[column], bag.vocabulary.heads[column]
        found[row][tuple(words[place] for place in places if place != NO_PREFIX)] = count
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
    assert bag.vocabulary.words == sorted({word for term in kept for word in term})
    assert spelt(bag_of(others).within(bag.vocabulary)) == only(kept, slow(others))


def test_packing_words():
    for words in ([], ["\x00", "\ud83d", "слово"]):
        assert unpack(pack(words)) == words
