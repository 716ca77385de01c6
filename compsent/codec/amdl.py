"""Approximate minimum description length (AMDL): any compressor as a backend."""

import copy
import re
from abc import abstractmethod
from collections.abc import Callable, Collection, Mapping, Sequence
from itertools import chain, pairwise
from math import ceil
from typing import Any, ClassVar, Self

import numpy as np

from compsent.arrays import Floats, Rows, take
from compsent.codec.local import Local
from compsent.codec.shards import ShardLayout, cut, encode, sample
from compsent.estimator import Attribution, CrossEntropyEstimator
from compsent.examples import Examples
from compsent.holding_out import SPARE_CHARACTERS, HoldOut, checksums, in_parts
from compsent.options import OrWord, Size
from compsent.prepared import Prepared

Meter = Callable[[bytes], float]
"""The bits that a document adds to the compressed form of some fixed history."""

UNLIMITED = 2**40
PIECE = 2**14  # a longer document would push a shard out of reach, so it is measured in pieces
MOST_PIECES = 16
_CHEAP_TO_PRIME = 2**20  # characters
_WORD = re.compile(r"[^\W\u2e80-\u9fff]{1,24}|\S")  # or a sign, or a CJK character


class Codec(CrossEntropyEstimator):
    """Scores a document by the bits that it adds to a class's compressed training text.

    A subclass writes `compress`, and may state its `reach` and write `prime`.
    """

    slow_to_estimate = True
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

    spare_characters: int = SPARE_CHARACTERS
    """How much held-out text it can score, beyond what a decision rule must have."""

    whole_bytes: bool = True
    """Whether its lengths are rounded to bytes."""

    sharded: bool = False
    """Whether the last fit cut its text into shards, and so departs from the literal formula."""

    sampling_ranks: Callable[[Sequence[str]], Rows] | None = None
    """Over budget, the texts of the lowest ranks are used. By default those are checksums."""

    @abstractmethod
    def compress(self, data: bytes) -> bytes:
        """The compressed form of `data`."""

    def decompress(self, data: bytes) -> bytes:
        """The reverse of `compress`. Only `compsent bench` needs it."""
        raise NotImplementedError(f"{type(self).__name__} must define decompress(data)")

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
        if max(lengths) > budget:
            ranks = (self.sampling_ranks or checksums)(texts).tolist()
            documents = [sample(own, budget, ranks) for own in documents]
        self.sharded = size is not None
        self._use(ShardLayout(documents, budget, size, lower_size=self.shard == "auto"))
        seen = [sum(min(len(shard), self.reach) for shard in own) for own in self._by_class]
        self._share_used = sum(map(min, seen, lengths)) / sum(lengths)

    @property
    def _auto_budget(self) -> int:
        return self.auto_budget * 4 // max(4, len(self.classes))

    def _budget(self) -> int:
        if self.shard == "none" or self.budget == "all":
            return UNLIMITED
        return self._auto_budget if self.budget == "auto" else int(self.budget)

    def _shard_size(self, longest: int) -> int | None:
        if self.shard != "auto":
            return None if self.shard == "none" else int(self.shard)
        largest = min(self.auto_shard, self.reach, self._budget())
        if longest <= min(self.auto_whole, largest):
            return None
        # Many small shards beat a few large ones, so less text gets smaller shards, not fewer.
        count = max(1, self._auto_budget // largest)
        return min(largest, max(self.auto_least, ceil(longest / count)))

    def _use(self, layout: ShardLayout) -> None:
        self._layout, self._by_class = layout, layout.shards()
        self._shards = list(chain(*self._by_class))
        self._meters: Local[list[Meter]] = Local()

    def _without(self, positions: Collection[int]) -> Self:
        """This codec as if those training documents had been missing from its shards."""
        layout = self._layout.without(positions)
        if layout == self._layout:
            return self  # the budget had left them out anyway
        reduced = copy.copy(self)
        reduced._use(layout)
        return reduced

    def estimate(self, texts: Sequence[str]) -> Floats:
        if not len(texts):
            return np.empty((0, len(self.classes)))
        return np.asarray(self._bits(texts) / [[max(1, len(text))] for text in texts])

    def _bits(self, texts: Sequence[str]) -> Floats:
        """Documents x classes: the mean over each class's shards."""
        documents = [encode(text) for text in texts]
        longest = PIECE if self.sharded and self.shard == "auto" else UNLIMITED
        pieces = [cut(document, longest, MOST_PIECES * longest) for document in documents]
        bits = _means(_means(self._measure(list(chain(*pieces))), self._by_class).T, pieces)
        scale = [len(d) / len(own[0]) if d else 0 for d, own in zip(documents, pieces, strict=True)]
        return np.asarray((bits.T * scale).T.clip(min=0))  # more input can shorten the output

    def _measure(self, documents: Sequence[bytes]) -> Floats:
        """Shards x documents."""
        with self._meters.hold(lambda: list(map(self.prime, self._shards))) as meters:
            return np.array([list(map(meter, documents)) for meter in meters], dtype=float)

    def attribute(self, text: str) -> Attribution:
        """Each word's part is what it adds to the bits of the text before it.

        That measures the text once a part, so a long text's parts are runs of words.
        """
        most = min(256, 1 + 2**20 // max(1, len(text)))
        ends = [word.end() for word in _WORD.finditer(text, endpos=2**20)]
        step = max(1, ceil(len(ends) / most))
        bounds = [0, *ends[step - 1 : -1 : step], len(text)] if text else [0]
        totals = self._bits([text[:bound] for bound in bounds])
        spans = np.array(list(pairwise(bounds)), dtype=np.intp).reshape(-1, 2)
        return Attribution(spans, np.diff(totals, axis=0) / max(1, len(text)), totals[0])

    def details(self) -> dict[str, float | str]:
        details: dict[str, float | str] = {}
        if self.sharded:
            details["shard"] = max(map(len, self._shards))
        if self._share_used < 1:
            details["share_of_training_text_used"] = self._share_used
        return details

    def prepare(self, texts: Sequence[str]) -> Prepared[Self]:
        return _SameShards(self, texts)


class _SameShards(Prepared[Any]):
    """Holds documents out of the very shards that the test documents meet.

    A separate fit could sample and cut differently, and teach the decision rule a wrong offset.
    """

    def plan_hold_out(self, examples: Examples) -> HoldOut:
        codec, size = self.estimator, sum(map(len, take(self.texts, examples.rows)))
        # Where a shard's last byte happens to end shifts all its scores, so try several cuts.
        finer = min(6, 1 + _CHEAP_TO_PRIME // (size + 1)) if codec.whole_bytes else 1
        return in_parts(examples, self.texts, codec.spare_characters, finer)

    def fit_holding_out(self, examples: Examples, plan: HoldOut) -> Floats:
        self.fit_examples(examples)
        scores = [np.empty((0, len(examples.classes)))]
        for part in plan.parts:
            reduced = self.estimator._without(set(part.removed.tolist()))
            scores.append(reduced.estimate(take(self.texts, examples.rows[part.scored])))
        return np.concatenate(scores)


def _means(rows: Floats, groups: Sequence[Sequence[bytes]]) -> Floats:
    """The mean of each run of rows that is as long as its group."""
    sizes = np.array([len(group) for group in groups])
    return np.asarray(np.add.reduceat(rows, np.cumsum(sizes) - sizes) / sizes[:, None])
