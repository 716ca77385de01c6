"""A study for programs: its JSON document, and its draws."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from compsent.evaluation.study.grid import StudyGrid
from compsent.evaluation.study.statistics import Ranking
from compsent.report.comparison_records import versions
from compsent.report.study import figures, notes


def document(grid: StudyGrid) -> dict[str, Any]:
    """Every figure, for `--format json`."""
    overall, by_size = grid.ranking(), {n: grid.ranking(n) for n in grid.sampling.shots}
    return {
        "cells": [
            figures(cell) | {"runs": cell.runs, "repetitions": list(map(asdict, cell.repetitions))}
            for cell in grid.cells
        ],
        "ranks": overall.mean_ranks if overall else {},
        "tests": [{"shots": shots, **_tests(own)} for shots, own in by_size.items() if own],
        "corpora": {
            name: {key: value for key, value in vars(corpus).items() if key != "draws"}
            for name, corpus in grid.corpora.items()
        },
        "backends": {entry.name: entry.options for entry in grid.entries},
        "sampling": asdict(grid.sampling),
        "method": asdict(grid.method) | {"scheme": grid.scheme},
        "versions": versions(grid.entries),
        "notes": notes(grid),
    }


def _tests(ranking: Ranking) -> dict[str, Any]:
    found = {"corpora": len(ranking.figures), "ranks": ranking.mean_ranks}
    if not ranking.can_be_tested:
        return found
    return found | {
        "friedman": dict(zip(("statistic", "p"), ranking.friedman(), strict=True)),
        "critical_difference": ranking.critical_difference(),
        "nemenyi": [{"backends": pair, "p": p} for pair, p in ranking.nemenyi().items()],
    }


def draw_records(grid: StudyGrid) -> Iterator[dict[str, Any]]:
    """A record for each document of each split. `document` counts from 0 in its corpus."""
    for name, corpus in grid.corpora.items():
        for draw in corpus.draws:
            run = {"corpus": name, "shots": str(draw.shots), "repeat": draw.repeat}
            for split in draw.plan.splits:
                for side, rows in {"train": split.train, "test": split.test}.items():
                    for row in rows.tolist():
                        yield run | {"fold": split.name, "split": side, "document": row}
