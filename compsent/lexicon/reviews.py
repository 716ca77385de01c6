"""Rated reviews, analysed once for every way of ranking their words."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from compsent.arrays import Floats
from compsent.backends.linear.languages import choose_language
from compsent.backends.linear.lemmas import Lemmas
from compsent.backends.linear.opinions import as_numbers, opinions_from_ratings, rating_axes
from compsent.backends.linear.terms import word_keys
from compsent.backends.linear.tokens import tokenise
from compsent.errors import InputError


class Reviews:
    """Texts with their ratings or other labels. Capitals are evidence, so keep the texts' case.

    The candidates for the lexicon are the lemmas that `romip` would keep, less the numbers.
    """

    def __init__(
        self, texts: Sequence[str], ratings: Sequence[Any], language: str = "auto", least: int = 4
    ) -> None:
        classes, self.targets = np.unique(ratings, return_inverse=True)
        if len(classes) < 2:
            raise InputError("the reviews all have one rating; give reviews of at least two")
        self.axes = rating_axes(classes.tolist(), self.targets)
        self.ratings = as_numbers(classes.tolist())
        self.language = choose_language(language, texts)
        self.tokens = tokenise(texts)
        self.analyser = Lemmas.with_influencers(self.language)
        self.terms = self.analyser.bag_of(self.tokens)

        lemmas = set(self.analyser.lemmas(self.tokens.forms))
        lettered = [lemma for lemma in lemmas if any(map(str.isalpha, lemma))]
        spelling = dict(zip(word_keys(lettered).tolist(), lettered, strict=True))
        frequent = self.terms.index.keys[self.terms.index.frequencies() >= least].tolist()
        self.words = [spelling[key] for key in frequent if key in spelling]
        self.candidates = word_keys(self.words)
        if not self.words:
            raise InputError(
                f"no word occurs {least} times; give more reviews or lower --min-count"
            )
        self.bag = self.terms.within(self.candidates)  # so "not good" does not count for "good"

    def opinions(self) -> Floats:
        """The candidates' opinion weights from the ratings alone."""
        return opinions_from_ratings(self.bag, self.axes)

    def ranked(self, opinions: Floats) -> list[dict[str, Any]]:
        """A row for each candidate, from the highest opinion weight down."""
        frequencies = self.bag.index.document_frequencies()
        columns = {"word": self.words, "opinion": opinions.round(6).tolist()}
        columns["reviews"] = frequencies.astype(int).tolist()
        if self.ratings is not None:
            totals = self.bag.sum_by_term(self.ratings[self.targets])
            columns["mean_rating"] = (totals / frequencies).round(2).tolist()
        rows = [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
        return sorted(rows, key=lambda row: (-row["opinion"], row["word"]))
