"""The corpus analysis of Ziegelmayer and Schrader (2012, section 2.1), and duplicates."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np

from compsent.corpus.cleaning import Cleaning
from compsent.corpus.copies import Copies
from compsent.corpus.documents import Corpus

# From a word up to the next full stop, question mark or exclamation mark, or to the text's end.
_SENTENCE = re.compile(r"\w[^.?!。？！]*")


def analyse(corpus: Corpus) -> dict[str, Any]:
    """Figures of the texts as read, for the whole corpus and for each class."""
    # A document with several labels, or with none, is tallied once, under all that it has.
    labels = [tuple(sorted(own)) if corpus.multi_label else (own,) for own in corpus.labels]
    tallies: defaultdict[tuple[str, ...], _Tally] = defaultdict(_Tally)
    for text, own in zip(corpus.texts, labels or [()] * len(corpus), strict=True):
        tallies[own].add(text)
    repeated = [group for group in corpus.copies() if len(group) > 1]
    conflicts = [
        {
            "rows": [corpus.rows[i] for i in group],
            "labels": [corpus.labels[i] for i in group],
            "text": corpus.texts[group[0]][:60],
        }
        for group in repeated
        if labels and len({labels[i] for i in group}) > 1
    ]
    return {
        "name": corpus.name,
        "classes": corpus.classes,
        **_figures(list(tallies.values())),
        "duplicates": sum(len(group) - 1 for group in repeated),
        **_groups(corpus),
        "conflicting_labels": len(conflicts),
        "conflicts": conflicts,
        "per_class": {
            label: _figures([tally for own, tally in tallies.items() if label in own])
            for label in corpus.classes
        },
        "multi_label": corpus.multi_label,
        "skipped": dict(corpus.skipped),
    }


def _groups(corpus: Corpus) -> dict[str, int]:
    """How many texts are near copies of another, and how many groups stay together in folds."""
    texts, rows = list(map(Cleaning(), corpus.texts)), np.arange(len(corpus))
    grouping = Copies(texts).grouping(rows, corpus.groups)
    return {
        "near_copies": len(set(texts)) - len(np.unique(grouping.alike)),
        "groups": len(np.unique(grouping.together)),
    }


class _Tally:
    def __init__(self) -> None:
        self.lengths: list[int] = []
        self.vocabulary: set[str] = set()
        self.words = self.sentences = 0

    def add(self, text: str) -> None:
        words = text.lower().split()
        self.lengths.append(len(text))
        self.vocabulary.update(words)
        self.words += len(words)
        self.sentences += max(1, len(_SENTENCE.findall(text)))


def _figures(tallies: Sequence[_Tally]) -> dict[str, int | float]:
    lengths = [length for tally in tallies for length in tally.lengths]
    words = sum(tally.words for tally in tallies)
    return {
        "documents": len(lengths),
        "characters": sum(lengths),
        "min_characters": min(lengths),
        "max_characters": max(lengths),
        "characters_per_text": sum(lengths) / len(lengths),
        "words": words,
        "words_per_text": words / len(lengths),
        "words_per_sentence": words / sum(tally.sentences for tally in tallies),
        "distinct_words": len(set().union(*(tally.vocabulary for tally in tallies))),
    }
