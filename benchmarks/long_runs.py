"""Each codec on whole corpora. It takes about twenty minutes."""

from pathlib import Path

from benchmarks.harness import compare
from benchmarks.study_files import figures_by_backend
from compsent.report.table import Table

_CODECS = ("ppmd", "zlib", "bz2", "lzma", "zstd", "brotli")
_MINUTES = {"banking77": 5, "polarity": 3, "imdb50k": 20}


def time_table(corpora: Path) -> Table:
    rows = [
        {"backend": codec}
        | {name: compare(corpora / f"{name}.jsonl.gz", codec).wall for name in _MINUTES}
        for codec in _CODECS
    ]
    rows.append({"backend": "the limit"} | {name: 60 * most for name, most in _MINUTES.items()})
    return figures_by_backend(rows, "{:,.0f}")


def accuracy_table(corpora: Path) -> Table:
    """On the two corpora that are too large for the study of codecs."""
    rows = []
    for codec in _CODECS:
        rows.append({"backend": codec})
        for name in "banking77", "imdb50k":
            [result] = compare(corpora / f"{name}.jsonl.gz", codec).json["results"]
            rows[-1][name] = 100 * result["accuracy"]
    return figures_by_backend(rows, "{:.2f}")
