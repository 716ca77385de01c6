"""Approximate minimum description length (AMDL): any compressor as a backend."""

import copy
import re
import time
from abc import abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, pairwise
from math import ceil
from typing import ClassVar, Self

import numpy as np

from compsent.arrays import Floats, Rows, lengths_of
from compsent.codec.held_out import SameShards
from compsent.codec.local import Local
from compsent.codec.shards import Shard, ShardLayout, cut, encode, mean_rates, sample
from compsent.estimator import Attribution, CrossEntropyEstimator
from compsent.holding_out import checksums
from compsent.options import OrWord, Size
from compsent.prepared import Prepared

Meter = Callable[[bytes], float]
"""The bits that a document adds to the compressed form of some fixed history."""

Routine = Callable[[bytes], bytes]

UNLIMITED = 2**40
PIECE = 2**14  # a longer document would push a shard out of reach, so it is measured in pieces
MOST_PIECES = 16
_QUICK_STEP = 0.25  # seconds
_WORD = re.compile(r"[^\W\u2e80-\u9fff]{1,24}|\S")  # or a sign, or a CJK character


class Codec(CrossEntropyEstimator):
    """Scores a document by the bits that it adds to a class's compressed training text.

    A subclass writes `compress` or `prime` or both, and may state its `reach`.
    """

    slow_to_estimate = gives_code_lengths = True
    paper_options: ClassVar[Mapping[str, object]] = {"shard": "none"}

    shard = OrWord(
        Size(0, "bytes of training text that are compressed together", low=256, high=2**30),
        "auto",
        "none",
    )
    budget = OrWord(
        Size(0, "most bytes of training text a class, unless shard=none", low=256, high=UNLIMITED),
        "auto",
        "all",
    )

    reach: int = 2**15
    """How many bytes back the compressor can see."""

    auto_shard: int = 2**16
    """The largest shard that `shard=auto` cuts, if it is within reach."""

    auto_least: int = 2**13
    """The smallest that it prefers, for classes with little text."""

    auto_whole: int = 2**15
    """`shard=auto` cuts nothing if no class has more text than this, and it is within reach."""

    auto_budget: int = 2**18
    """What `budget=auto` gives each of up to four classes. Raise it for a fast compressor."""

    auto_count: int = 1
    """A class whose text fills fewer of the smallest shards is shuffled and cut several times."""

    whole_bytes: bool = True
    """Whether its lengths are rounded to bytes."""

    takes_dictionary: ClassVar[bool] = False
    """Whether `routines` can use a dictionary."""

    only_primes: ClassVar[bool] = False
    """Whether it has `prime` and no `compress`, and so gives code lengths but no bytes."""

    sharded: bool = False
    """Whether the last fit cut its text into shards, and so departs from the literal formula."""

    format1_ranks: Callable[[Sequence[str]], Rows] | None = None
    """For a model file of format 1, whose shards were sampled by these and not shuffled."""

    def __init_subclass__(cls, **arguments: object) -> None:
        super().__init_subclass__(**arguments)
        cls.only_primes = cls.prime is not Codec.prime and cls.compress in (
            Codec.compress,
            _no_compress,
        )
        if cls.only_primes:
            cls.compress = _no_compress  # type: ignore[method-assign]

    @abstractmethod
    def compress(self, data: bytes) -> bytes:
        """The compressed form of `data`."""

    def decompress(self, data: bytes) -> bytes:
        """The reverse of `compress`. Only `compsent bench` needs it."""
        raise NotImplementedError(f"{type(self).__name__} must define decompress(data)")

    def routines(self, dictionary: bytes) -> tuple[Routine, Routine]:
        """Optional: `compress` and `decompress` for many calls, which may share a context.

        `dictionary` is empty unless `takes_dictionary`.
        """
        return self.compress, self.decompress

    def prime(self, history: bytes) -> Meter:
        """Optional: a faster way to measure documents than compressing `history` before each."""
        alone = len(self.compress(history))
        return lambda document: 8 * (len(self.compress(history + document)) - alone)

    def learn(self, texts: Sequence[str], targets: Rows) -> None:
        documents: list[dict[int, bytes]] = [{} for _ in self.classes]
        for row, (text, target) in enumerate(zip(texts, targets.tolist(), strict=True)):
            documents[target][row] = encode(text) + b"\n"
        lengths = [sum(map(len, own.values())) for own in documents]
        budget, size = self._budget(), self._shard_size(max(lengths))
        ranks = (self.format1_ranks or checksums)(texts).tolist()
        if max(lengths) > budget:
            documents = [sample(own, budget, ranks) for own in documents]
        self.layout = ShardLayout(documents, budget, size, lower_size=self.shard == "auto")
        if size and self.shard == "auto" and not self.format1_ranks:
            wanted = self._for_each_class(self.auto_count) if size <= self.auto_least else 1
            self.layout = replace(self.layout, ranks=ranks, wanted=wanted)
        self.sharded = size is not None
        self._use(self.layout.shards())
        seen = np.bincount(
            [shard.target for shard in self.shards],
            [min(len(shard.text), self.reach) for shard in self.shards],
        )
        self._share_used = float(np.minimum(seen, lengths).sum() / sum(lengths))

    def _for_each_class(self, amount: int) -> int:
        """More than four classes share what four would get."""
        return amount * 4 // max(4, len(self.classes))

    def _budget(self) -> int:
        if self.shard == "none" or self.budget == "all":
            return UNLIMITED
        return self._for_each_class(self.auto_budget) if self.budget == "auto" else int(self.budget)

    def _shard_size(self, longest: int) -> int | None:
        if self.shard != "auto":
            return None if self.shard == "none" else int(self.shard)
        largest = min(self.auto_shard, self.reach, self._budget())
        if longest <= min(self.auto_whole, largest):
            return None
        # Many small shards beat a few large ones, so less text gets smaller shards, not fewer.
        count = max(1, self._for_each_class(self.auto_budget) // largest)
        return min(largest, max(self.auto_least, ceil(longest / count)))

    def _use(self, shards: list[Shard]) -> None:
        self.shards = shards
        self._meters: Local[list[Meter]] = Local()

    def with_shards(self, shards: list[Shard]) -> Self:
        """A copy that measures against other shards."""
        other = copy.copy(self)
        other._use(shards)
        return other

    def estimate(self, texts: Sequence[str]) -> Floats:
        return mean_rates(self.bits_by_shard(texts), self.shards, texts)

    def bits_by_shard(self, texts: Sequence[str]) -> Floats:
        """Shards x documents: the bits that each document adds to each shard."""
        if not len(texts) or not self.shards:
            return np.empty((len(self.shards), len(texts)))
        documents = [encode(text) for text in texts]
        longest = PIECE if self.sharded and self.shard == "auto" else UNLIMITED
        pieces = [cut(document, longest, MOST_PIECES * longest) for document in documents]
        counts = lengths_of(pieces)
        bits = np.hstack(list(self._measure_in_steps(list(chain(*pieces)))))
        bits = np.add.reduceat(bits, counts.cumsum() - counts, axis=1)
        measured = [max(1, sum(map(len, own))) for own in pieces]
        return np.asarray(bits * np.divide(lengths_of(documents), measured))

    def _measure_in_steps(self, documents: Sequence[bytes]) -> Iterator[Floats]:
        """Steps grow until they take a noticeable time, and each is reported."""
        done, step = 0, 8
        while batch := documents[done : done + step]:
            began, done = time.monotonic(), done + len(batch)
            yield self._measure(batch)
            self.report_progress(done, len(documents))
            if time.monotonic() - began < _QUICK_STEP:
                step *= 8

    def _measure(self, documents: Sequence[bytes]) -> Floats:
        """Shards x documents."""
        with self._meters.hold(lambda: [self.prime(shard.text) for shard in self.shards]) as meters:
            return np.array(self._read(meters, documents), dtype=float)

    def _read(self, meters: list[Meter], documents: Sequence[bytes]) -> list[list[float]]:
        return [list(map(meter, documents)) for meter in meters]

    def attribute(self, text: str) -> Attribution:
        """Each word's part is what it adds to the bits of the text before it.

        That measures the text once a part, so a long text's parts are runs of words.
        """
        most = min(256, 1 + 2**20 // max(1, len(text)))
        ends = [word.end() for word in _WORD.finditer(text, endpos=2**20)]
        step = max(1, ceil(len(ends) / most))
        bounds = [0, *ends[step - 1 : -1 : step], len(text)] if text else [0]
        totals = self.estimate([text[:bound] for bound in bounds]) * np.array(bounds)[:, None]
        spans = np.array(list(pairwise(bounds)), dtype=np.intp).reshape(-1, 2)
        return Attribution(spans, np.diff(totals, axis=0) / max(1, len(text)), totals[0])

    def details(self) -> dict[str, float | str]:
        """Shard is the size in bytes of the pieces that a class's training text was cut into. A
        share under 1 means that the compressor was not given all of that text.
        """
        details: dict[str, float | str] = {}
        if self.sharded:
            details["shard"] = max(len(shard.text) for shard in self.shards)
        if self._share_used < 1:
            details["share_of_training_text_used"] = self._share_used
        return details

    def prepare(self, texts: Sequence[str]) -> Prepared[Self]:
        return SameShards(self, texts)


def _no_compress(self: Codec, data: bytes) -> bytes:
    raise NotImplementedError(f"{type(self).__name__} has prime alone, and cannot compress")
