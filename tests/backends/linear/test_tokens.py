import pytest
from hypothesis import given
from hypothesis import strategies as st

from compsent.backends.linear.tokens import fold, token_spans, tokenise


def words(text):
    tokens = tokenise([text])
    return [tokens.forms[number] for number in tokens.ids]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Don't _stop_, 'ok'?", ["Don't", "_", "stop", "_", ",", "'", "ok", "'", "?"]),
        ("房间ok很好。", ["房", "间", "ok", "很", "好", "。"]),
        ("अच्छी फ़िल्म", ["अच्छी", "फ़िल्म"]),
        ("cafe\u0301 5", ["cafe\u0301", "5"]),
        ("❤\ufe0flove \ud83d", ["❤", "\ufe0f", "love", "\ud83d"]),
        (" \n", []),
    ],
)
def test_tokens(text, expected):
    assert words(text) == expected


@given(st.text())
def test_spans_are_the_tokens(text):
    assert [text[start:end] for start, end in token_spans(text)] == words(text)


def test_spellings_fold_together():
    assert fold("CAFE\u0301") == fold("café")
    assert fold("ＤＯＮ’Ｔ") == "don't"
