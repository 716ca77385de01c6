"""Write the tables of docs/mix.md: many classes, few examples, a rare class and several labels."""

import sys
from collections.abc import Iterator
from pathlib import Path
from statistics import mean
from typing import Any

from benchmarks import harness, inputs
from benchmarks.harness import COMPSENT, Target, compare, peer, run
from benchmarks.speed import target_table
from compsent.report.table import Column, Table

_DRAWS = 3
_RARE_CLASSES = 5


def _ours(data: Path) -> dict[str, Any]:
    [result] = compare(data, "mix").json["results"]
    return dict(result)


def accuracy_table(corpora: Path) -> Table:
    """`mix` beside both TF-IDF, in per cent. Several files for one row are averaged."""
    banking = corpora / "banking77.jsonl.gz"
    cases = [("banking77", [banking], "accuracy")]
    for shots in 20, 5:
        draws = [inputs.shots(banking, shots, seed) for seed in range(_DRAWS)]
        cases.append((f"banking77, {shots} a class", draws, "accuracy"))
    rare = inputs.against_the_rest(corpora / "ohsumed.jsonl.gz", _RARE_CLASSES)
    cases.append(("one ohsumed class against the rest", rare, "average_precision"))
    for name in "nlupp_banking", "goemotions":
        cases += [(name, [corpora / f"{name}.jsonl.gz"], key) for key in ("micro_f1", "macro_f1")]

    found = {
        data: (_ours(data), peer("both", data).json)
        for data in dict.fromkeys(data for _, files, _ in cases for data in files)
    }
    rows = [
        {"corpus": title, "measure": key.replace("_f1", " F").replace("_", " ")}
        | {
            who: 100 * mean(found[data][side][key] for data in files)
            for side, who in enumerate(("mix", "both TF-IDF"))
        }
        for title, files, key in cases
    ]
    figures = [Column(who, who, "{:.2f}") for who in ("mix", "both TF-IDF")]
    return Table([Column("corpus", "corpus"), Column("measure", "measure"), *figures], rows)


def _train(data: Path, *options: str, repeats: int = 1) -> tuple[harness.Cost, Path]:
    model = inputs.FOLDER / f"{data.name.split('.')[0]}{''.join(options)}.model"
    model.parent.mkdir(parents=True, exist_ok=True)
    return run(*COMPSENT, "train", data, "--output", model, *options, repeats=repeats), model


def size_table(corpora: Path) -> Table:
    """Test accuracy on banking77 under several budgets."""
    banking, rows = corpora / "banking77.jsonl.gz", []
    for size in None, "750k", "200k", "60k":
        _, model = _train(banking, *(["--max-size", size] if size else []))
        [result] = run(*COMPSENT, "evaluate", model, banking, "--format", "json").json["results"]
        rows.append(
            {"size": size or "none", "bytes": model.stat().st_size, "%": 100 * result["accuracy"]}
        )
    figures = [Column("bytes", "bytes", "{:,}"), Column("%", "accuracy", "{:.2f}")]
    return Table([Column("size", "--max-size"), *figures], rows)


def targets(corpora: Path) -> Iterator[Target]:
    banking = corpora / "banking77.jsonl.gz"
    timed = run(sys.executable, "-m", "benchmarks.intent_speed", banking).json
    for key, what, limit, unit in (
        ("fit", "TextClassifier.fit", 1, "CPU s"),
        ("batch", "a text in a batch", 1, "µs"),
        ("single", "one text", 4, "µs"),
    ):
        ours, theirs = timed[key].values()
        yield Target(f"banking77, {what}", ours, "fastText", theirs, limit, unit)
    command, model = _train(banking, repeats=3)
    fasttext = peer("fasttext50", banking, repeats=3).cpu
    yield Target("banking77, compsent train", command.cpu, "fastText", fasttext, 1)
    yield Target("banking77, the model", model.stat().st_size / 1e6, "3.5 MB", 3.5, 1, "MB")

    thousand = inputs.thousand_classes(corpora)
    command, model = _train(thousand, repeats=3)
    word = peer("word", thousand, repeats=3).cpu
    yield Target("1,000 classes, compsent train", command.cpu, "word TF-IDF", word, 1)
    yield Target("1,000 classes, memory", command.megabytes, "1 GB", 1000, 1, "MB")
    yield Target("1,000 classes, the model", model.stat().st_size / 1e6, "20 MB", 20, 1, "MB")

    for name, key, title, limit in (
        ("polarity", "nbsvm", "NBSVM", 1 / 6),
        ("goemotions", "both", "both TF-IDF", 1 / 4),
    ):
        data = corpora / f"{name}.jsonl.gz"
        ours = compare(data, "mix", "--jobs", 1, repeats=3).cpu
        yield Target(f"{name}, compsent compare", ours, title, peer(key, data).cpu, limit)


if __name__ == "__main__":
    folder = harness.corpora_argument()
    tables = {
        "accuracy": accuracy_table(folder),
        "sizes": size_table(folder),
        "targets": target_table(targets(folder)),
    }
    parts = {name: table.markdown() for name, table in tables.items()}
    harness.write_page(
        Path("docs/mix.md"), parts | {"machine": f"Measured on {harness.machine()}.\n"}
    )
