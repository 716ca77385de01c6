import gzip

import compsent_ncd
import numpy as np
import pytest

from compsent import InputError, Prepared, create, read_corpus
from compsent.testing import cases


@pytest.mark.parametrize("case", cases("ncd"), ids=str)
def test_conformance(case):
    case.run()


@pytest.fixture(scope="module")
def texts():
    return read_corpus("demo").texts


def plain_distance(one, other, compress=gzip.compress):
    shorter, longer = sorted([one.encode(), other.encode()], key=lambda data: (len(data), data))
    x, y, xy = (len(compress(data)) for data in (longer, shorter, longer + b" " + shorter))
    return (xy - min(x, y)) / max(x, y)


def test_distances_are_those_of_gzip(texts):
    # Sizes on both sides of each size of zlib's state, and past its window.
    whole = " ".join(texts)
    sizes = [0, 1, 123, 124, 125, 379, 380, 381, 892, 2000, 8000, 20_000, 40_000]
    some = [*texts[:8], texts[0], *(whole[size : 2 * size] for size in sizes)]
    rows = np.arange(len(some))
    expected = [[plain_distance(one, other) for other in some] for one in some]
    assert (
        compsent_ncd.Pool(some, compsent_ncd.prime_gzip).distances(rows, rows).tolist() == expected
    )


def test_any_codec_can_measure(texts):
    compress, rows = create("zstd:level=3").compress, np.arange(6)
    expected = [[plain_distance(one, other, compress) for other in texts[:6]] for one in texts[:6]]
    pool = create("ncd:codec=zstd:level=3").fit(texts[:6], "ab" * 3).known
    assert pool.distances(rows, rows).tolist() == expected


@pytest.mark.parametrize("codec", ["fk", "zstdd", "own.py:Codec", "zlib+zstd"])
def test_only_a_registered_codec_can_be_named(codec):
    with pytest.raises(InputError, match="must be gzip or the name of a codec"):
        create("ncd", codec=codec)


def winner(k, labels, distances):
    estimator = create("ncd", k=k).fit(["text"] * len(labels), labels)
    [scores] = estimator.vote(np.array([distances]))
    return "".join(np.array(estimator.classes)[scores == scores.min()])


@pytest.mark.parametrize(
    ("k", "labels", "distances", "expected"),
    [
        (3, "abb", [0.1, 0.8, 0.9], "b"),  # the majority beats the nearest
        (2, "abb", [0.1, 0.8, 0.9], "a"),  # a tied vote goes to the nearest
        (2, "baa", [0.1, 0.8, 0.9], "b"),
        (1, "abb", [0.5, 0.5, 0.5], "b"),  # all that are as near as the k-th vote
        (1, "ab", [0.5, 0.5], "ab"),  # a true tie stays one
        (9, "aab", [0.9, 0.9, 0.1], "a"),  # more neighbours than documents
    ],
)
def test_the_vote(k, labels, distances, expected):
    assert winner(k, labels, distances) == expected
    assert winner(k, labels[::-1], distances[::-1]) == expected


def test_all_folds_together_measure_each_pair_once(texts, monkeypatch):
    pairs, measure = [], compsent_ncd.Pool.measure

    def counting(pool, firsts, seconds, wanted, joint):
        pairs.extend(frozenset([firsts[i], seconds[j]]) for i, j in np.argwhere(wanted))
        measure(pool, firsts, seconds, wanted, joint)

    monkeypatch.setattr(compsent_ncd.Pool, "measure", counting)
    prepared, rows = create("ncd").prepare(texts[:30]), np.arange(30)
    for fold in range(3):
        prepared.fit(rows[rows % 3 != fold], "ab" * 10)
        prepared.estimate(rows[fold::3])
    assert len(pairs) == len(set(pairs)) == 300


def test_large_inputs_take_another_route_to_the_same_scores(texts, monkeypatch):
    estimator = create("ncd").fit(texts[:20], "ab" * 10)
    expected = estimator.estimate(texts[20:30])
    monkeypatch.setattr(compsent_ncd, "BATCH_PAIRS", 60)
    monkeypatch.setattr(compsent_ncd, "MOST_KEPT", 10)
    assert estimator.estimate(texts[20:30]).tolist() == expected.tolist()
    assert type(estimator.prepare(texts[:20])) is Prepared
