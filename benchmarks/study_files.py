"""Running the study files of benchmarks/studies. Their journal spares what has not changed."""

from pathlib import Path
from typing import Any

from benchmarks.harness import COMPSENT, Cost, run
from benchmarks.inputs import FOLDER
from compsent.report.table import Column, Table


def run_study(name: str, corpora: Path, *options: object) -> Cost:
    file = Path(__file__).parent / f"studies/{name}.toml"
    return run(
        *COMPSENT, "study", file, "--folder", corpora, "--journal", FOLDER / "journal", *options
    )


def cells(name: str, corpora: Path) -> list[dict[str, Any]]:
    return list(run_study(name, corpora, "--format", "json").json["cells"])


def accuracies(name: str, corpora: Path) -> dict[str, dict[str, float]]:
    """In per cent, by backend and then corpus."""
    found: dict[str, dict[str, float]] = {}
    for cell in cells(name, corpora):
        found.setdefault(cell["backend"], {})[cell["corpus"]] = 100 * cell["mean"]
    return found


def by_backend(name: str, corpora: Path) -> Table:
    """A row for each backend and a column for each corpus."""
    rows = [{"backend": backend} | own for backend, own in accuracies(name, corpora).items()]
    return figures_by_backend(rows, "{:.2f}")


def figures_by_backend(rows: list[dict[str, Any]], shape: str) -> Table:
    """Every key but `backend` is a column of numbers in this shape."""
    return Table([Column(key, key, None if key == "backend" else shape) for key in rows[0]], rows)
