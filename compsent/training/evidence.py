"""How much a text gives a model to go on, whatever its scores."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from compsent.arrays import Floats, Rows, lengths_of
from compsent.estimator import CrossEntropyEstimator

FULLY_KNOWN = 0.8  # of its letters, and a text is trusted in full


@dataclass(frozen=True)
class Evidence:
    """What a model makes of a script that it has never met is noise, however strong it looks."""

    lengths: Rows
    known: Floats  # the share of a text's letters (or, failing letters, signs) seen in training

    @classmethod
    def of(cls, texts: Sequence[str], alphabet: frozenset[str]) -> Self:
        return cls(lengths_of(texts), np.array([_known_share(text, alphabet) for text in texts]))

    @classmethod
    def of_training_texts(cls, lengths: Rows) -> Self:
        """Every letter of these is known."""
        return cls(lengths, np.ones(len(lengths)))

    def for_backend(self, estimator: CrossEntropyEstimator) -> Self:
        """A pretrained backend has met every script: only an empty text tells it nothing."""
        if estimator.stands_alone:
            return replace(self, known=np.ones_like(self.known))
        if estimator.pretrained:
            return replace(self, known=(self.lengths > 0).astype(float))
        return self

    @property
    def trust(self) -> Floats:
        """A column: how far scores count, and not the prior."""
        return np.minimum(self.known / FULLY_KNOWN, 1)[:, None]


def alphabet_of(texts: Sequence[str]) -> frozenset[str]:
    """Every character of these texts."""
    alphabet: set[str] = set()
    for text in texts:
        if not alphabet.issuperset(text):
            alphabet.update(text)
    return frozenset(alphabet)


def _known_share(text: str, alphabet: frozenset[str]) -> float:
    if text and not text.isspace() and alphabet.issuperset(text):
        return 1.0
    characters = list(filter(str.isalpha, text)) or "".join(text.split())
    return sum(map(alphabet.__contains__, characters)) / max(1, len(characters))
