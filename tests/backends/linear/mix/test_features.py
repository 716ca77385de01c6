from collections import defaultdict

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from compsent.backends.linear.mix import features
from compsent.backends.linear.mix.documents import SHORT, Documents
from compsent.backends.linear.mix.features import MOST_OCCURRENCES, Batch, Usages, pieces_of

WORDS = st.lists(st.sampled_from(["a", "b", "ab", "baba", "!"]), max_size=20)
CORPORA = st.lists(WORDS | st.just(["a"] * 50), min_size=1, max_size=6)


def slow_usages(words, sizes):
    sequence = ["", *words, ""] if words else []
    parts = defaultdict(list)
    for size in sizes:
        for stop in range(size, len(sequence) + 1):
            parts[tuple(sequence[stop - size : stop])].append((stop - 1) * 8 // len(sequence))
    parts.pop(("",), None)
    return {
        context: (min(len(found), MOST_OCCURRENCES) - 1) * 256 + sum(2**part for part in set(found))
        for context, found in parts.items()
    }


def assert_same_columns(index, rows):
    """The same matrix, whatever the order of its columns."""
    dense = np.zeros((len(rows), len(index.keys)), dtype=int)
    dense[np.arange(len(rows)).repeat(np.diff(index.offsets)), index.contexts] = index.counts
    expected = [[row.get(context, 0) for row in rows] for context in set().union(*rows)]
    assert sorted(dense.T.tolist()) == sorted(expected)


@given(CORPORA)
def test_usages_match_a_slow_count(corpus):
    reading = Batch.of([" ".join(words) for words in corpus], 3)
    for found, sizes in (reading.words, [1]), (reading.phrases, [2, 3]):
        index = Usages.of(found, len(corpus)).index()
        assert_same_columns(index, [slow_usages(words, sizes) for words in corpus])


@given(WORDS)
def test_pieces_match_a_slow_count(words):
    padded = [f" {word} " for word in words]
    rows = [{w[i : i + n]: 1 for n in (2, 3, 4) for i in range(len(w) - n + 1)} for w in padded]
    assert_same_columns(pieces_of(words, 4).index(), rows)


def test_neither_batches_nor_other_documents_change_what_training_reads(demo, monkeypatch):
    rows = np.arange(200)[::-3]
    alone = Documents.of([demo.texts[row] for row in rows], 5, 3)
    monkeypatch.setattr(features, "_BATCH", 500)
    subset = Documents.of(demo.texts[:200], 5, 3).subset(rows)
    for name in "words", "phrases", "pieces":
        ours, theirs = getattr(alone, name), getattr(subset, name)
        assert np.array_equal(ours.keys, theirs.keys)
        assert (ours.matrix(ours.counts) != theirs.matrix(theirs.counts)).nnz == 0
    is_long = alone.phrases.spread(np.diff(alone.words.offsets) >= SHORT)
    frequencies = alone.phrases.document_frequencies()[alone.phrases.contexts]
    assert (frequencies[is_long].min(), frequencies[~is_long].min()) == (2, 1)
    shared = alone.subset(np.arange(60), rare_phrases=False).subset(np.arange(40))
    assert shared.phrases.document_frequencies().min() == 2
