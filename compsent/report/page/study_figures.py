"""A study's learning curves and critical-difference diagrams."""

from functools import partial
from itertools import cycle
from math import ceil, inf

import numpy as np
from matplotlib.axes import Axes

from compsent.evaluation.study.grid import StudyGrid
from compsent.evaluation.study.statistics import Ranking
from compsent.report.page.canvas import FAINT, INK, Panel
from compsent.report.page.charts import AxisScale, curves
from compsent.report.page.names import label
from compsent.report.page.series import COLOURS, Series
from compsent.report.study import metric_name, size_name

_MOST_CURVES = 20
_LINE_INCHES = 0.22
_SIDEWAYS = 0.06  # of the width, over which curves are spread so that their bars stand apart


def colours(grid: StudyGrid) -> dict[str, str]:
    return dict(zip((entry.name for entry in grid.entries), cycle(COLOURS)))


def learning_curves(grid: StudyGrid) -> list[Panel]:
    """A panel for each corpus that has a result."""
    names = dict.fromkeys(cell.corpus for cell in grid.cells if cell.runs)
    height = 3.1 + _LINE_INCHES * ceil(min(len(grid.entries), _MOST_CURVES) / 3)
    return [Panel(name, partial(_curves, grid, name), height) for name in names]


def critical_differences(grid: StudyGrid) -> list[Panel]:
    """A panel for each size at which there are corpora and backends enough."""
    rankings = {size_name(shots): grid.ranking(shots) for shots in grid.sampling.shots}
    return [
        Panel(f"Mean ranks with {name}", partial(_diagram, own, colours(grid)), _height(own))
        for name, own in rankings.items()
        if own and own.can_be_tested
    ]


def main_panels(grid: StudyGrid) -> list[Panel]:
    """Curves need several sizes, but stand in where there is nothing else to draw."""
    diagrams = critical_differences(grid)
    has_curves = len(grid.sampling.shots) > 1 or not diagrams
    return (learning_curves(grid) if has_curves else []) + diagrams


def _curves(grid: StudyGrid, corpus: str, axes: Axes) -> None:
    """Of many backends, the best."""
    cells = [cell for cell in grid.cells if cell.corpus == corpus and cell.runs]
    ranked = dict.fromkeys(cell.backend for cell in sorted(cells, key=lambda c: -(c.mean or 0)))
    cells = [cell for cell in cells if cell.backend in list(ranked)[:_MOST_CURVES]]
    colour, drawn = colours(grid), {cell.shots for cell in cells}
    sizes = [shots for shots in grid.sampling.shots if shots in drawn]
    lines: dict[Series, dict[tuple[float, str], float]] = {}
    for cell in cells:
        line = lines.setdefault(Series(cell.backend, colour[cell.backend]), {})
        line[inf if cell.shots == "all" else cell.shots, str(cell.shots)] = cell.mean or 0
    curves(axes, lines, "training documents a class", AxisScale(metric_name(grid), percent=True))
    for number, (series, curve) in enumerate(zip(lines, list(axes.lines), strict=True)):
        own = [cell for cell in cells if cell.backend == series.name]
        aside = _SIDEWAYS * (len(sizes) - 0.5) * ((number + 0.5) / len(lines) - 0.5)
        places = np.array([sizes.index(cell.shots) for cell in own]) + aside
        means, spreads = np.array([(cell.mean, cell.sd or 0) for cell in own]).T
        curve.set_xdata(places)
        axes.vlines(places, means - spreads, means + spreads, series.colour, alpha=0.6, lw=1)


def _height(ranking: Ranking) -> float:
    return 1.1 + _LINE_INCHES * (ceil(len(ranking.backends) / 2) + len(ranking.cliques()) / 2)


def _diagram(ranking: Ranking, colour: dict[str, str], axes: Axes) -> None:
    """Demšar's: a line from each mean rank to its name, and a bar over those that do not differ."""
    ranks = sorted(ranking.mean_ranks.items(), key=lambda pair: pair[1])
    count, cliques, half = len(ranks), ranking.cliques(), ceil(len(ranks) / 2)
    margin, first_line = 0.03 * (count - 1), 1 + len(cliques) / 2
    for place, (name, rank) in enumerate(ranks):
        is_left = place < half
        depth = first_line + (place if is_left else count - 1 - place)
        edge = 1 - margin if is_left else count + margin
        axes.plot([rank, rank, edge], [0, depth, depth], color=colour[name], lw=1.3, clip_on=False)
        words, side = f"\xa0{label(name, 15)}\xa0", "right" if is_left else "left"
        axes.text(edge, depth, words, ha=side, va="center")
    for number, (start, end) in enumerate(cliques):
        span = [start - margin / 2, end + margin / 2]
        axes.plot(span, [(number + 1) / 2] * 2, color=INK, lw=3, clip_on=False)
    room = 0.6 * (count - 1)  # for the names
    axes.set(xlim=(1 - room, count + room), ylim=(first_line + half - 0.5, 0), yticks=[])
    axes.set_xticks(range(1, count + 1, ceil(count / 10)))
    axes.xaxis.tick_top()
    axes.tick_params(axis="x", length=4, color=FAINT)
    axes.grid(False)
    axes.spines[["left", "bottom"]].set_visible(False)
    axes.spines["top"].set(visible=True, bounds=(1, count))
    reach, p = ranking.critical_difference(), ranking.friedman()[1]
    axes.set_xlabel(f"critical difference {reach:.2f}; Friedman's p = {p:.2g}")
