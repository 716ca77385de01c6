"""Where in a document the evidence lies, and whether repeating a word adds to it.

A review saves its verdict for the end, and an abstract names its subject first. To find out which
kind these are, score each training document by naive Bayes with itself left out, separately for
each of its eighths and for its repeats, and regress the labels on those nine scores.
"""

import numpy as np

from compsent.arrays import Floats, Mask
from compsent.backends.counts.index import Index
from compsent.backends.linear.mix.features import IN_PART, LOG_COUNT, PARTS, Singles

_SMOOTHING = 4  # documents' worth of belief that a word is neutral
_NEIGHBOUR_SPREAD = 0.2  # how far neighbouring eighths are expected to differ
_LEAST = 0.25  # no part of a text is ignored
_REPEATS = 0.3  # naive Bayes undervalues repeats, having counted their kin already
_MOST_COLUMNS = 24  # the largest classes say enough about nine numbers

Emphasis = tuple[Singles, float]
EVEN = np.ones(PARTS, dtype=np.float32), _REPEATS


def learn_emphasis(words: Index, columns: Mask) -> Emphasis:
    """The weight of each eighth, and of repeats. `columns` is documents x classes."""
    largest = np.argsort(-columns.sum(axis=0), kind="stable")[:_MOST_COLUMNS]
    members = np.ascontiguousarray(columns[:, largest], dtype=np.float32)
    evidence = _left_out_evidence(words, members)
    wanted = (members - members.mean(axis=0)).ravel()
    even = np.append(np.ones(PARTS), 0)
    products, agreement = evidence @ evidence.T, evidence @ wanted
    if even @ agreement <= 0:  # words tell nothing about these labels
        return EVEN

    # In units of the best even weighting, and with its errors as the noise.
    unit = (even @ agreement) / (even @ products @ even)
    noise = max(np.mean((wanted - unit * even @ evidence) ** 2), 1e-6)
    steps = np.diff(np.eye(PARTS + 1)[:PARTS], axis=0)
    prior = np.eye(PARTS + 1) + steps.T @ steps / _NEIGHBOUR_SPREAD**2
    fitted = np.linalg.solve(unit**2 * products / noise + prior, unit * agreement / noise + even)
    fitted /= max(fitted[:PARTS].mean(), _LEAST)
    positions = np.maximum(fitted[:PARTS], _LEAST).astype(np.float32)
    return positions, float(np.clip(fitted[PARTS] + _REPEATS, 0, 1))


def _left_out_evidence(words: Index, members: Singles) -> Floats:
    """Nine rows, each of centred scores for every document and class."""
    frequencies = words.document_frequencies().astype(np.float32)[:, None]
    inside = words.presence().T @ members
    share = (inside.sum(axis=0) + 1) / (frequencies.sum() + 2)

    def ratios(inside: Singles) -> Singles:
        outside = np.maximum(frequencies - 1 - inside, 0) / (1 - share)
        return np.asarray(
            np.log((np.maximum(inside, 0) / share + _SMOOTHING) / (outside + _SMOOTHING))
        )

    for_members, for_others = ratios(inside - 1), ratios(inside)
    spread = IN_PART / np.maximum(IN_PART.sum(axis=1, keepdims=True), 1)
    tables = [*np.tile(spread.T, len(LOG_COUNT)), LOG_COUNT.repeat(len(IN_PART))]
    scores = np.array(
        [
            np.where(members, matrix @ for_members, matrix @ for_others)
            for matrix in (words.matrix(table.take(words.counts)) for table in tables)
        ],
        dtype=np.float64,
    )
    scores /= np.sqrt(np.diff(words.offsets) + 2)[:, None]
    scores -= scores.mean(axis=1, keepdims=True)
    return scores.reshape(len(tables), -1)
