"""The charts of a comparison and of a benchmark."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

import numpy as np
from matplotlib.axes import Axes

from compsent.evaluation.bench.benchmark import Benchmark
from compsent.evaluation.compare import Evaluation
from compsent.evaluation.entries import Entry
from compsent.evaluation.pareto import front
from compsent.evaluation.results import Result
from compsent.evaluation.strength import Strength, strength_per_rating
from compsent.report.captions import measure_title
from compsent.report.page import charts
from compsent.report.page.canvas import FAINT, INK, Panel
from compsent.report.page.charts import AxisScale
from compsent.report.page.confidence import ConfidenceCharts
from compsent.report.page.points import Point
from compsent.report.page.series import COLOURS, Series, series, setting
from compsent.report.page.views import MOST_ROWS, is_of_saved_models, leaders

_RATIO = AxisScale("compression ratio")
_SPEEDS = {
    plane: AxisScale(f"{plane}, MB/s", log=True) for plane in ("compression", "decompression")
}
_SHORTEST_TIME = 1e-3  # seconds; a logarithmic axis has no zero
_MOST_LINES = 4  # where each backend has a chart or a curve of its own


class Figures:
    """Each method gives the panels that the results allow, which may be none."""

    def __init__(self, found: Evaluation | Benchmark) -> None:
        self._benchmark = found if isinstance(found, Benchmark) else None
        self._evaluation = found.evaluation if isinstance(found, Benchmark) else found
        self._series = series([row.entry for row in found.rows])
        self._results = leaders(self._evaluation.results) if self._evaluation else []
        self._interrupted = found.interrupted
        metric, measure = "accuracy", "accuracy"
        if self._evaluation:
            metric = self._evaluation.judge.metric
            measure = measure_title(self._evaluation, metric)
        self._scale = AxisScale(measure, percent=metric == "accuracy")
        self._title = measure[0].upper() + measure[1:]

    def main(self) -> list[Panel]:
        """The figure for a paper."""
        if self._benchmark:
            panels = self.speeds() + self.time()
        elif self._evaluation and is_of_saved_models(self._evaluation):
            panels = self.ranking() + self.confidence(self._evaluation).panels()
        else:
            panels = self.ranking() + self.time() + self.sweeps()
        return panels or [Panel("No backend finished", Axes.set_axis_off, 0.5)]

    def ranking(self) -> list[Panel]:
        """The measure that ranks the rows, and its intervals."""

        def draw(axes: Axes, y: int, result: Result) -> None:
            span, colour = result.interval, self._colour(result)
            axes.plot(span, (y, y), color=colour, linewidth=5, alpha=0.3, solid_capstyle="butt")
            axes.plot(result.score, y, "o", color=colour, markersize=6)
            figure = format(result.score, ".1%" if self._scale.percent else ".3f")
            beside = ("axes fraction", "data")
            axes.annotate(figure, (1.01, y), xycoords=beside, va="center")

        return self._by_row(f"{self._title}, with 95% intervals", draw)

    def folds(self) -> list[Panel]:
        """Each fold's measure, and the pooled one."""

        def draw(axes: Axes, y: int, result: Result) -> None:
            scores = [getattr(fold.metrics, result.metric) or 0 for fold in result.folds]
            ys = y + np.linspace(-0.2, 0.2, len(scores))  # so that equal folds all show
            axes.scatter(scores, ys, s=22, color=self._colour(result), alpha=0.6, linewidths=0)
            axes.plot([result.score] * 2, (y - 0.33, y + 0.33), color=INK, linewidth=1.5)

        several = self._results and len(self._results[0].folds) > 1
        return self._by_row(f"{self._title} in each fold", draw) if several else []

    def _by_row(self, title: str, draw_row: Callable[[Axes, int, Result], None]) -> list[Panel]:
        shown = self._results[:MOST_ROWS]

        def draw(axes: Axes) -> None:
            for y, result in enumerate(shown):
                draw_row(axes, y, result)
            charts.name_rows(axes, [result.backend for result in shown])
            self._scale.apply(axes.xaxis)

        if len(shown) < len(self._results):
            title += f": the best {len(shown)} of {len(self._results)}"
        return [Panel(title, draw, max(3.2, 0.7 + 0.2 * len(shown)))] if shown else []

    def time(self) -> list[Panel]:
        """The measure against time."""
        best = front([(result.score, -result.seconds) for result in self._results])
        points = [
            self._point(r.entry, max(r.seconds, _SHORTEST_TIME), r.score, on_front)
            for r, on_front in zip(self._results, best, strict=True)
        ]
        seconds = AxisScale("seconds to train and test", log=True)
        return _trade_off(f"{self._title} against time", points, seconds, self._scale)

    def speeds(self) -> list[Panel]:
        """Compression ratio against each speed."""
        if not self._benchmark:
            return []
        rows, panels = list(zip(self._benchmark.rows, self._benchmark.fronts, strict=True)), []
        for plane, scale in _SPEEDS.items():
            points = [
                self._point(row.entry, place[1], place[0], plane in fronts)
                for row, fronts in rows
                if (place := row.trade_offs()[plane])
            ]
            panels += _trade_off(f"Ratio against {plane} speed", points, scale, _RATIO)
        return panels

    def sweeps(self) -> list[Panel]:
        """For each measure, a chart of each swept option."""
        panels = []
        if self._benchmark:
            rows = self._benchmark.rows
            speeds = [(r.entry, r.measurement.compression.median) for r in rows if r.measurement]
            panels += self._curves("Ratio", _RATIO, [(r.entry, r.ratio) for r in rows if r.ratio])
            panels += self._curves("Compression speed", _SPEEDS["compression"], speeds)
        scores = [(result.entry, result.score) for result in self._results]
        return panels + self._curves(self._title, self._scale, scores)

    def _curves(
        self, title: str, y: AxisScale, values: Sequence[tuple[Entry, float]]
    ) -> list[Panel]:
        options: dict[str, dict[Series, dict[tuple[float, str], float]]] = {}
        for entry, value in sorted(values, key=lambda pair: -pair[1]):
            if option := (curve := self._series[entry.name]).option:
                line = options.setdefault(option, {}).setdefault(curve, {})
                line[setting(entry, option)] = value
        panels = []
        for option, lines in options.items():
            shown = dict(list(lines.items())[: len(COLOURS)])
            some = f": the best {len(shown)} of {len(lines)}" if len(shown) < len(lines) else ""
            draw = partial(charts.curves, lines=shown, option=option, y=y)
            panels.append(Panel(f"{title} by {option}{some}", draw, 3.3 + 0.08 * len(shown)))
        return panels

    def strength(self) -> list[Panel]:
        """A chart for each of the best few backends, as their scales differ widely."""
        if not self._evaluation:
            return []
        return [
            Panel(result.backend, partial(_strength, found=found, colour=self._colour(result)), 2.5)
            for result in self._best_few()
            if len(found := strength_per_rating(self._evaluation.experiment, result.outcome)) > 1
        ]

    def confidence(self, evaluation: Evaluation) -> ConfidenceCharts:
        """What the probabilities of the best few backends are worth."""
        colours = {name: own.colour for name, own in self._series.items()}
        may_run = not self._interrupted
        return ConfidenceCharts(evaluation.judge, self._best_few(), colours, may_run=may_run)

    def _best_few(self) -> list[Result]:
        """One row of each sweep."""
        best: dict[Series, Result] = {}
        for result in self._results:
            best.setdefault(self._series[result.backend], result)
        return list(best.values())[:_MOST_LINES]

    def distribution(self) -> list[Panel]:
        """Class shares on the two sides of a single split."""
        if not (sides := self._evaluation and self._evaluation.judge.distribution()):
            return []
        train, test = sides.values()
        commonest = set(sorted(train, key=lambda c: -train[c] - test[c])[:MOST_ROWS])
        shown = [name for name in train if name in commonest]
        some = f": the {len(shown)} commonest classes" if len(shown) < len(train) else ""
        draw = partial(_shares, sides=sides, classes=shown)
        return [Panel(f"Class shares{some}", draw, 1.4 + 0.27 * len(shown))]

    def _colour(self, result: Result) -> str:
        return self._series[result.backend].colour

    def _point(self, entry: Entry, x: float, y: float, on_front: bool) -> Point:
        own = self._series[entry.name]
        brief = setting(entry, own.option)[1] if own.option else entry.name
        return Point(entry.name, brief, own, x, y, on_front)


