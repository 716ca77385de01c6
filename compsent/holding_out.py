"""Choosing the training documents to score with a model that has not seen them.

Whole groups are held out, in equal shares of each class, and every class keeps a document.
"""

import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from math import ceil

import numpy as np

from compsent.arrays import Floats, Rows, take
from compsent.examples import Examples

_SPARE_CHARACTERS = 60_000
_EACH_CLASS, _ALL_CLASSES = 32, 200  # documents that a rule needs, and at most in a small corpus
_FEWEST, _ENOUGH, _MOST = 100, 600, 1000  # documents that are scored by refitting
_LEAST_SHARE, _MOST_SHARE = 0.1, 0.25  # of the examples in one part, unless that passes _MOST
_GENEROUS, _GENEROUS_PARTS = 7000, 5  # documents, and the most parts that they are taken in


@dataclass(frozen=True)
class Part:
    """Examples that are left out together, by their positions."""

    removed: Rows
    scored: Rows  # all of them, unless their groups are very large


@dataclass(frozen=True)
class HoldOut:
    """Which examples to score, and without which others."""

    parts: list[Part]
    alone: Rows = field(default_factory=lambda: np.empty(0, np.intp))  # each left out by itself

    @property
    def positions(self) -> Rows:
        """Every example that is scored: the order of the scores."""
        return np.concatenate([self.alone, *(part.scored for part in self.parts)])


def checksums(texts: Iterable[str]) -> Rows:
    """A number for each text, by which to draw samples that the order of rows cannot sway.

    Hold-outs take the highest, so a sample of the lowest seldom loses a document to one.
    Letter case has no say, so a committee's members hold out the same documents if one keeps it.
    """
    lines = (f"{text.lower()}\n".encode("utf-8", "surrogatepass") for text in texts)
    return np.array([zlib.crc32(line) for line in lines], dtype=np.intp)


def in_parts(examples: Examples, texts: Sequence[str]) -> HoldOut:
    """For a backend that must fit again for each part: one part, or a few of a small corpus.

    More documents make a steadier rule, so it takes more if they are short.
    """
    size = len(examples)
    share = min(max(_LEAST_SHARE, 150 / size), _MOST_SHARE, _MOST / size)
    wanted = max(_FEWEST, min(_ENOUGH, _SPARE_CHARACTERS / _mean_length(examples, texts)))
    wanted = max(wanted, examples.least_held_out)
    return _from_the_queues(examples, texts, share, max(1, round(wanted / (share * size))))


def sparingly(examples: Examples, texts: Sequence[str], finer: int = 1) -> HoldOut:
    """For a backend that is slow to score: no more documents than a decision rule needs.

    That is a few dozen of the rarest class, and more where they add little to a fit on so many.
    `finer` cuts each part into that many, to average out what is peculiar to any one fit.
    """
    size = len(examples)
    rarest = np.unique_counts(examples.targets).counts.min()
    needed = min(_EACH_CLASS * size / rarest, max(_ALL_CLASSES, size / 12))
    spare = np.clip(_SPARE_CHARACTERS / 2 / _mean_length(examples, texts), size / 30, size / 10)
    share = min(max(needed, spare, examples.least_held_out), _ENOUGH, size) / size
    count = finer * ceil(share / _MOST_SHARE)
    return _from_the_queues(examples, texts, share / count, count)


def generously(examples: Examples, texts: Sequence[str]) -> HoldOut:
    """For a backend that is quick to fit again, where rare labels need thousands of documents."""
    share = min(1 / _GENEROUS_PARTS, _GENEROUS / 2 / len(examples))
    count = min(_GENEROUS_PARTS, round(_GENEROUS / (share * len(examples))))
    return _from_the_queues(examples, texts, share, count)


def _mean_length(examples: Examples, texts: Sequence[str]) -> float:
    return (1 + sum(map(len, take(texts, examples.rows)))) / len(examples)


def _from_the_queues(examples: Examples, texts: Sequence[str], share: float, count: int) -> HoldOut:
    """`count` parts, each with this share of every class."""
    numbers = (queue_places(examples, texts) / share).astype(np.intp)
    return HoldOut(_parts(examples, np.where(numbers < count, numbers, -1), 2 * _MOST))


def one_by_one(examples: Examples, texts: Sequence[str], most: int) -> HoldOut:
    """For a backend that can subtract a document: about `most` examples, each left out alone.

    Those that share a group are left out in parts instead.
    """
    places, grouped = queue_places(examples, texts), examples.group_sizes > 1
    chosen = places < most / len(examples)
    has_classmate = examples.class_sizes[examples.targets] > 1
    count = ceil((chosen & grouped).mean() / _LEAST_SHARE)
    numbers = np.full(len(examples), -1)
    in_order = np.lexsort((examples.groups, places))
    in_order = in_order[(chosen & grouped)[in_order]]
    new_group = np.diff(examples.groups[in_order], prepend=-1) != 0
    numbers[in_order] = new_group.cumsum() % max(1, count)
    alone = np.flatnonzero(chosen & ~grouped & has_classmate)
    return HoldOut(_parts(examples, numbers, ceil(most / max(1, count))), alone)


def queue_places(examples: Examples, texts: Sequence[str]) -> Floats:
    """Each example's place in its class's queue for being held out, from 0 to below 1.

    A group stands in one place, in the queue of its member with the highest checksum.
    """
    queue = np.lexsort((examples.targets, -checksums(take(texts, examples.rows))))
    _, firsts, members, sizes = np.unique(
        examples.groups[queue], return_index=True, return_inverse=True, return_counts=True
    )
    classes = examples.targets[queue[firsts]]
    order = np.lexsort((firsts, classes))
    totals = np.bincount(classes, sizes)
    ahead = np.empty(len(sizes))
    ahead[order] = sizes[order].cumsum() - sizes[order]
    ahead -= (totals.cumsum() - totals)[classes]
    places = np.empty(len(examples))
    places[queue] = (ahead / totals[classes])[members]
    return places


def _parts(examples: Examples, numbers: Rows, most_scored: int) -> list[Part]:
    """A part for each of `numbers` but -1, less any group that its class cannot spare."""
    parts = []
    for number in range(numbers.max() + 1):
        removed = numbers == number
        while not (kept := np.bincount(examples.targets, ~removed) > 0).all():
            needed = examples.groups[examples.targets == kept.argmin()][0]
            removed &= examples.groups != needed
        if len(positions := np.flatnonzero(removed)):
            parts.append(Part(positions, positions[:: max(1, len(positions) // most_scored)]))
    return parts
