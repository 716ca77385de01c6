"""Terms: words, each with or without another before it. Models know them by their keys alone."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from compsent.arrays import Rows
from compsent.backends.counts.indexing import tally
from compsent.backends.counts.keys import KEY_MASK, Keys, Spans, code_points, scramble
from compsent.backends.linear.bags import Bag
from compsent.backends.linear.tokens import Tokens, fold, tokenise

NO_PREFIX = -1


def word_keys(words: Sequence[str]) -> Keys:
    """Each word's key, which is also its key as a term."""
    symbols, offsets = code_points(words)
    return Spans(symbols).keys(offsets[:-1], offsets[1:])


def pair_keys(prefixes: Keys, heads: Keys) -> Keys:
    """The keys of terms of two words, from those of the words."""
    return (scramble(prefixes) + heads) & KEY_MASK


def term_keys(words: Sequence[str], prefixes: Rows, heads: Rows) -> Keys:
    """The keys of terms, from the positions of their words. A prefix may be NO_PREFIX."""
    by_word = word_keys(words)
    keys, paired = by_word[heads], prefixes != NO_PREFIX
    keys[paired] = pair_keys(by_word[prefixes[paired]], keys[paired])
    return keys


@dataclass(frozen=True)
class Terms:
    """Every occurrence of a term in some texts."""

    keys: Keys
    first: Rows  # the token that each occurrence starts at
    last: Rows  # and the one that it ends at

    def bag(self, tokens: Tokens) -> Bag:
        """How often each document holds each term."""
        owners = tokens.owners[self.last]
        lengths = np.bincount(owners, minlength=tokens.documents)
        return Bag(tally(self.keys, owners, tokens.documents), lengths)


class Analyser(ABC):
    """A way of finding terms among tokens. Equal analysers find the same terms."""

    @abstractmethod
    def terms(self, tokens: Tokens) -> Terms:
        """The terms that these tokens make."""

    def bag(self, texts: Sequence[str]) -> Bag:
        """The texts as a bag of terms."""
        return self.bag_of(tokenise(texts))

    def bag_of(self, tokens: Tokens) -> Bag:
        """The tokens as a bag of terms."""
        return self.terms(tokens).bag(tokens)


@dataclass(frozen=True)
class Ngrams(Analyser):
    """Each token in lower case and, with `pairs`, each two that are neighbours."""

    pairs: bool

    def terms(self, tokens: Tokens) -> Terms:
        singles = word_keys(list(map(fold, tokens.forms)))[tokens.ids]
        each = np.arange(len(singles))
        if not self.pairs:
            return Terms(singles, each, each)
        left = np.flatnonzero(tokens.owners[:-1] == tokens.owners[1:])
        keys = np.append(singles, pair_keys(singles[left], singles[left + 1]))
        return Terms(keys, np.append(each, left), np.append(each, left + 1))
