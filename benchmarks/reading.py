"""Reading and cleaning imdb50k as CSV, beside pandas.read_csv."""

import csv
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks import harness
from compsent.corpus import read_corpus

_PROGRAM = """
import sys, time
{setup}
start = time.process_time()
documents = {work}
print(time.process_time() - start, len(documents))
"""
_OURS = _PROGRAM.format(
    setup="from compsent.corpus import Cleaning, read_corpus",
    work="list(map(Cleaning(), read_corpus(sys.argv[1]).texts))",
)
_PANDAS = _PROGRAM.format(setup="import pandas", work="pandas.read_csv(sys.argv[1])")
# With pyarrow installed, pandas makes no Python strings, and its work alone is several times less.
_PANDAS_ALONE = "import sys; sys.modules['pyarrow'] = None" + _PANDAS


def _seconds(program: str, path: Path, documents: int) -> tuple[float, float]:
    """The CPU time of the whole process, and of its work after the imports."""
    cost = harness.run(sys.executable, "-c", program, path, repeats=5)
    work, count = cost.output.split()
    if int(count) != documents:
        raise RuntimeError(f"{count} of {documents} documents were read")
    return cost.cpu, float(work)


def targets(corpora: Path) -> Iterator[harness.Target]:
    corpus = read_corpus(corpora / "imdb50k.jsonl.gz")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "imdb50k.csv")
        with path.open("w", encoding="utf-8", newline="") as file:
            rows = zip(corpus.texts, corpus.labels, strict=True)
            csv.writer(file).writerows([("review", "sentiment"), *rows])
        ours, pandas, alone = (
            _seconds(program, path, len(corpus)) for program in (_OURS, _PANDAS, _PANDAS_ALONE)
        )
    what = "read and clean imdb50k as CSV"
    yield harness.Target(f"{what}, whole process", ours[0], "pandas.read_csv", pandas[0], 3)
    yield harness.Target(
        f"{what}, after imports", ours[1], "pandas.read_csv without pyarrow", alone[1], 3
    )
    yield harness.Target(f"{what}, after imports", ours[1], "pandas.read_csv", pandas[1], 3)


if __name__ == "__main__":
    harness.main(targets)
