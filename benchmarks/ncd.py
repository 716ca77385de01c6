"""The ncd plugin against npc-gzip (`pip install npc-gzip`), on the ten folds of twitter."""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Self

import numpy as np

from benchmarks import harness, peers
from benchmarks.harness import Target


class NpcGzip:
    """The package of Jiang et al. (2023), with their two neighbours."""

    def fit(self, texts: list[str], labels: list[str]) -> Self:
        from npc_gzip.compressors.gzip_compressor import GZipCompressor
        from npc_gzip.knn_classifier import KnnClassifier

        self.classes, numbers = np.unique(labels, return_inverse=True)  # it takes only numbers
        self.model = KnnClassifier(GZipCompressor(), texts, numbers.tolist())
        return self

    def predict(self, texts: list[str]) -> Any:
        return self.classes[self.model.predict(texts, top_k=2)[1]]


def run_peer() -> None:
    """The peer's process: its figures on the file that the command line names."""
    peers.PEERS["npc-gzip"] = NpcGzip
    print(json.dumps(peers.evaluate("npc-gzip", sys.argv[1])))


def targets(corpora: Path) -> Iterator[Target]:
    data = corpora / "twitter.jsonl.gz"
    ours = harness.compare(data, "ncd", "--jobs", 1, repeats=3)
    code = "from benchmarks.ncd import run_peer; run_peer()"
    peer = harness.run(sys.executable, "-c", code, data, repeats=3)
    yield Target("ncd on twitter", ours.cpu, "npc-gzip", peer.cpu, limit=1 / 2)
    [result] = ours.json["results"]
    errors = [100 * (1 - found["accuracy"]) for found in (result, peer.json)]
    yield Target("ncd's errors on twitter", errors[0], "npc-gzip", errors[1], limit=1.05, unit="%")


if __name__ == "__main__":
    harness.main(targets)
