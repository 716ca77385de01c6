"""`compsent bench --records` against direct calls of the zstandard library, on twitter."""

import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import zstandard

import compsent
from benchmarks.harness import COMPSENT, Target, main, run

LEVEL, DICTIONARY = 3, 16 * 1024


def _seconds_a_megabyte(
    work: Callable[[bytes], bytes], inputs: Sequence[bytes], size: int
) -> float:
    start, passes = time.process_time(), 100
    for _ in range(passes):
        for data in inputs:
            work(data)
    return 1e6 * (time.process_time() - start) / passes / size


def targets(corpora: Path) -> Iterator[Target]:
    twitter = corpora / "twitter.jsonl.gz"
    texts = [text.encode() for text in compsent.read_corpus(twitter).texts]
    command = [*COMPSENT, "bench", twitter, "--records", "--backends", f"zstd:level={LEVEL}"]
    for what, options, records, dictionary in (
        ("zstd on tweets", [], texts, None),
        (
            "zstd on tweets with a dictionary",
            ["--dictionary", DICTIONARY],
            texts[1::2],
            zstandard.train_dictionary(DICTIONARY, texts[::2]),
        ),
    ):
        [ours] = run(*command, *options, "--format", "json").json["results"]
        compress = zstandard.ZstdCompressor(LEVEL, dictionary).compress
        packed, size = list(map(compress, records)), sum(map(len, records))
        theirs = 8 * sum(map(len, packed)) / size
        yield Target(what, 8 / ours["ratio"], "the library", theirs, 1.03, "bits a byte")
        for step, work, inputs in (
            ("compression", compress, records),
            ("decompression", zstandard.ZstdDecompressor(dictionary).decompress, packed),
        ):
            direct = _seconds_a_megabyte(work, inputs, size)
            mine = 1 / ours[f"{step}_cpu_mb_s"]
            yield Target(f"{what}, {step}", mine, "the library", direct, 1 / 0.7, "CPU s a MB")


if __name__ == "__main__":
    main(targets)
