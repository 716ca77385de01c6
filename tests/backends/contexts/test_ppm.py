import math
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import compsent
from compsent.arrays import take
from compsent.backends.contexts import class_counts, ppm, trie

ALPHABET = "ab\n\0\ud800好"
text = st.text(ALPHABET, max_size=14)
labelled = st.lists(st.tuples(text, st.sampled_from("xyz")), min_size=2, max_size=10).filter(
    lambda pairs: len({label for _, label in pairs}) > 1
)
specs = st.builds(
    "ppm:order={}:escape={}:blend={}".format,
    st.integers(0, 5),
    st.sampled_from(["auto", 0.01, 3]),
    st.sampled_from([0, 0.8]),
)


def fit(spec, pairs):
    return compsent.create(spec).fit(*zip(*pairs, strict=True))


def naive_bits(estimator, pairs, document):
    """Characters x classes."""
    order, escape, blend = estimator.order, estimator.details()["escape"], estimator.blend

    def events(text):
        padded = "\n" * order + text
        return [
            [(padded[at - length : at], padded[at]) for length in range(order + 1)]
            for at in range(order, len(padded))
        ]

    chances = np.full((len(document), len(estimator.classes)), 1 / 0x110000)
    for column, wanted in zip(chances.T, estimator.classes, strict=True):
        seen = [gram for t, label in pairs if label == wanted for e in events(t) for gram in e]
        grams, contexts = Counter(seen), Counter(context for context, _ in seen)
        for at, event in enumerate(events(document)):
            for gram in event:
                column[at] = (grams[gram] + escape * column[at]) / (contexts[gram[0]] + escape)
    return -np.log2((1 - blend) * chances + blend * chances.mean(axis=1, keepdims=True))


@given(specs, labelled, text)
def test_each_character_costs_what_the_naive_model_says(spec, pairs, document):
    estimator, document = fit(spec, pairs), pairs[0][0] + document
    expected = naive_bits(estimator, pairs, document) / max(1, len(document))
    np.testing.assert_allclose(estimator.attribute(document).parts, expected, atol=1e-12)
    np.testing.assert_allclose(estimator.estimate([document])[0], expected.sum(axis=0), atol=1e-12)


@given(specs, labelled, text)
def test_next_character_probabilities_sum_to_one(spec, pairs, start):
    estimator = fit(spec, pairs)
    scores = estimator.estimate([start, *(start + character for character in ALPHABET + "?")])
    *known, unknown = 2 ** (scores[0] * len(start) - scores[1:] * (len(start) + 1))
    np.testing.assert_allclose(sum(known) + unknown * (0x110000 - len(ALPHABET)), 1)


def test_a_class_without_text_knows_nothing():
    scores = fit("ppm:blend=0", [("", "x"), ("abc", "y")]).estimate(["abc"])
    assert scores[0, 0] == pytest.approx(math.log2(0x110000))


@pytest.mark.parametrize("cramped", [False, True])
def test_shared_folds_equal_separate_fits(cramped, monkeypatch):
    rng = np.random.default_rng(0)
    texts = ["".join(rng.choice(list("abc d"), size)) for size in rng.integers(90, size=40)]
    labels, everything = [number % 5 for number in range(40)], np.arange(40)
    folds = [(everything[8:], everything[:8]), (everything[:30], everything[35:])]
    folds += [(rng.integers(40, size=40), everything)]
    fits = [compsent.create("ppm").fit(take(texts, rows), take(labels, rows)) for rows, _ in folds]
    expected = [f.estimate(take(texts, test)) for f, (_, test) in zip(fits, folds, strict=True)]
    if cramped:  # as large inputs are: texts are cut up, and classes take turns
        monkeypatch.setattr(class_counts, "_TABLE_CELLS", 1)
        monkeypatch.setattr(trie, "_SEARCH", 50)
        monkeypatch.setattr(ppm, "_KEPT", 1)
        monkeypatch.setattr(ppm, "_SLICE", 50)
    prepared = compsent.create("ppm").prepare(texts)
    for (train, test), scores in zip(folds, expected, strict=True):
        prepared.fit(train, take(labels, train))
        np.testing.assert_allclose(prepared.estimate(test), scores)
        np.testing.assert_allclose(prepared.fitted().estimate(take(texts, test)), scores)
    longest = max(texts, key=len)
    parts = prepared.estimator.attribute(longest).parts
    np.testing.assert_allclose(parts, fits[-1].attribute(longest).parts)
