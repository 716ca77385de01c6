"""Each codec's time on whole corpora. It takes over half an hour."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import Target, compare, main

_MINUTES = {"banking77": 5, "polarity": 3, "imdb50k": 20}


def targets(corpora: Path) -> Iterator[Target]:
    for name, minutes in _MINUTES.items():
        for codec in ("ppmd", "zlib", "bz2", "lzma", "zstd", "brotli"):
            seconds = compare(corpora / f"{name}.jsonl.gz", codec).wall
            yield Target(f"{codec}, {name}", seconds, f"{minutes} minutes", 60 * minutes, 1, "s")


if __name__ == "__main__":
    main(targets)
