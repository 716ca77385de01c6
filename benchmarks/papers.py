"""The experiments of both papers, each printed figure beside ours."""

from pathlib import Path
from typing import Any

from benchmarks import study_files
from benchmarks.harness import COMPSENT, compare, peer, run
from compsent.report.table import Column, Table

# Ziegelmayer and Schrader, Tables 1 to 3: accuracy in per cent.
_METHODS = {"ppmd": "PPMd", "c": "C0", "ck": "C2.5", "fk": "F2.5", "svm": "SVM"}
_ACCURACY = {
    "polarity": (82.35, 83.10, 84.90, 85.30, 86.35),
    "amazon": (86.15, 85.15, 87.95, 90.55, 86.35),
    "twitter": (78.80, 76.20, 83.10, 84.40, 77.80),
}
# Their Table 4: the mean regression ratio for 1 to 5 stars.
_STRENGTH = {
    "ck": (-0.5597, -0.3702, -0.1985, 0.0833, 0.1908),
    "fk": (-0.6882, -0.5034, -0.2683, 0.1141, 0.2565),
}

# Chetviorkin, Tables 1 to 3, OR scheme. Keys are the classes, our corpus and the paper's run.
_MACRO = ("macro_precision", "macro_recall", "macro_f1", "accuracy")
_MEASURES = {2: _MACRO, 3: _MACRO, 5: ("euclidean_distance", "macro_f1", "accuracy")}
_RATINGS = {
    3: {
        ("movies", "tfidf_op"): (0.671, 0.535, 0.592, 0.754),
        ("movies", "tfidf_op1000"): (0.657, 0.526, 0.583, 0.754),
        ("movies", "tfidf_op10000"): (0.660, 0.524, 0.582, 0.751),
        ("movies", "tfidf"): (0.661, 0.524, 0.584, 0.751),
        ("movies", "op_weight"): (0.585, 0.431, 0.494, 0.635),
        ("movies", "baseline"): (0.235, 0.333, 0.276, 0.705),
        ("books", "tfidf_op"): (0.671, 0.517, 0.570, 0.756),
        ("books", "nodupl"): (0.679, 0.525, 0.578, 0.76),
        ("books", "baseline"): (0.227, 0.333, 0.270, 0.68),
        ("phones", "tfidf_op"): (0.843, 0.594, 0.663, 0.841),
        ("phones", "baseline"): (0.216, 0.333, 0.262, 0.648),
    },
    2: {
        ("movies", "tfidf_op"): (0.706, 0.794, 0.730, 0.812),
        ("movies", "baseline"): (0.427, 0.5, 0.461, 0.854),
        ("books", "tfidf_op"): (0.682, 0.851, 0.720, 0.851),
        ("books", "nodupl"): (0.682, 0.851, 0.720, 0.851),
        ("books", "baseline"): (0.46, 0.5, 0.479, 0.92),
        ("phones", "tfidf_op"): (0.944, 0.898, 0.919, 0.956),
        ("phones", "baseline"): (0.426, 0.5, 0.46, 0.852),
    },
    5: {
        ("movies", "tfidf_op"): (1.133, 0.247, 0.602),
        ("movies", "baseline"): (1.460, 0.135, 0.506),
        ("books", "tfidf_op"): (0.972, 0.270, 0.615),
        ("books", "nodupl"): (0.953, 0.281, 0.629),
        ("books", "baseline"): (0.909, 0.123, 0.48),
        ("phones", "tfidf_op"): (1.203, 0.193, 0.485),
        ("phones", "baseline"): (1.165, 0.144, 0.563),
    },
}
_RUNS = {
    "tfidf_op": "romip",
    "tfidf_op1000": "romip:top=1000",
    "tfidf_op10000": "romip:top=10000",
    "tfidf": "romip:weighting=tfidf",
    "op_weight": "romip:weighting=opinion",
    "nodupl": "romip",
    "baseline": "romip",
}
_TITLES = dict(zip(_MACRO, ("macro P", "macro R", "macro F", "accuracy"), strict=True))


