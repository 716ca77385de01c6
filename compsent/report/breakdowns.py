"""An evaluation broken down by rating or by domain."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from compsent.evaluation.compare import Evaluation
from compsent.evaluation.domains import per_domain
from compsent.evaluation.results import Result
from compsent.evaluation.strength import strength_per_rating
from compsent.report import captions, comparison_records
from compsent.report.table import Column, Table


def by_rating(evaluation: Evaluation) -> tuple[dict[str, Any], Table]:
    """The mean regression ratio per rating, as a JSON document and as a table."""
    experiment, results = evaluation.experiment, []
    rows: dict[float, dict[str, Any]] = {}
    columns = [Column("rating", "rating", "{:g}"), Column("documents", "documents", "{:,}")]
    for result in evaluation.results:
        strengths = strength_per_rating(experiment, result.outcome)
        results.append(_entry(result, strength=[asdict(strength) for strength in strengths]))
        columns.append(Column(result.backend, result.backend, "{:+.4f}"))
        for strength in strengths:
            rows.setdefault(strength.rating, asdict(strength))[result.backend] = strength.mean
    title = (
        f"Mean polarity strength towards {experiment.positive_class}; {experiment.plan.description}"
    )
    title += f"; trained on {experiment.corpus.name}"
    table = Table(columns, list(rows.values()), title, captions.warnings(evaluation))
    return _document(evaluation, results), table


def by_domain(evaluation: Evaluation, domains: Sequence[str]) -> tuple[dict[str, Any], Table]:
    """Accuracy by training domain and test domain, as a JSON document and as a table."""
    rows, results = [], []
    for result in evaluation.results:
        grid = per_domain(evaluation.judge, domains, result)
        cells = [
            {"train": source, "test": target, **asdict(metrics)}
            for source, row in grid.items()
            for target, metrics in row.items()
        ]
        results.append(_entry(result, domains=cells))
        rows += [
            {"backend": result.backend, "trained_on": source}
            | {f"on_{target}": metrics.accuracy for target, metrics in row.items()}
            for source, row in grid.items()
        ]
    columns = [Column("backend", "backend"), Column("trained_on", "trained on")]
    columns += [Column(f"on_{name}", f"on {name}", "{:.2%}") for name in sorted(set(domains))]
    table = Table(columns, rows, captions.title(evaluation), captions.warnings(evaluation))
    return _document(evaluation, results), table


def _entry(result: Result, **breakdown: object) -> dict[str, Any]:
    return {"backend": result.backend, "options": result.options, **breakdown}


def _document(evaluation: Evaluation, results: list[dict[str, Any]]) -> dict[str, Any]:
    notes = captions.warnings(evaluation)
    return comparison_records.provenance(evaluation) | {"results": results, "notes": notes}
