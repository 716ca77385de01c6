"""Write docs/speed.md: the targets, and every backend through every interface beside a peer."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from benchmarks import codecs, harness, inputs, ncd, reading, targets
from benchmarks.harness import COMPSENT, compare, run
from benchmarks.targets import PROBE
from compsent.registry.discovery import built_in
from compsent.report.table import Column, Table

# Title -> corpus and training documents (None for all). Each is tested on 100 documents.
_INPUTS = {
    "200 short texts": ("twitter", 100),
    "polarity": ("polarity", None),
    "23 classes": ("ohsumed", 3000),
    "Russian": ("russian/movies", None),
    "Chinese": ("zh_hotels", None),
    "imdb50k": ("imdb50k", 25_000),
}
_COMMANDS = (
    "--help",
    "backends",
    "corpus",
    "compare",
    "bench",
    "train --output {folder}/demo.model",
    "predict {folder}/demo.model --text great",
    "explain {folder}/demo.model --text great",
    "strength",
    "domains",
    "lexicon demo",
    "plugin check fk",
    "compare --report {folder}/demo.html",
)


def target_table(corpora: Path) -> Table:
    rows = [
        {
            "what": target.what,
            "ours": f"{target.ours:.4g} {target.unit}",
            "against": target.against,
            "theirs": f"{target.reference:.4g}",
            "ratio": f"{target.ratio:.3g}",
            "limit": f"{target.limit:.3g}",
            "met": "yes" if target.met else "no",
        }
        for module in (targets, codecs, ncd, reading)
        for target in module.targets(corpora)
    ]
    words = ("what", "against", "met")
    return Table([Column(key, key, None if key in words else "{}") for key in rows[0]], rows)


def command_table() -> Table:
    floor = run(sys.executable, "-c", "import sklearn.svm", repeats=7).wall
    rows = []
    for command in _COMMANDS:
        seconds = run(*COMPSENT, *command.format(folder=inputs.FOLDER).split(), repeats=3).wall
        rows.append(
            {"command": command.replace("{folder}/", ""), "s": seconds, "x": seconds / floor}
        )
    columns = [Column("s", "seconds", "{:.2f}"), Column("x", "over import sklearn.svm", "{:.2f}")]
    return Table([Column("command", "compsent ..."), *columns], rows)


def _cells(corpora: Path) -> Iterator[tuple[str, str, float, list[float]]]:
    """Input, backend, the peer's seconds, and our ratio to them through each interface."""
    for title, (name, train) in _INPUTS.items():
        data = inputs.sample(corpora, name, train=train, test=100)
        extra = [inputs.huge_document(corpora)] if name == "polarity" else []
        whole, inside = (
            harness.peer("word", data).wall,
            run(*PROBE, "peer", "word", data, *extra).json,
        )
        work = inside["fit"] + inside["batch"]
        for backend in built_in().backends:
            ours = [run(*PROBE, way, backend, data, *extra).json for way in ("python", "scikit")]
            ratios = [(times["fit"] + times["batch"]) / work for times in ours]
            yield title, backend, work, [compare(data, backend).wall / whole, *ratios]
            for key, what in {"single": "one text", "huge": "10 MB text"}.items() if extra else ():
                yield what, backend, inside[key], [times[key] / inside[key] for times in ours]


def matrix_table(corpora: Path) -> Table:
    rows: dict[str, dict[str, Any]] = {}
    peer_row, worst = {"backend": "the peer, seconds"}, []
    for title, backend, seconds, ratios in _cells(corpora):
        peer_row[title] = f"{seconds:.2g}"
        cell = " / ".join(f"{ratio:.0f}" if ratio >= 10 else f"{ratio:.1f}" for ratio in ratios)
        rows.setdefault(backend, {"backend": backend})[title] = cell
        worst.append((max(ratios), f"{backend} on {title}"))
    columns = [Column(key, key, "{}") for key in (*_INPUTS, "one text", "10 MB text")]
    listed = "; ".join(f"{cell} ({ratio:.0f})" for ratio, cell in sorted(worst, reverse=True)[:8])
    notes = [f"The worst cells: {listed}."]
    return Table([Column("backend", "backend"), *columns], [*rows.values(), peer_row], notes=notes)


if __name__ == "__main__":
    folder = harness.corpora_argument()
    tables = {
        "targets": target_table(folder),
        "commands": command_table(),
        "matrix": matrix_table(folder),
    }
    parts = {name: table.markdown() for name, table in tables.items()}
    harness.write_page(
        Path("docs/speed.md"), parts | {"machine": f"Measured on {harness.machine()}.\n"}
    )
