"""An evaluation as tables and as a JSON document."""

import platform
from collections.abc import Iterable, Iterator
from dataclasses import asdict, fields
from importlib import metadata
from typing import Any

import numpy as np

from compsent.evaluation.compare import Evaluation
from compsent.evaluation.entries import Entry
from compsent.evaluation.metrics import Metrics, Scheme
from compsent.evaluation.results import Failure, Result
from compsent.evaluation.strength import strength_per_rating
from compsent.examples import given_labels
from compsent.registry.specs import identify
from compsent.report.details import summarise
from compsent.report.table import Column, Table
from compsent.version import __version__

_LIBRARIES = ("numpy", "scipy", "scikit-learn", "pyppmd", "zstandard", "brotli")
_NOTABLE_TIES = 0.05
_PERCENT = "{:.2%}"
MEASURES = {
    "accuracy": "accuracy",
    "macro_precision": "macro P",
    "macro_recall": "macro R",
    "macro_f1": "macro F",
    "euclidean_distance": "distance",
    "micro_f1": "micro F",
    "f1": "F",
    "average_precision": "AP",
}


def title(evaluation: Evaluation) -> str:
    """What was evaluated, and how."""
    experiment = evaluation.experiment
    corpus = experiment.corpus
    kind = "labels, several a document" if corpus.multi_label else "classes"
    protocol = ", the paper's protocol" if experiment.method.paper else ""
    return (
        f"{corpus.name}: {len(corpus):,} documents, {len(corpus.classes)} {kind}; "
        f"{experiment.plan.description}{protocol}"
    )


def figures(row: Result | Failure) -> dict[str, Any]:
    """A row's plain values, the same keys whether it finished or not."""
    own = ("seconds", "best", "differs_from_best", "p", "mcnemar_p", "wilcoxon_p")
    if isinstance(row, Failure):
        blank = dict.fromkeys([*(field.name for field in fields(Metrics)), "low", "high", *own])
        return {"backend": row.backend, **blank, "error": row.error}
    low, high = row.interval
    values = asdict(row.metrics) | {"low": low, "high": high} | {k: getattr(row, k) for k in own}
    return {"backend": row.backend, **values, "error": None}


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


def measure_title(evaluation: Evaluation, key: str) -> str:
    """How a measure is headed."""
    experiment = evaluation.experiment
    if key == "accuracy" and experiment.method.multi_label:
        return "exact match"
    if key in ("f1", "average_precision") and experiment.target is not None:
        return f"{MEASURES[key]} of {experiment.classes[experiment.target]}"
    return MEASURES[key]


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


def warnings(evaluation: Evaluation) -> list[str]:
    """What a reader of any table of this evaluation must know."""
    experiment = evaluation.experiment
    lines = [f"{failure.backend}: {failure.error}" for failure in evaluation.failures]
    lines += experiment.plan.notes
    if experiment.overlap:
        lines.append(
            f"Test documents whose text is also in training, or nearly: {experiment.overlap:,}."
        )
    if experiment.group_overlap:
        lines.append(
            f"Test documents whose group is also in training: {experiment.group_overlap:,}."
        )
    if any(row.entry.swept for row in evaluation.rows):
        lines.append("A sweep's best row was picked on test folds, so its figure is optimistic.")
    for result in evaluation.results:
        if chosen := summarise([fold.details for fold in result.folds], result.options):
            lines.append(f"{result.backend}: {chosen}")
        if result.ties >= _NOTABLE_TIES:
            lines.append(
                f"{result.backend}: the best scores tie on {result.ties:.0%} of documents."
            )
    return lines


def notes(evaluation: Evaluation) -> list[str]:
    """The notes under the main table."""
    experiment, judge = evaluation.experiment, evaluation.judge
    lines = warnings(evaluation)
    if unseen := experiment.untrained_classes:
        lines.append(f"Classes with no training documents: {', '.join(unseen)}.")
    if experiment.corpus.second_labels:
        lines.append(
            "Two assessors, OR scheme: either one's label is right."
            if judge.scheme is Scheme.OR
            else f"Two assessors, AND scheme: the {len(judge.counted):,} documents they agree on."
        )
    tested = experiment.plan.tested
    if (groups := len(np.unique(experiment.grouping.together[tested]))) < len(np.unique(tested)):
        lines.append(f"Intervals and p count the test documents as {groups:,} groups.")
    if len(evaluation.results) > 1:
        if judge.metric != "accuracy":
            is_rare = not (experiment.method.metric or experiment.method.multi_label)
            why = ", as a class is rare; --metric chooses, and tunes the labels" if is_rare else ""
            lines.append(f"Ranked by {measure_title(evaluation, judge.metric)}{why}.")
        test = "McNemar's test" if judge.metric == "accuracy" else "a paired randomisation test"
        lines.append(f"p: {test} against the best row, Holm-corrected.")
    return lines


