"""Reading long and short rows of CSV, beside pandas.read_csv."""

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
_READ = "read_corpus(sys.argv[1])"
_WORK = {"read": _READ, "read and clean": f"list(map(Cleaning(), {_READ}.texts))"}
# With pyarrow installed, pandas makes no Python strings, and its work alone is several times less.
_PANDAS = _PROGRAM.format(
    setup="sys.modules['pyarrow'] = None; import pandas", work="pandas.read_csv(sys.argv[1])"
)


def _seconds(program: str, path: Path, documents: int) -> tuple[float, float]:
    """The CPU time of the whole process, and of its work after the imports."""
    cost = harness.run(sys.executable, "-c", program, path, repeats=5)
    work, count = cost.output.split()
    if int(count) != documents:
        raise RuntimeError(f"{count} of {documents} documents were read")
    return cost.cpu, float(work)


def _targets(corpora: Path, name: str, copies: int, work: str) -> Iterator[harness.Target]:
    corpus = read_corpus(corpora / f"{name}.jsonl.gz")
    pairs = list(zip(corpus.texts, corpus.labels, strict=True))
    rows = [(f"{text} {copy}", label) for copy in range(copies) for text, label in pairs]
    setup = "from compsent.corpus import Cleaning, read_corpus"
    programs = (_PROGRAM.format(setup=setup, work=_WORK[work]), _PANDAS)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "corpus.csv")
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([("review", "sentiment"), *rows])
        ours, pandas = (_seconds(program, path, len(rows)) for program in programs)
    what = f"{work} {name}{f' x {copies}' if copies > 1 else ''} as CSV"
    peer = "pandas.read_csv without pyarrow"
    yield harness.Target(f"{what}, whole process", ours[0], peer, pandas[0], 3)
    yield harness.Target(f"{what}, after imports", ours[1], peer, pandas[1], 4)


def targets(corpora: Path) -> Iterator[harness.Target]:
    yield from _targets(corpora, "imdb50k", 1, "read and clean")
    yield from _targets(corpora, "banking77", 40, "read")


if __name__ == "__main__":
    harness.main(targets)
