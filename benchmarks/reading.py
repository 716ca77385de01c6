"""Reading and cleaning imdb50k as CSV, beside pandas.read_csv."""

import csv
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks import harness
from compsent.corpus import read_corpus

# Each side times its work alone: counting the import of pandas would flatter compsent.
_TIMED = """
import sys, time
{imports}
start = time.process_time()
documents = {work}
print(time.process_time() - start, len(documents))
"""
_OURS = _TIMED.format(
    imports="from compsent.corpus import Cleaning, read_corpus",
    work="list(map(Cleaning(), read_corpus(sys.argv[1]).texts))",
)
_PANDAS = _TIMED.format(imports="import pandas", work="pandas.read_csv(sys.argv[1])")


def _seconds(program: str, path: Path, documents: int) -> float:
    runs = [harness.run(sys.executable, "-c", program, path).output.split() for _ in range(3)]
    if any(int(count) != documents for _, count in runs):
        raise RuntimeError(f"not all {documents} documents were read")
    return sorted(float(seconds) for seconds, _ in runs)[1]


def targets(corpora: Path) -> Iterator[harness.Target]:
    corpus = read_corpus(corpora / "imdb50k.jsonl.gz")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "imdb50k.csv")
        with path.open("w", encoding="utf-8", newline="") as file:
            rows = zip(corpus.texts, corpus.labels, strict=True)
            csv.writer(file).writerows([("review", "sentiment"), *rows])
        ours, pandas = (_seconds(program, path, len(corpus)) for program in (_OURS, _PANDAS))
    yield harness.Target("read and clean imdb50k as CSV", ours, "pandas.read_csv", pandas, 3)


if __name__ == "__main__":
    harness.main(targets)
