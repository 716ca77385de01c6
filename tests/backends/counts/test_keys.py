import numpy as np
import pytest

from compsent.backends.counts.keys import BASE, BATCH, Spans, code_points, contexts_of


def slow_key(text):
    total = 0
    for position, character in enumerate(text):
        mixed = (ord(character) + 0x9E3779B97F4A7C15) % 2**64
        mixed = (mixed ^ mixed >> 30) * 0xBF58476D1CE4E5B9 % 2**64
        mixed = (mixed ^ mixed >> 27) * 0x94D049BB133111EB % 2**64
        total += (mixed ^ mixed >> 31) * BASE**position
    return total % 2**64 >> 16 << 16


def all_contexts(texts, order):
    return [
        pair
        for keys, owners in contexts_of(texts, order)
        for pair in zip(keys.tolist(), owners.tolist(), strict=True)
    ]


def test_keys_keep_the_values_that_model_files_hold():
    assert all_contexts(["\0"], 1) == [(0xE220A8397B1D0000, 0)]
    assert all_contexts(["not 好"], 5) == [(0x30293BFE44A00000, 0)]


@pytest.mark.parametrize("order", [1, 2, 3, 7, 40])
def test_contexts_are_the_substrings_of_each_text(order):
    texts = ["", "a", "\0\0\0a\0", "\ud83d\ude00 \U0001f600\ud83d", "\ude00плохо\n" * 7, "", "ab"]
    assert all_contexts(texts, order) == [
        (slow_key(text[start : start + order]), owner)
        for owner, text in enumerate(texts)
        for start in range(len(text) - order + 1)
    ]


def test_cutting_a_long_text_loses_and_repeats_nothing():
    text = np.random.default_rng(0).bytes(4 * BATCH + 3).decode("latin-1")
    whole = Spans(code_points([text])[0]).sliding(5).tolist()
    assert all_contexts(["abc", text], 5) == [(key, 1) for key in whole]


def test_a_span_has_the_same_key_wherever_it_stands():
    spans = Spans(code_points(["so so good"])[0])
    keys = spans.keys(np.array([0, 3, 6, 10]), np.array([2, 5, 10, 10]))
    assert keys.tolist() == [slow_key(word) for word in ["so", "so", "good", ""]]