def polarity_accuracy(corpora: Path) -> Table:
    """The first paper's Tables 1 to 3, with notes on what does not reproduce."""
    rows: list[dict[str, Any]] = [{"method": title, "backend": b} for b, title in _METHODS.items()]
    columns, misses, leads = [Column("method", "method"), Column("backend", "backend")], [], []
    found = study_files.accuracies("first_paper", corpora)
    for name, printed in _ACCURACY.items():
        ours = {backend: found[backend][name] for backend in _METHODS}
        columns += [
            Column(f"{name}_paper", f"{name}: paper", "{:.2f}"),
            Column(name, "ours", "{:.2f}"),
        ]
        for row, figure in zip(rows, printed, strict=True):
            row |= {f"{name}_paper": figure, name: ours[row["backend"]]}
            if row[name] < figure - 2:
                misses.append(f"{row['method']} on {name}")
        leads.append(
            f"{ours['fk'] - ours['ck']:+.2f} on {name} (paper {printed[3] - printed[2]:+.2f})"
        )
    notes = [
        f"More than two points below the paper: {', '.join(misses) or 'nothing'}.",
        f"F2.5 minus C2.5: {', '.join(leads)}.",
    ]
    return Table(columns, rows, notes=notes)


def strength(corpora: Path) -> Table:
    """The first paper's Table 4."""
    train, test = corpora / "amazon.jsonl.gz", corpora / "amazon_stars.jsonl.gz"
    options = ["--backends", "ck,fk", "--protocol", "paper", "--format", "json"]
    rows, columns = [{"stars": stars} for stars in range(1, 6)], [Column("stars", "stars", "{}")]
    for result in run(*COMPSENT, "strength", train, "--test", test, *options).json["results"]:
        name = result["backend"]
        columns.append(Column(f"{name}_paper", f"{_METHODS[name]}: paper", "{:+.3f}"))
        columns.append(Column(name, "ours", "{:+.3f}"))
        for row, figure, ours in zip(rows, _STRENGTH[name], result["strength"], strict=True):
            row |= {f"{name}_paper": figure, name: ours["mean"]}
    return Table(columns, rows)


def cross_domain(corpora: Path) -> Table:
    """The experiment that the first paper describes without figures."""
    data = corpora / "blitzer.jsonl.gz"
    results = run(*COMPSENT, "domains", data, "--backends", "fk,mix", "--format", "json").json
    rows: dict[tuple[str, str], dict[str, Any]] = {}
    for result in results["results"]:
        for cell in result["domains"]:
            key = {"backend": result["backend"], "trained on": cell["train"]}
            row = rows.setdefault((result["backend"], cell["train"]), key)
            row[f"on {cell['test']}"] = 100 * cell["accuracy"]
    keys = next(iter(rows.values()))
    columns = [Column(key, key, "{:.1f}" if key.startswith("on ") else None) for key in keys]
    return Table(columns, list(rows.values()))


def _rated(corpora: Path, name: str, scale: int, backend: str, *options: str) -> Any:
    return compare(corpora / f"russian/{name}.jsonl.gz", backend, "--scale", scale, *options).json


def ratings(corpora: Path, scale: int) -> Table:
    """The second paper's table for this many classes. A cell is `ours (the paper's)`."""
    rows = []
    for (name, label), printed in _RATINGS[scale].items():
        options = ["--drop-duplicates"] if label == "nodupl" else []
        found = _rated(corpora, name, scale, _RUNS[label], *options)
        ours = found["baseline"] if label == "baseline" else found["results"][0]
        pairs = zip(_MEASURES[scale], printed, strict=True)
        how = "majority class" if label == "baseline" else " ".join([_RUNS[label], *options])
        cells = {key: f"{ours[key]:.3f} ({figure:.3f})" for key, figure in pairs}
        rows.append({"corpus": name, "run": label, "ours": how, **cells})
    measures = [Column(key, _TITLES.get(key, "distance"), "{}") for key in _MEASURES[scale]]
    return Table([*(Column(key, key) for key in ("corpus", "run", "ours")), *measures], rows)


def russian_peers(corpora: Path) -> Table:
    """Macro F, and accuracy in brackets, on the nine rating tasks."""
    found: dict[str, dict[str, Any]] = {}
    for cell in study_files.cells("russian", corpora):
        found.setdefault(cell["corpus"], {})[cell["backend"]] = cell["repetitions"][0]["metrics"]
    rows = []
    for task, own in found.items():
        name, scale, _ = task.replace(",", "").split()
        own["word TF-IDF"] = peer("word", corpora / f"russian/{name}.jsonl.gz", int(scale)).json
        cells = {key: f"{v['macro_f1']:.3f} ({v['accuracy']:.3f})" for key, v in own.items()}
        rows.append({"task": task, **cells})
    columns = [Column(key, key, "{}") for key in ("romip", "mix", "word TF-IDF")]
    return Table([Column("task", "task"), *columns], rows)
