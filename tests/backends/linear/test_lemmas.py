import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

import compsent
from compsent.backends.linear import languages
from compsent.backends.linear.lemmas import Lemmas
from compsent.backends.linear.terms import pair_keys, word_keys
from compsent.backends.linear.tokens import tokenise
from compsent.errors import InputError


def terms(language, *texts, source="auto"):
    analyser, tokens = Lemmas.with_influencers(language, source), tokenise(texts)
    lemmas = analyser.lemmas(tokens.forms)
    spelling = dict(zip(word_keys(lemmas), lemmas, strict=True))
    for sign in "+-":
        keys = pair_keys(word_keys([sign]), word_keys(lemmas))
        spelling |= {key: sign + lemma for key, lemma in zip(keys, lemmas, strict=True)}
    return " ".join(spelling[key] for key in analyser.terms(tokens).keys)


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("ru", "НЕ ХОРОШИЙ", "-хороший"),
        ("ru", "Самая красивая, настолько красивые", "+красивый +красивый"),
        ("ru", "нет сюжета", "-сюжет"),
        ("ru", "полная скука, очень скучно, сильно устал", "+скука +скучно +устать"),
        ("ru", "такие люди просто молчат абсолютно всегда", "+человек +молчать +всегда"),
        ("ru", "не очень хорошие актёры", "-хороший актер"),
        ("ru", "Нет, фи\u0301льмы не очень", "нет фильм -очень"),
        ("en", "I didn’t like the very long movies", "i -like the +long movie"),
        ("en", "never not funny", "+funny"),
        ("en", "№ five", "five"),
        ("fr", "Chevaux", "cheval"),
        ("none", "not movies", "not movies"),
    ],
)
def test_terms(language, text, expected):
    assert terms(language, text) == expected


def test_an_influencer_stays_in_its_document():
    assert terms("en", "it is not", "good") == "it be not good"


@given(st.lists(st.sampled_from(["not", "very", "good", ","]), max_size=12))
def test_influencers_against_a_plain_loop(tokens):
    expected, run = [], []
    for token, following in zip(tokens, [*tokens[1:], ","], strict=False):
        if token in ("not", "very") and following != ",":
            run.append(token)
        elif token != ",":
            expected.append(("+-"[run.count("not") % 2] if run else "") + token)
            run = []
    assert terms("en", " ".join(tokens)) == " ".join(expected)


def test_influencers_off_or_from_a_file(tmp_path):
    assert terms("en", "not good", source="none") == "not good"
    path = tmp_path / "influencers.txt"
    path.write_text("-lacking\n\n+ Mega\n")
    assert terms("en", "lacks wit, mega fun, not", source=str(path)) == "-wit +fun not"
    path.write_text("-lacking\nmega\n")
    with pytest.raises(InputError, match="'mega' is not an influencer"):
        terms("en", "", source=str(path))


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("Мой iPhone сломался", "ru"),
        ("A fine Ёлка film", "en"),
        ("很好 ok 房间", "none"),
        ("", "none"),
    ],
)
def test_the_language_follows_the_alphabet(text, code):
    assert languages.choose_language("auto", [text]) == code
    assert languages.choose_language("de", [text]) == "de"


def test_an_unknown_language_is_refused():
    with pytest.raises(InputError, match="such as en, ru or de"):
        compsent.create("romip:language=klingon")


def test_only_russian_needs_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "pymorphy3", None)
    languages.lemmatiser.cache_clear()
    languages._morphology.cache_clear()
    compsent.create("romip").fit(["good film", "bad film, да"], [1, 2]).estimate(["плохо"])
    with pytest.raises(InputError, match=r'pip install "\.\[russian\]"'):
        compsent.create("romip").fit(["хорошо", "плохо"], [1, 2])
