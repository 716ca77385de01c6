"""What a document costs a primed codec, against compressing each class's text again with it."""

import time
from collections.abc import Iterator
from pathlib import Path

import psutil

import compsent
from benchmarks.harness import Target, main

TIMES_CHEAPER = {
    "ppmd": 20,
    "zlib:shard=none": 200,
    "lzma": 30,
    "brotli": 20,
    "brotli:shard=none": 20,
    "zstd:shard=none": 200,
}
RECOMPRESSED = 3  # documents; each costs much the same, as the training text dwarfs it


def cpu_seconds() -> float:
    """Of this process, its helpers and their forks."""
    helpers = [child.cpu_times() for child in psutil.Process().children()]
    return time.process_time() + sum(sum(times[:4]) for times in helpers)


def targets(corpora: Path) -> Iterator[Target]:
    corpus = compsent.read_corpus(corpora / "polarity.jsonl.gz")
    train = [
        pair for row, pair in enumerate(zip(corpus.texts, corpus.labels, strict=True)) if row % 10
    ]
    test = corpus.texts[::10]
    histories = [
        "".join(f"{text}\n" for text, own in train if own == label).encode()
        for label in set(corpus.labels)
    ]
    for spec, factor in TIMES_CHEAPER.items():
        codec = compsent.create(spec).fit(*zip(*train, strict=True))
        codec.estimate(test[:1])  # primes it
        start = cpu_seconds()
        codec.estimate(test)
        middle = cpu_seconds()
        for text in test[:RECOMPRESSED]:
            for history in histories:
                codec.compress(history + text.encode())
        primed = 1000 * (middle - start) / len(test)
        recompressed = 1000 * (cpu_seconds() - middle) / RECOMPRESSED
        yield Target(
            f"{spec}, a document", primed, "recompression", recompressed, 1 / factor, "CPU ms"
        )


if __name__ == "__main__":
    main(targets)
