"""Rated reviews, analysed once for every way of ranking their words."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from compsent.arrays import Floats
from compsent.backends.words.languages import choose_language
from compsent.backends.words.lemmas import Lemmas
from compsent.backends.words.lexicon.ratings import as_numbers, opinions_from_ratings, rating_axes
from compsent.backends.words.tokens import tokenise
from compsent.backends.words.vocabulary import NO_PREFIX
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
        self.terms = Lemmas.with_influencers(self.language).bag_of(self.tokens)

        terms = self.terms.vocabulary
        lettered = np.array([any(map(str.isalpha, word)) for word in terms.words])[terms.heads]
        frequent = self.terms.frequencies() >= least
        self.candidates = terms.select(frequent & lettered & (terms.prefixes == NO_PREFIX))
        if not len(self.candidates):
            raise InputError(
                f"no word occurs {least} times; give more reviews or lower --min-count"
            )
        self.bag = self.terms.within(self.candidates)  # so "not good" does not count for "good"

    def opinions(self) -> Floats:
        """The candidates' opinion weights from the ratings alone."""
        return opinions_from_ratings(self.bag, self.axes)

    def ranked(self, opinions: Floats) -> list[dict[str, Any]]:
        """A row for each candidate, from the highest opinion weight down."""
        holders = self.bag.per_term()
        columns = {"word": self.candidates.words, "opinion": opinions.round(6).tolist()}
        columns["reviews"] = holders.astype(int).tolist()
        if self.ratings is not None:
            totals = self.bag.per_term(self.ratings[self.targets][self.bag.rows])
            columns["mean_rating"] = (totals / holders).round(2).tolist()
        rows = [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
        return sorted(rows, key=lambda row: -row["opinion"])
