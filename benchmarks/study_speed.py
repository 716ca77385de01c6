"""A few-shot study's time, its rerun from the journal, and what a second worker saves."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.harness import COMPSENT, Target, compare, main, run


def targets(corpora: Path) -> Iterator[Target]:
    data = [corpora / f"{name}.jsonl.gz" for name in ("amazon", "twitter", "trec", "r8")]
    grid = [
        "-b",
        "ppmd,zlib,zstd,fk,mix",
        "--shots",
        "5,20,100",
        "--repeats",
        5,
        "--test-size",
        500,
    ]
    with TemporaryDirectory() as journal:
        study = [*COMPSENT, "study", *data, *grid, "--jobs", 2, "--journal", journal]
        first, again = run(*study), run(*study, "--format", "latex")
    yield Target("a study of 300 runs on two workers", first.wall, "the aim", 300, 1, "s")
    yield Target("its rerun", again.wall, "the first run", first.wall, 0.1, "s")

    # One split, in which there are about as many held-out documents as test documents.
    one, two = (compare(corpora / "trec.jsonl.gz", "ppmd", "--jobs", jobs) for jobs in (1, 2))
    yield Target("ppmd on trec, two workers", two.wall, "one", one.wall, 0.7, "s")


if __name__ == "__main__":
    main(targets)
