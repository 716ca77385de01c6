"""`lm` as a coder of tweets, and beside a plain forward pass.

Usage: python -m benchmarks.language_model FILE. It prints its figures as JSON.
"""

import json
import sys
import time
from collections.abc import Sequence
from typing import Any

import numpy as np

import compsent
from compsent.runtime import Runtime


def bits_per_character(backend: Any, texts: Sequence[str], labels: Sequence[str]) -> float:
    """Of the texts under their own classes."""
    scores = backend.estimate(texts)[
        np.arange(len(texts)), list(map(backend.classes.index, labels))
    ]
    return float(np.average(scores, weights=list(map(len, texts))))


def measure(path: str) -> dict[str, float]:
    """Train on nine of the file's folds, and code the tenth."""
    from compsent_lm.network import load_network
    from compsent_lm.tokens import load_vocabulary

    corpus = compsent.read_corpus(path)
    texts, labels = np.array(corpus.texts, dtype=object), np.array(corpus.labels, dtype=object)
    lower, test = np.array([text.lower() for text in texts], object), np.int_(corpus.folds) == 0
    figures = {}
    for name, own in {"ppmd": texts, "ppmd_lower": lower}.items():
        ppmd = compsent.create("ppmd:shard=none").fit(own[~test], labels[~test])
        figures[name] = bits_per_character(ppmd, own[test], labels[test])

    lm: Any = compsent.create("lm:shards=1").fit(texts[~test], labels[~test])
    began = time.process_time()
    figures["lm"] = bits_per_character(lm, texts[test], labels[test])
    figures["seconds"] = (time.process_time() - began) / test.sum()

    network, vocabulary = load_network(lm.weights, lm.device), load_vocabulary(lm.weights)
    some, began = texts[test][::25], time.process_time()
    plain = [
        [
            network.plain_bits(h, vocabulary.encode(text).ids).sum() / len(text)
            for [h] in lm.histories
        ]
        for text in some
    ]
    figures["plain_seconds"] = (time.process_time() - began) / len(some)
    figures["difference"] = float(np.abs(lm.estimate(some) - plain).max())
    return figures


if __name__ == "__main__":
    import torch

    torch.set_num_threads(1)
    with Runtime(threads=1).applied():
        print(json.dumps(measure(sys.argv[1])))
