"""Users' lists of words: labelled ones to learn from, and ranked lexicons."""

import math
from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass

import numpy as np

from compsent.arrays import Floats
from compsent.backends.words.lemmas import lemma_of
from compsent.backends.words.tokens import fold
from compsent.errors import InputError, suggest
from compsent.options import read_columns

_NEUTRAL = {"neutral", "neut", "neu", "objective", "fact", "no", "false"}
_OPINION = {"positive", "pos", "pstv", "negative", "neg", "ngtv", "positive/negative", "both"}
_OPINION |= {"opinion", "subjective", "yes", "true"}


@dataclass(frozen=True)
class LabelledWords:
    """Whether each lemma is an opinion word."""

    is_opinion: dict[str, bool]
    neutral: list[str]  # the labels that were taken to mean no opinion
    phrases: int  # entries left out because they are not one word

    def among(self, candidates: Iterable[str]) -> dict[str, bool]:
        """The candidates' labels. If the list has only opinion words, the rest count as neutral."""
        if self.neutral:
            return {word: self.is_opinion[word] for word in candidates if word in self.is_opinion}
        return {word: word in self.is_opinion for word in candidates}


def label_words(
    entries: Iterable[tuple[str, str]], language: str, neutral: Collection[str] = ()
) -> LabelledWords:
    """From (word, label) pairs. `neutral` names the labels of words that carry no opinion.

    A lemma with several entries is an opinion word if at least half of them say so.
    """
    entries = list(entries)
    meanings = _meanings({label for _, label in entries}, neutral)
    votes: Counter[str] = Counter()
    lemmas = [lemma_of(word, language) for word, _ in entries]
    for lemma, (_, label) in zip(lemmas, entries, strict=True):
        votes[lemma] += 1 if meanings[label] else -1
    is_opinion = {lemma: vote >= 0 for lemma, vote in votes.items() if lemma}
    neutral = [label for label, opinion in meanings.items() if not opinion]
    return LabelledWords(is_opinion, neutral, lemmas.count(""))


def _meanings(labels: set[str], neutral: Collection[str]) -> dict[str, bool]:
    """Whether each label marks an opinion word."""
    for label in neutral:
        if label not in labels:
            raise InputError(f"no word is labelled {label!r}; {suggest(label, labels)}")
    return {label: label not in neutral if neutral else _guess(label) for label in sorted(labels)}


def _guess(label: str) -> bool:
    if label.lower() in _NEUTRAL | _OPINION:
        return label.lower() in _OPINION
    if not math.isnan(score := _number(label)):
        return score != 0
    raise InputError(
        f"cannot tell whether the label {label!r} marks opinion words; "
        "name each label that does not with --neutral"
    )


def read_lexicon(path: str, language: str, top: int | str) -> dict[str, float]:
    """Opinion weights by lemma, from a file with the columns `word` and `opinion`."""
    entries = read_columns(path, "word", "opinion")
    weights = np.array([_number(weight) for _, weight in entries])
    for (word, written), weight in zip(entries, weights, strict=True):
        if not 0 <= weight <= 1:
            raise InputError(f"{path}: {word!r} has the opinion {written!r}; give one from 0 to 1")
    words = (word.strip() for word, _ in entries)
    ascending = sorted(zip(only_top(weights, top).tolist(), words, strict=True))
    # A lemma's own lemma may be another word, so an entry counts first as it is written.
    by_lemma = {lemma_of(word, language): weight for weight, word in ascending}
    return by_lemma | {fold(word): weight for weight, word in ascending}


def only_top(opinions: Floats, top: int | str) -> Floats:
    """`opinions`, with 0 for all but the highest `top`, which is a number or `all`."""
    if isinstance(top, int):
        opinions = opinions.copy()
        opinions[np.argsort(-opinions, kind="stable")[top:]] = 0
    return opinions


def _number(text: str) -> float:
    try:
        return float(text.replace(",", "."))  # as Russian spreadsheets save it
    except ValueError:
        return math.nan
