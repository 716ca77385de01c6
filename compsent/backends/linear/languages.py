"""Lemmas: pymorphy3 for Russian, simplemma for other languages."""

import re
from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any

from compsent.backends.linear.tokens import fold
from compsent.errors import InputError
from compsent.options import Option

LONGEST_WORD = 50  # no dictionary has longer ones, and guessing at them is slow


class Language(Option[str]):
    """A language that has a lemmatiser, `none` for words as they stand, or `auto`."""

    @property
    def allowed(self) -> str:
        return "auto, none or a code that simplemma knows, such as en, ru or de"

    def parse(self, text: str) -> str:
        code = text.lower()
        if code not in ("auto", "none", "ru"):
            from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

            if code not in SUPPORTED_LANGUAGES:
                raise ValueError(text)
        return code


def choose_language(asked: str, texts: Sequence[str]) -> str:
    """`asked`, or for `auto` Russian or English if most letters are from its alphabet."""
    if asked != "auto":
        return asked
    sample = fold(" ".join(text[:200] for text in texts[:: max(1, len(texts) // 200)]))
    letters = sum(map(str.isalpha, sample))
    alphabets = {"ru": "[а-яё]", "en": "[a-z]"}
    found = (code for code, one in alphabets.items() if 2 * len(re.findall(one, sample)) > letters)
    return next(found, "none")


@cache
def lemmatiser(language: str) -> Callable[[str], str]:
    """A function from a token to its lemma in lower case, or to "" if the token is no word."""
    lookup = _dictionary(language)

    def lemma(form: str) -> str:
        if not form[0].isalnum():
            return ""
        return lookup(fold(form)) if len(form) <= LONGEST_WORD else fold(form)

    return lemma


def part_of_speech(russian_lemma: str) -> str:
    """The word's likeliest OpenCorpora tag, such as ADJF, or "" if it has none."""
    return (_is_russian(russian_lemma) and _morphology().parse(russian_lemma)[0].tag.POS) or ""


def _dictionary(language: str) -> Callable[[str], str]:
    if language == "none":
        return str
    if language == "ru":
        return partial(_russian, _morphology())
    from simplemma import Lemmatizer

    lemmatise = Lemmatizer(cache_max_size=0).lemmatize

    def lookup(word: str) -> str:
        if language == "en" and (word.endswith("n't") or word == "cannot"):
            return "not"  # simplemma would turn "don't" into "do"
        return lemmatise(word, language).lower()

    return lookup


_is_russian = re.compile("[а-я]+").fullmatch


def _russian(morphology: Any, word: str) -> str:
    word = word.replace("ё", "е").replace("\N{COMBINING ACUTE ACCENT}", "")  # marks the stress
    return morphology.parse(word)[0].normal_form.replace("ё", "е") if _is_russian(word) else word


@cache
def _morphology() -> Any:
    try:
        from pymorphy3 import MorphAnalyzer
    except ImportError:
        raise InputError(
            'Russian lemmas need pymorphy3; run pip install ".[russian]" in a checkout of compsent'
        ) from None
    return MorphAnalyzer()
