"""The rating classifier of Chetviorkin (ROMIP 2011)."""

from collections.abc import Mapping, Sequence
from typing import ClassVar

import numpy as np

from compsent.arrays import Floats, Rows, State
from compsent.backends.counts.keys import find
from compsent.backends.counts.stored import stored_array
from compsent.backends.linear.bags import Bag
from compsent.backends.linear.languages import Language, choose_language
from compsent.backends.linear.lemmas import Lemmas
from compsent.backends.linear.opinions import (
    only_top,
    opinions_from_ratings,
    rating_axes,
    read_lexicon,
)
from compsent.backends.linear.terms import pair_keys, word_keys
from compsent.backends.linear.word_svm import COST_HELP, LinearWords, Memo
from compsent.options import Choice, File, Flag, Integer, OrWord, Real, read_documents

BETA = 0.4  # the least TFIDF of a term that is present


class Romip(LinearWords):
    """A linear SVM on lemmas, weighted by TFIDF and opinion: the second paper's classifier."""

    paper_options: ClassVar[Mapping[str, object]] = {"normalise": False, "c": 1}

    language = Language("auto", "Whose lemmas to use. auto tells Russian from English.")
    weighting = Choice("both", "What weights a term.", choices=["both", "tfidf", "opinion"])
    top = OrWord(Integer(0, "How many opinion words count.", low=1, high=10**9), "all")
    lexicon = OrWord(File("", "Opinion weights: a file from `compsent lexicon`."), "ratings")
    background = OrWord(File("", "The texts that give document frequencies."), "training")
    influencers = OrWord(File("", "A file with lines such as -not and +very."), "auto", "none")
    normalise = Flag(True, "Scale each document to unit length. The paper does not.")
    c = Real(0.7, COST_HELP, low=1e-6, high=1e4)

    analyser: Lemmas
    idf: Floats
    opinions: Floats
    mean_length: float

    def choose_analyser(self, texts: Sequence[str], once: Memo) -> Lemmas:
        language = choose_language(self.language, texts)
        return once(Lemmas.with_influencers, language, self.influencers)

    def weigh_terms(self, bag: Bag, targets: Rows, once: Memo) -> None:
        self.mean_length = float(bag.lengths.mean())
        self.idf = self._idf(bag, once)
        self.opinions = self._opinions(bag, targets, once)

    def values(self, bag: Bag) -> Floats:
        terms, counts = bag.index.contexts, bag.index.counts
        values = np.ones(len(terms))
        if self.weighting != "opinion":
            tf = counts / (counts + 0.5 + 1.5 * bag.index.spread(bag.lengths) / self.mean_length)
            values = BETA + (1 - BETA) * tf * self.idf[terms]
        if self.weighting != "tfidf":
            values *= np.exp(self.opinions[terms] - 0.5)
        return bag.unit_length(values) if self.normalise else values

    def _idf(self, bag: Bag, once: Memo) -> Floats:
        if self.background != "training":
            bag = once(_read_bag, self.background, self.analyser).within(self.vocabulary)
        return bag.idf()

    def _opinions(self, bag: Bag, targets: Rows, once: Memo) -> Floats:
        if self.lexicon == "ratings":
            opinions = opinions_from_ratings(bag, rating_axes(self.classes, targets))
            return only_top(opinions, self.top)
        weights = once(read_lexicon, self.lexicon, self.analyser.language, self.top)
        opinions, words = np.zeros(len(self.vocabulary)), word_keys(list(weights))
        for keys in (words, *(pair_keys(word_keys([sign]), words) for sign in "-+")):
            terms = find(self.vocabulary, keys)
            opinions[terms[terms >= 0]] = np.array(list(weights.values()))[terms >= 0]
        return opinions

    def details(self) -> dict[str, float | str]:
        """Language is the one whose lemmas and word lists were used."""
        return super().details() | {"language": self.analyser.language}

    def save_state(self) -> State:
        own = {
            "idf": self.idf,
            "opinions": self.opinions,
            "mean_length": np.array(self.mean_length),
        }
        return super().save_state() | self.analyser.state() | own

    def load_state(self, state: State) -> None:
        super().load_state(state)
        self.analyser = Lemmas.from_state(state)
        self.idf = stored_array(state, "idf", self.vocabulary.shape, low=0)
        self.opinions = stored_array(state, "opinions", self.vocabulary.shape, 0, 1)
        self.mean_length = float(stored_array(state, "mean_length", (), low=0))


def _read_bag(path: str, analyser: Lemmas) -> Bag:
    return analyser.bag(read_documents(path))
