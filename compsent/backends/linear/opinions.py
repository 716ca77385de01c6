"""Opinion weights of terms: from ratings alone, or from a lexicon."""

import math
import re
from collections.abc import Sequence

import numpy as np

from compsent.arrays import Floats, Rows
from compsent.backends.linear.bags import Bag
from compsent.backends.linear.lemmas import lemma_of
from compsent.backends.linear.tokens import fold
from compsent.errors import InputError
from compsent.options import read_columns

SHRINKAGE = 20  # as if this many more reviews, of average rating, held each word


def as_numbers(classes: Sequence[object]) -> Floats | None:
    """The classes as ratings, or None unless they are all numbers."""
    if all(re.fullmatch(r"[+-]?\d{1,18}(\.\d+)?", str(label)) for label in classes):
        return np.array([float(str(label)) for label in classes])
    return None


def rating_axes(classes: Sequence[object], targets: Rows) -> Floats:
    """Axes x documents, centred, with a total variance of 1.

    Classes that are all numbers lie along one axis. Others have no order, so each gets its own.
    """
    ratings = as_numbers(classes)
    places = np.eye(len(classes)) if ratings is None else ratings[np.newaxis]
    axes = places[:, targets]
    axes -= axes.mean(axis=1, keepdims=True)
    scaled: Floats = axes / (np.sqrt(axes.var(axis=1).sum()) or 1)
    return scaled


def deviations(bag: Bag, axes: Floats) -> Floats:
    """How far the mean rating of each term's documents is from that of all documents."""
    sums = [bag.sum_by_term(axis) for axis in axes]
    shrunk: Floats = np.linalg.norm(sums, axis=0) / (bag.index.document_frequencies() + SHRINKAGE)
    return shrunk


def opinions_from_ratings(bag: Bag, axes: Floats) -> Floats:
    """Each term's opinion weight, from 0 to 1."""
    return np.tanh(2 * deviations(bag, axes))


def read_lexicon(path: str, language: str, top: int | str) -> dict[str, float]:
    """Opinion weights by lemma, from a file with the columns `word` and `opinion`."""
    entries = read_columns(path, "word", "opinion")
    weights = np.array([as_number(weight) for _, weight in entries])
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


def as_number(text: str) -> float:
    """The number that `text` spells, or NaN."""
    try:
        return float(text.replace(",", "."))  # as Russian spreadsheets save it
    except ValueError:
        return math.nan
