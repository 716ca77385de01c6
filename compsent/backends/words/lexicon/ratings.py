"""Opinion weights from ratings alone."""

import re
from collections.abc import Sequence

import numpy as np

from compsent.arrays import Floats, Rows
from compsent.backends.words.bags import Bag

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
    sums = [bag.per_term(axis[bag.rows]) for axis in axes]
    shrunk: Floats = np.linalg.norm(sums, axis=0) / (bag.per_term() + SHRINKAGE)
    return shrunk


def opinions_from_ratings(bag: Bag, axes: Floats) -> Floats:
    """Each term's opinion weight, from 0 to 1."""
    return np.tanh(2 * deviations(bag, axes))
