import sys

import numpy as np
import pytest

from compsent.backends.linear.mix.words import Words


def cut(text):
    words = Words.of([text])
    return words.spell(np.arange(len(words.keys)))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Don't\tstop, 'ever'!!", "don't stop , ' ever ' ! !"),
        ("It\u2019s 10/10", "it's 10 / 10"),
        ("ОЧЕНЬ хорошо", "очень хорошо"),
        ("房间很好ok。", "房 间 很 好 ok 。"),
        ("बहुत अच्छा", "बहुत अच्छा"),
        ("\ufeffİyi\u00a0❤\ufe0fit\0\ud800", "iyi ❤ it \ud800"),
        (" \n", ""),
    ],
)
def test_cuts(text, expected):
    assert cut(text) == expected.split()


def test_words_stay_within_their_texts_and_have_the_same_key_anywhere():
    words = Words.of(["ab", "", "AB ab'", "c"])
    assert words.offsets.tolist() == [0, 1, 1, 4, 5]
    assert len(set(words.keys[:3].tolist())) == 1
    assert len(set(words.keys.tolist())) == 3


def test_lower_case_keeps_positions_and_a_word_cut_again_is_itself():
    cased = " a".join(c for c in map(chr, range(sys.maxunicode)) if c != c.lower())
    assert len(Words.of([cased]).text) == len(cased) + 1
    assert cut(" ".join(cut(cased))) == cut(cased)
