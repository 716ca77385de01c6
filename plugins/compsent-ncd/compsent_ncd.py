"""Normalised compression distance with nearest neighbours (Jiang et al. 2023), for compsent."""

import re
import zlib
from collections.abc import Callable, Sequence
from functools import partial
from typing import Self

import numpy as np

from compsent import Codec, CrossEntropyEstimator, InputError, Prepared, create, hookimpl
from compsent.arrays import Floats, Rows
from compsent.options import Integer, Option, OrWord

GZIP_FRAME = 18  # the bytes of gzip's header and trailer, which the paper's sizes include
MOST_KEPT = 8000  # texts whose distances are kept between folds, in at most 512 MB
BATCH_PAIRS = 2**20  # distances held at once while scoring

Primer = Callable[[bytes], Callable[[bytes], int]]
"""Given a head, it gives the compressed size of that head and any tail."""


class CodecName(Option[str]):
    """A registered codec. A bare name, so that a model file can name nothing else."""

    allowed = "the name of a codec in `compsent backends`"

    def parse(self, text: str) -> str:
        if not re.fullmatch(r"[\w-]+", text) or not isinstance(create(text), Codec):
            raise ValueError(text)
        return text.lower()


class NcdEstimator(CrossEntropyEstimator):
    """A vote of the training documents that are nearest by normalised compression distance."""

    slow_to_estimate = True

    k = Integer(2, "neighbours that vote", low=1, high=10_000)
    codec = OrWord(CodecName("", "the compressor that measures"), "gzip")
    level = OrWord(Integer(0, "the codec's level", low=-100, high=100), "default")

    def primer(self) -> Primer:
        """How sizes are measured. Raises InputError for a level that the codec lacks."""
        options = {} if self.level == "default" else {"level": self.level}
        if self.codec != "gzip":
            return partial(prime_codec, create(self.codec, **options))
        if options.get("level", 9) not in range(1, 10):
            raise InputError(f"gzip's level must be from 1 to 9, not {self.level}")
        return partial(prime_gzip, **options)

    def learn(self, texts: Sequence[str], targets: Rows) -> None:
        self.known, self.targets = Pool(texts, self.primer()), targets

    def estimate(self, texts: Sequence[str]) -> Floats:
        scores = np.empty((len(texts), len(self.classes)))
        known = np.arange(len(self.targets))
        step = max(1, BATCH_PAIRS // len(known))
        for start in range(0, len(texts), step):
            pool = Pool(texts[start : start + step], self.known.prime, after=self.known)
            unseen = np.arange(len(known), len(pool.documents))
            scores[start : start + step] = self.vote(pool.distances(unseen, known))
        return scores

    def vote(self, distances: Floats) -> Floats:
        """Each class's share of the votes against it, from distances to the training texts.

        All that are as near as the k-th neighbour vote, and a tied vote goes to the class with
        the nearest document. So neither a true label nor the order of rows ever settles a tie.
        """
        last = min(self.k, distances.shape[1]) - 1
        voters = distances <= np.partition(distances, last, axis=1)[:, [last]]
        scores = np.empty((len(distances), len(self.classes)))
        for target in range(len(self.classes)):
            own = self.targets == target
            nearest = distances[:, own].min(axis=1).clip(0)
            scores[:, target] = voters[:, ~own].sum(axis=1) + nearest / (1 + nearest)
        return scores / voters.sum(axis=1, keepdims=True)

    def prepare(self, texts: Sequence[str]) -> Prepared[Self]:
        return KeptDistances(self, texts) if len(texts) <= MOST_KEPT else Prepared(self, texts)


class KeptDistances(Prepared):
    """Distances need no labels and are symmetric, so all folds together measure a pair once."""

    def __init__(self, estimator: NcdEstimator, texts: Sequence[str]) -> None:
        super().__init__(estimator, texts)
        self.pool = Pool(texts, estimator.primer())
        self.kept = np.full((len(texts), len(texts)), np.nan)

    def fit(self, rows: Rows, labels: Sequence[object]) -> None:
        self.known, self.labels = rows, labels
        self.estimator.targets = self.estimator.number_classes(labels)

    def fitted(self) -> NcdEstimator:
        super().fit(self.known, self.labels)
        return self.estimator

    def estimate(self, rows: Rows) -> Floats:
        block = np.ix_(rows, self.known)
        distances = self.pool.distances(rows, self.known, self.kept[block])
        self.kept[block] = self.kept.T[block] = distances
        return self.estimator.vote(distances)


class Pool:
    """Texts, and the distance between any two: (C(xy) - min(C(x), C(y))) / max(C(x), C(y)).

    x is the longer text. That makes the distance symmetric, and leaves the least to compress
    once zlib's state after x is at hand.
    """

    def __init__(self, texts: Sequence[str], prime: Primer, after: Self | None = None) -> None:
        self.prime = prime
        added = [text.encode(errors="surrogatepass") for text in texts]
        sizes = [prime(document)(b"") for document in added]
        self.documents: list[bytes] = after.documents + added if after else added
        self.sizes: Rows = np.concatenate([after.sizes, sizes]) if after else np.array(sizes)
        keys = [(len(document), document) for document in self.documents]
        self.ranks = np.argsort(sorted(range(len(keys)), key=keys.__getitem__))

    def distances(self, rows: Rows, columns: Rows, found: Floats | None = None) -> Floats:
        """The distances, rows x columns. Those that `found` has, as not NaN, are not measured."""
        if found is None:
            found = np.full((len(rows), len(columns)), np.nan)
        joint = np.zeros(found.shape)
        missing = np.isnan(found)
        row_first = self.ranks[rows, None] >= self.ranks[columns]
        self.measure(rows, columns, missing & row_first, joint)
        self.measure(columns, rows, (missing & ~row_first).T, joint.T)
        x, y = self.sizes[rows, None], self.sizes[columns]
        return np.where(missing, (joint - np.minimum(x, y)) / np.maximum(x, y), found)

    def measure(self, firsts: Rows, seconds: Rows, wanted: np.ndarray, joint: Floats) -> None:
        """Fill in C(xy) for the wanted pairs of x among `firsts` and y among `seconds`."""
        sizes: list[int] = []
        for line in np.flatnonzero(wanted.any(axis=1)).tolist():
            size_with = self.prime(self.documents[firsts[line]] + b" ")
            sizes += [size_with(self.documents[row]) for row in seconds[wanted[line]].tolist()]
        joint[wanted] = sizes


def prime_codec(codec: Codec, head: bytes) -> Callable[[bytes], int]:
    """The size of `head` and a tail, compressed together."""
    return lambda tail: len(codec.compress(head + tail))


def prime_gzip(head: bytes, level: int = 9) -> Callable[[bytes], int]:
    """The gzip size of `head` and a tail no longer than it, compressing `head` only once."""
    # zlib's state is copied for each tail, so it is made no larger than the pair needs.
    # zlib keeps 262 bytes of its window free.
    window = min(15, (2 * len(head) + 262).bit_length())
    state = zlib.compressobj(level, zlib.DEFLATED, -window, min(8, window - 6))
    written = GZIP_FRAME + len(state.compress(head))

    def size_with(tail: bytes) -> int:
        copy = state.copy()
        return written + len(copy.compress(tail)) + len(copy.flush())

    return size_with


@hookimpl
def compsent_backends() -> dict[str, type[CrossEntropyEstimator]]:
    return {"ncd": NcdEstimator}
