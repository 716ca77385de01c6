"""An evaluation as records: its JSON document, and each prediction."""

import platform
from collections.abc import Iterable, Iterator
from dataclasses import asdict, fields
from importlib import metadata
from typing import Any

import numpy as np

from compsent.evaluation.compare import Evaluation
from compsent.evaluation.entries import Entry
from compsent.evaluation.metrics import Metrics
from compsent.evaluation.results import Failure, Result
from compsent.evaluation.strength import strength_per_rating
from compsent.examples import given_labels
from compsent.registry.specs import identify
from compsent.report.captions import notes
from compsent.version import __version__

_LIBRARIES = ("numpy", "scipy", "scikit-learn", "pyppmd", "zstandard", "brotli")


def figures(row: Result | Failure) -> dict[str, Any]:
    """A row's plain values, the same keys whether it finished or not."""
    own = ("seconds", "best", "differs_from_best", "p", "mcnemar_p", "wilcoxon_p")
    if isinstance(row, Failure):
        blank = dict.fromkeys([*(field.name for field in fields(Metrics)), "low", "high", *own])
        return {"backend": row.backend, **blank, "error": row.error}
    low, high = row.interval
    values = asdict(row.metrics) | {"low": low, "high": high} | {k: getattr(row, k) for k in own}
    return {"backend": row.backend, **values, "error": None}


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