def versions(entries: Iterable[Entry]) -> dict[str, str]:
    """Of compsent, Python, the libraries that compute, and the plugins in use."""
    backends = filter(None, (identify(entry.estimator) for entry in entries))
    plugins = sorted({backend.package for backend in backends} - {"compsent"})
    libraries = {name: metadata.version(name) for name in (*_LIBRARIES, *plugins)}
    return {"compsent": __version__, "python": platform.python_version(), **libraries}


def provenance(evaluation: Evaluation) -> dict[str, Any]:
    """All that it takes to repeat the run."""
    experiment = evaluation.experiment
    corpus = experiment.corpus
    return {
        "corpus": {
            "name": corpus.name,
            "documents": len(corpus),
            "classes": corpus.classes,
            "sha256": experiment.sha256,
        },
        "protocol": {
            "name": experiment.method.protocol,
            "splits": experiment.plan.description,
            "rule": experiment.method.rule,
            "metric": evaluation.judge.metric,
            "target": None if experiment.target is None else experiment.classes[experiment.target],
            "multi_label": experiment.method.multi_label,
            "copies": "near" if experiment.method.near_copies else "exact",
            "positive": experiment.positive_class,
            "cleaning": asdict(experiment.method.cleaning),
            "scheme": evaluation.judge.scheme if corpus.second_labels else None,
            "overlap": experiment.overlap,
            "group_overlap": experiment.group_overlap,
        },
        "seed": experiment.seed,
        "versions": versions(row.entry for row in evaluation.rows),
    }


def document(evaluation: Evaluation) -> dict[str, Any]:
    """Every figure, for `--format json`."""
    return provenance(evaluation) | {
        "results": [_result(evaluation, row) for row in evaluation.rows],
        "baseline": asdict(evaluation.judge.baseline()),
        "distribution": evaluation.judge.distribution(),
        "notes": notes(evaluation),
    }


def _result(evaluation: Evaluation, row: Result | Failure) -> dict[str, Any]:
    values = figures(row) | {"options": row.entry.options}
    if isinstance(row, Result):
        values["folds"] = [
            {"fold": f.name, **asdict(f.metrics), "seconds": f.seconds, "details": f.details}
            for f in row.folds
        ]
        values["ties"] = row.ties
        values["per_class"] = evaluation.judge.graded(row.outcome).per_class()
        if not evaluation.experiment.method.multi_label:
            values["confusion"] = evaluation.judge.confusion(row.outcome.predicted).tolist()
        strengths = strength_per_rating(evaluation.experiment, row.outcome)
        values["strength"] = [asdict(strength) for strength in strengths]
    return values


def predictions(evaluation: Evaluation) -> Iterator[dict[str, Any]]:
    """A record for each backend and test document, in the order of the data."""
    experiment = evaluation.experiment
    corpus, plan, classes = experiment.corpus, experiment.plan, experiment.classes
    folds = plan.spread([split.name for split in plan.splits]).tolist()
    tested = plan.tested
    for result in evaluation.results:
        outcome = result.outcome
        said = given_labels(outcome.chosen, classes, multi_label=corpus.multi_label)
        numbers = np.column_stack([outcome.ratio, outcome.scores])
        for place in np.argsort(tested, kind="stable").tolist():
            ratio, *scores = (None if np.isnan(x) else x for x in numbers[place].tolist())
            yield {
                "backend": result.backend,
                "document": int(tested[place]),
                "row": corpus.rows[tested[place]],
                "fold": folds[place],
                "labels" if corpus.multi_label else "label": corpus.labels[tested[place]],
                "predicted": said[place],
                "ratio": ratio,
                "scores": dict(zip(classes, scores, strict=True)),
            }
