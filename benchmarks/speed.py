"""Write docs/speed.md: the targets, and every backend through every interface beside a peer."""

import argparse
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from benchmarks import codecs, harness, inputs, long_runs, ncd, reading, records, released, targets
from benchmarks.harness import COMPSENT, Target, compare, run
from benchmarks.targets import PROBE
from compsent.registry.discovery import built_in
from compsent.report.table import Column, Table

# Title -> corpus and training documents (None for all). Each is tested on 100 documents.
_INPUTS = {
    "200 short texts": ("twitter", 100),
    "polarity": ("polarity", None),
    "23 classes": ("ohsumed", 3000),
    "77 classes": ("banking77", None),
    "Russian": ("russian/movies", None),
    "Chinese": ("zh_hotels", None),
    "imdb50k": ("imdb50k", 25_000),
}
_COMMANDS = (
    "--help",
    "backends",
    "corpus",
    "compare",
    "compare --backends fk+mix",
    "compare --backends fk:order=4..6 --tune",
    "study demo --backends fk,mix --shots 5,all",
    "bench",
    "bench --records --dictionary 8k",
    "train demo --output {folder}/demo.model",
    "predict {folder}/demo.model --text great",
    "explain {folder}/demo.model --text great",
    "explain {folder}/demo.model demo",
    "evaluate {folder}/demo.model demo",
    "audit demo",
    "strength",
    "domains",
    "lexicon demo",
    "plugin check fk",
    "compare --report {folder}/demo.html",
)


def every_target(corpora: Path) -> Iterator[Target]:
    for module in (targets, codecs, released, records, ncd, reading):
        yield from module.targets(corpora)


def target_table(measured: Iterable[Target]) -> Table:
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
        for target in measured
    ]
    words = ("what", "against", "met")
    return Table([Column(key, key, None if key in words else "{}") for key in rows[0]], rows)


def command_table() -> Table:
    inputs.FOLDER.mkdir(parents=True, exist_ok=True)
    floor = run(sys.executable, "-c", "import sklearn.svm", repeats=7).wall
    rows = []
    for command in _COMMANDS:
        seconds = run(*COMPSENT, *command.format(folder=inputs.FOLDER).split(), repeats=3).wall
        rows.append(
            {"command": command.replace("{folder}/", ""), "s": seconds, "x": seconds / floor}
        )
    columns = [Column("s", "seconds", "{:.2f}"), Column("x", "over import sklearn.svm", "{:.2f}")]
    return Table([Column("command", "compsent ..."), *columns], rows)


def _cells(
    corpora: Path, backends: Sequence[str], names: Sequence[str]
) -> Iterator[tuple[str, str, float, list[float]]]:
    """Input, backend, the peer's seconds, and our ratio to them through each interface."""
    for title, (name, train) in _INPUTS.items():
        if name not in names:
            continue
        data = inputs.sample(corpora, name, train=train, test=100)
        extra = [inputs.huge_document(corpora)] if name == "polarity" else []
        whole, inside = (
            harness.peer("word", data).wall,
            run(*PROBE, "peer", "word", data, *extra).json,
        )
        work = inside["fit"] + inside["batch"]
        for backend in backends:
            ours = [run(*PROBE, way, backend, data, *extra).json for way in ("python", "scikit")]
            ratios = [(times["fit"] + times["batch"]) / work for times in ours]
            yield title, backend, work, [compare(data, backend).wall / whole, *ratios]
            for key, what in {"single": "one text", "huge": "10 MB text"}.items() if extra else ():
                yield what, backend, inside[key], [times[key] / inside[key] for times in ours]


def matrix_table(corpora: Path, backends: Sequence[str], names: Sequence[str]) -> Table:
    rows: dict[str, dict[str, Any]] = {}
    peer_row = {"backend": "the peer, seconds"}
    for title, backend, seconds, ratios in _cells(corpora, backends, names):
        peer_row[title] = f"{seconds:.2g}"
        cell = " / ".join(f"{ratio:.0f}" if ratio >= 10 else f"{ratio:.1f}" for ratio in ratios)
        rows.setdefault(backend, {"backend": backend})[title] = cell
    columns = [
        Column(key, key, "{}") for key in (*_INPUTS, "one text", "10 MB text") if key in peer_row
    ]
    return Table([Column("backend", "backend"), *columns], [*rows.values(), peer_row])


def main() -> None:
    """Print each part, and write it into the page unless it is only some of the matrix."""
    backends, names = list(built_in().backends), [name for name, _ in _INPUTS.values()]
    parts: dict[str, Callable[[], Table]] = {
        "targets": lambda: target_table(every_target(asked.corpora)),
        "commands": command_table,
        "matrix": lambda: matrix_table(asked.corpora, asked.backends, asked.inputs),
        "long_runs": lambda: long_runs.time_table(asked.corpora),
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="the folder of corpora")
    parser.add_argument("--part", choices=parts, action="append")
    parser.add_argument("--backends", nargs="+", default=backends, help="the matrix's rows")
    parser.add_argument("--inputs", nargs="+", choices=names, default=names, help="its columns")
    asked = parser.parse_args()
    is_whole = (asked.backends, asked.inputs) == (backends, names)
    for part in asked.part or (parts if is_whole else ["matrix"]):
        table = parts[part]()
        print(table.text(), flush=True)
        if is_whole or part != "matrix":
            machine = f"Measured on {harness.machine()}.\n"
            harness.write_page(Path("docs/speed.md"), {part: table.markdown(), "machine": machine})


if __name__ == "__main__":
    main()
