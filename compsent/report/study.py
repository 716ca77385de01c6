"""A study as tables."""

from typing import Any

from compsent.evaluation.significance import ALPHA
from compsent.evaluation.study.cells import Cell
from compsent.evaluation.study.grid import StudyGrid
from compsent.evaluation.study.sampling import Shots
from compsent.report.details import summarise
from compsent.report.table import Column, Table

_FIGURES = ("corpus", "backend", "shots", "metric", "mean", "sd", "best", "p", "seconds", "error")
_MOST_BACKENDS_ACROSS = 8


def metric_name(grid: StudyGrid) -> str:
    metrics = dict.fromkeys(cell.metric for cell in grid.cells if cell.runs) or ["accuracy"]
    return " or ".join(metrics).replace("_", " ").replace("f1", "F")


def title(grid: StudyGrid) -> str:
    sampling, name = grid.sampling, metric_name(grid)
    runs = f", mean ± standard deviation of {sampling.repeats} runs" if sampling.repeats > 1 else ""
    capped = f"; {sampling.test_size:,} test documents at most" if sampling.test_size else ""
    protocol = "; the paper's protocol" if grid.method.paper else ""
    return f"{name[0].upper()}{name[1:]} in per cent{runs}{capped}{protocol}"


def size_name(shots: Shots) -> str:
    return "all documents" if shots == "all" else f"{shots} shot{'s' * (shots > 1)}"


def figures(cell: Cell) -> dict[str, Any]:
    return {key: getattr(cell, key) for key in _FIGURES}


def by_cell(grid: StudyGrid) -> Table:
    """A row for each cell, for programs."""
    rows = [figures(cell) | {"runs": len(cell.runs)} for cell in grid.cells]
    return Table([Column(key, key) for key in (*_FIGURES, "runs")], rows, notes=notes(grid))


def tables(grid: StudyGrid) -> list[Table]:
    """The means, and then the ranks if there is more than one row to rank on."""
    has_ranks = len(grid.blocks) > 1 and len(grid.entries) > 1 and grid.ranking()
    return [means(grid), *([ranks(grid)] if has_ranks else [])]


def means(grid: StudyGrid) -> Table:
    """A column for each backend or, if they are many, a row."""
    names, blocks = [entry.name for entry in grid.entries], list(grid.blocks.values())
    heads = [{"corpus": corpus, "shots": str(shots)} for corpus, shots in grid.blocks]
    if len(names) > max(_MOST_BACKENDS_ACROSS, len(blocks)):
        heads, blocks = (
            [{"backend": name} for name in names],
            list(map(list, zip(*blocks, strict=True))),
        )
        names = [c if grid.sampling.shots == ("all",) else f"{c}, {n}" for c, n in grid.blocks]
    columns = [Column(key, key, "{}" if key == "shots" else None) for key in heads[0]]
    columns += [Column(f"cell{n}", name, "{}") for n, name in enumerate(names)]
    rows: list[dict[str, Any]] = [
        head
        | {f"cell{n}": _in_words(cell) for n, cell in enumerate(block)}
        | {"bold": [f"cell{n}" for n, cell in enumerate(block) if cell.best]}
        for head, block in zip(heads, blocks, strict=True)
    ]
    return Table(columns, rows, title(grid), notes(grid))


def _in_words(cell: Cell) -> str:
    if cell.mean is None:
        return "no result"
    spread = "" if cell.sd is None else f" ± {100 * cell.sd:.1f}"
    return f"{'*' * cell.is_worse}{100 * cell.mean:.1f}{spread}"


def ranks(grid: StudyGrid) -> Table:
    """Mean ranks at each size and over all, with the tests across corpora as notes."""
    rankings = {size_name(shots): grid.ranking(shots) for shots in grid.sampling.shots}
    lines = [
        f"With {name}: Friedman's p = {own.friedman()[1]:.3g} on {len(own.figures)} corpora. Ranks "
        f"more than {own.critical_difference():.2f} apart differ, by Nemenyi's test."
        for name, own in rankings.items()
        if own and own.can_be_tested
    ]
    if len(rankings) > 1:
        rankings["overall"] = grid.ranking()
    if grid.failures:
        lines.append("Ranks leave out backends without any result, and then rows with a gap.")
    found = {name: ranking.mean_ranks for name, ranking in rankings.items() if ranking}
    rows = [
        {"backend": entry.name} | {name: own.get(entry.name) for name, own in found.items()}
        for entry in grid.entries
    ]
    columns = [Column(name, name, "{:.2f}", best=min) for name in found]
    return Table([Column("backend", "backend"), *columns], rows, "Mean ranks; 1 is best", lines)


def notes(grid: StudyGrid) -> list[str]:
    """What a reader of the means must know."""
    lines = [f"{cell.backend} on {cell.corpus}: {cell.error}" for cell in grid.failures]
    for name, corpus in grid.corpora.items():
        lines += [f"{name}: {note}" for draw in corpus.draws for note in draw.plan.notes]
        if corpus.overlap:
            lines.append(
                f"{name}: test texts with a copy in training, at most: {corpus.overlap:,}."
            )
        if len(corpus.draws) < grid.sampling.repeats * len(grid.sampling.shots):
            lines.append(f"{name}: with all documents, its own split gives one run.")
    if any(entry.swept for entry in grid.entries):
        lines.append("Picking the best of a sweep by these figures is optimistic; --tune is not.")
    for row, entry in enumerate(grid.entries):
        for (name, shots), block in grid.blocks.items() if entry.rivals else ():
            fits = [details for own in block[row].repetitions for details in own.details]
            choices = [
                {k: v for k, v in fit.items() if k in entry.details(entry.estimator, {})}
                for fit in fits
            ]
            if chosen := summarise(choices, {}):
                lines.append(f"{entry.name} on {name}, {size_name(shots)}: {chosen}")
    if any(cell.is_worse for cell in grid.cells):
        lines.append(
            f"*: worse than the best, by a paired t-test with Holm's correction (p < {ALPHA})."
        )
    return list(dict.fromkeys(lines))
