"""An evaluation as tables."""

from dataclasses import asdict
from typing import Any

from compsent.evaluation.compare import Evaluation
from compsent.evaluation.results import Failure, Result
from compsent.report.captions import MEASURES, measure_title, notes, title
from compsent.report.comparison_records import figures
from compsent.report.table import Column, Table

_PERCENT = "{:.2%}"


def ranking(evaluation: Evaluation, *, all_metrics: bool = False) -> Table:
    """The main table, with the majority-class baseline as its last row."""
    rows = [figures(row) | {"verdict": _verdict(row)} for row in evaluation.rows]
    rows.append({"backend": "majority class", **asdict(evaluation.judge.baseline())})
    columns = [
        Column("backend", "backend"),
        *_measure_columns(evaluation, rows[-1], all_metrics),
        Column("seconds", "seconds", "{:.2f}"),
        Column("verdict", "against the best"),
        Column("mcnemar_p"),
        Column("wilcoxon_p", "Wilcoxon p" if all_metrics else None, "{:.3f}"),
        Column("documents"),
        Column("error"),
    ]
    present = {column.key for column in columns}
    columns += [Column(key) for key in ("low", "high", "p") if key not in present]
    return Table(columns, rows, title(evaluation), notes(evaluation))


def _measure_columns(
    evaluation: Evaluation, baseline: dict[str, Any], all_metrics: bool
) -> list[Column]:
    """The measures that suit the data. The one that ranks the rows has its interval beside it."""
    experiment, metric = evaluation.experiment, evaluation.judge.metric
    shown = {"accuracy", "macro_f1", metric}
    if experiment.method.multi_label:
        shown |= {"micro_f1"}
    if metric != "accuracy" and experiment.target is not None:
        shown |= {"f1", "average_precision"}
    if len(experiment.classes) > 2:
        shown |= {"euclidean_distance"}
    if all_metrics:
        shown |= {"macro_precision", "macro_recall", "average_precision"}

    columns = []
    for key in MEASURES:
        heading = (
            measure_title(evaluation, key) if key in shown and baseline[key] is not None else None
        )
        best = min if key == "euclidean_distance" else max
        columns.append(Column(key, heading, _PERCENT if key == "accuracy" else "{:.3f}", best))
        if key == "accuracy":
            heading = "95% interval" if metric == key else None
            columns.append(Column("accuracy_low", heading, "{:.1%} - {accuracy_high:.1%}"))
            columns.append(Column("accuracy_high"))
        elif key == metric:
            columns.append(Column("low", "95% interval", "{:.3f} - {high:.3f}"))
    return columns


def by_class(evaluation: Evaluation) -> Table:
    """Each backend's precision, recall and F for each class."""
    rows = [
        {"class": label, "backend": result.backend, **figures}
        for result in evaluation.results
        for label, figures in evaluation.judge.graded(result.outcome).per_class().items()
    ]
    columns = [
        Column("class", "class"),
        Column("backend", "backend" if len(evaluation.results) > 1 else None),
        Column("precision", "precision", "{:.3f}"),
        Column("recall", "recall", "{:.3f}"),
        Column("f1", "F", "{:.3f}"),
        Column("support", "documents", "{:,}"),
    ]
    return Table(columns, sorted(rows, key=lambda row: str(row["class"])), "By class")


def _verdict(row: Result | Failure) -> str:
    if isinstance(row, Failure):
        return "no result"
    if row.p is None:
        return "best"
    p = "p<0.001" if row.p < 0.001 else f"p={row.p:.3f}"
    return f"{'worse' if row.differs_from_best else 'on par'} ({p})"


def distribution(evaluation: Evaluation) -> list[Table]:
    """For a single split, its two sides' class shares side by side."""
    sides = evaluation.judge.distribution()
    sizes = {side: len(getattr(evaluation.experiment.plan.splits[0], side)) for side in sides}
    columns = [Column("class", "class")]
    rows: list[dict[str, Any]] = [{"class": label} for label in evaluation.experiment.classes]
    for side, counts in sides.items():
        columns += [Column(side, side, "{:,}"), Column(f"{side}_share", "share", "{:.1%}")]
        for row, count in zip(rows, counts.values(), strict=True):
            row |= {side: count, f"{side}_share": count / sizes[side]}
    return [Table(columns, rows, "Documents per class")] if sides else []
