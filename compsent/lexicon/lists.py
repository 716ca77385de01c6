"""Users' lists of labelled words, for an extractor to learn from."""

import math
from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Any

from compsent.backends.linear.lemmas import lemma_of
from compsent.backends.linear.opinions import as_number
from compsent.corpus import Corpus, read_corpus
from compsent.errors import InputError, suggest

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


def read_word_list(source: Any, columns: tuple[str, str] | None) -> Corpus:
    """Words with their labels, or with none if all of them are opinion words."""
    if columns:
        return read_corpus(source, text_column=columns[0], label_column=columns[1], labelled=False)
    try:
        return read_corpus(source)
    except InputError:  # the words may all have one label, or none
        corpus = read_corpus(source, labelled=False)
    if not corpus.labels and len(corpus.columns) > 1:
        raise InputError(
            f"{corpus.name} has no evident label column; give --word-columns WORD,LABEL "
            f"(columns: {', '.join(corpus.columns)})"
        )
    return corpus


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
    if not math.isnan(score := as_number(label)):
        return score != 0
    raise InputError(
        f"cannot tell whether the label {label!r} marks opinion words; "
        "name each label that does not with --neutral"
    )
