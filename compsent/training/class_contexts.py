"""What a model has learnt: the words and phrases of a corpus that speak most for each class."""

import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import regex

from compsent.arrays import Floats
from compsent.errors import InputError
from compsent.training.classifier import Classifier

# In scripts without spaces, a character stands for a word.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}"
_WORD = regex.compile(rf"(?V1)[\w--[{_UNSPACED}]]+(?:['’]\w+)?|[^\s]\p{{M}}*")
_LONGEST_TEXT = 20_000
_MOST_CHARACTERS, _MOST_FOR_A_CODEC = 2_000_000, 50_000
_MOST_CELLS = 100_000_000  # characters x classes, which bounds the memory


@dataclass(frozen=True)
class ClassContexts:
    """`classes` has, for each label, its contexts with their `documents` and `strength`."""

    classes: dict[Any, list[dict[str, Any]]]
    documents: int  # that were read: a seeded sample, of a large corpus

    @classmethod
    def of(cls, classifier: Classifier, texts: Sequence[str], top: int) -> Self:
        """A context's strength is its total lead over the root of its number of documents.

        The total alone would put common words first, and the mean would put flukes first.
        """
        totals: dict[str, Floats] = {}
        documents: Counter[str] = Counter()
        sample = _sample(classifier, texts)
        for text in sample:
            if (found := leads_by_context(classifier, text)) is None:
                raise InputError("this backend cannot attribute scores to parts of a text; try mix")
            documents.update({context for context, _ in found})
            for context, leads in found:
                totals[context] = totals.get(context, 0) + leads
        contexts = [context for context in totals if documents[context] > 1] or list(totals)
        labels = classifier.estimator.classes
        strengths = np.reshape(
            [totals[c] / documents[c] ** 0.5 for c in contexts], (-1, len(labels))
        )

        def strongest(column: Floats) -> list[dict[str, Any]]:
            best = [
                (contexts[n], float(column[n])) for n in np.argsort(-column, kind="stable")[:top]
            ]
            return [
                {"context": c, "documents": documents[c], "strength": s} for c, s in best if s > 0
            ]

        return cls(dict(zip(labels, map(strongest, strengths.T), strict=True)), len(sample))


def _sample(classifier: Classifier, texts: Sequence[str]) -> list[str]:
    estimator = classifier.estimator
    budget = _MOST_FOR_A_CODEC if estimator.slow_to_estimate else _MOST_CHARACTERS
    budget = min(budget, _MOST_CELLS // len(estimator.classes))
    shuffled = [text[:_LONGEST_TEXT] for text in random.Random(0).sample(texts, len(texts))]
    return shuffled[: np.cumsum(list(map(len, shuffled))).searchsorted(budget) + 1]


def leads_by_context(classifier: Classifier, text: str) -> list[tuple[str, Floats]] | None:
    """Each part, widened to the words that it touches, and how far it sets each class ahead."""
    estimator, text = classifier.estimator, classifier.method.cleaning(text[:_LONGEST_TEXT])
    if (attribution := estimator.attribute(text)) is None:
        return None
    leads = attribution.parts * (1 if estimator.higher_is_better else -1)
    if not classifier.method.multi_label:  # or else each label has a margin of its own
        leads = leads - leads.mean(axis=1, keepdims=True)
    starts, ends = np.reshape([word.span() for word in _WORD.finditer(text)], (-1, 2)).T
    firsts = ends.searchsorted(attribution.spans[:, 0], side="right")
    lasts = starts.searchsorted(attribution.spans[:, 1]) - 1
    return [
        (" ".join(text[starts[first] : ends[last]].split()), lead)
        for first, last, lead in zip(firsts.tolist(), lasts.tolist(), leads, strict=True)
        if first <= last  # or else it is all white space
    ]
