"""Approximate minimum description length: any compressor as a backend."""

from abc import abstractmethod
from collections.abc import Callable, Sequence

import numpy as np

from compsent.arrays import Floats, Rows
from compsent.estimator import CrossEntropyEstimator
from compsent.options import OrWord, Size

Meter = Callable[[bytes], float]
"""The bits that a document adds to the compressed form of some fixed history."""


class Codec(CrossEntropyEstimator):
    """Scores a document by the bits that it adds to a class's compressed training text."""

    slow_to_estimate = True

    shard = OrWord(
        Size(0, "bytes of training text compressed together", low=256, high=2**30),
        "auto",
        "none",
        paper="none",
    )
    budget = OrWord(
        Size(0, "most training text per class, when in shards", low=256, high=2**40), "auto", "all"
    )

    reach: int = 2**15
    """How many bytes back the compressor can see."""

    auto_shard: int = 2**16
    """The size that `shard=auto` prefers, if it is within reach."""

    auto_budget: int = 2**18
    """What `budget=auto` stands for. Raise it for a fast compressor."""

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
        size = min(self.reach, self.auto_shard) if self.shard == "auto" else self.shard
        budget = {"auto": self.auto_budget, "all": 2**40}.get(str(self.budget), self.budget)
        self._shards = []
        for target in range(len(self.classes)):
            text = b"".join(_encode(texts[row] + "\n") for row in np.flatnonzero(targets == target))
            if isinstance(size, str) or len(text) <= size:
                self._shards.append([text])
                continue
            count = max(1, min(-(-len(text) // size), int(budget) // size))
            starts = np.linspace(0, len(text) - size, count).astype(int)
            self._shards.append([text[start : start + size] for start in starts])

    def estimate(self, texts: Sequence[str]) -> Floats:
        documents = [_encode(text) for text in texts]
        bits = [
            np.mean([list(map(self.prime(shard), documents)) for shard in shards], axis=0)
            for shards in self._shards
        ]
        lengths = np.array([max(len(text), 1) for text in texts])
        return np.maximum(np.transpose(bits), 0) / lengths[:, None]


def _encode(text: str) -> bytes:
    return text.encode("utf-8", "surrogatepass")