def _trade_off(title: str, points: list[Point], x: AxisScale, y: AxisScale) -> list[Panel]:
    return [Panel(title, partial(charts.trade_off, points=points, x=x, y=y))] if points else []


def _strength(axes: Axes, found: Sequence[Strength], colour: str) -> None:
    ratings, mean, deviation = np.array([(s.rating, s.mean, s.deviation) for s in found]).T
    axes.axhline(0, color=FAINT, linewidth=0.8)
    axes.fill_between(ratings, mean - deviation, mean + deviation, color=colour, alpha=0.15, lw=0)
    axes.plot(ratings, mean, "o-", color=colour, markersize=4, linewidth=1.6)
    if len(ratings) <= 11:
        axes.set_xticks(ratings)
    AxisScale("rating").apply(axes.xaxis)
    AxisScale("strength").apply(axes.yaxis)


def _shares(axes: Axes, sides: Mapping[str, Mapping[str, int]], classes: Sequence[str]) -> None:
    key = []
    for (side, counts), shift, colour in zip(sides.items(), (-0.19, 0.19), COLOURS, strict=False):
        shares = np.array([counts[name] for name in classes]) / sum(counts.values())
        bars = axes.barh(np.arange(len(classes)) + shift, shares, 0.36, color=colour)
        key.append((side, bars[0]))
    charts.name_rows(axes, classes)
    axes.yaxis.grid(False)
    AxisScale("share of documents", percent=True).apply(axes.xaxis)
    charts.legend(axes, key)
