"""The charts of precision against coverage, and of calibration."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from matplotlib.artist import Artist
from matplotlib.axes import Axes

from compsent.evaluation.answers import Answers
from compsent.evaluation.confidence import Claims, calibrated_anew, is_calibrated
from compsent.evaluation.findings import Answered
from compsent.evaluation.judge import Judge
from compsent.evaluation.results import Result
from compsent.report.page import charts
from compsent.report.page.canvas import FAINT, Panel
from compsent.report.page.charts import AxisScale

_PRECISION = AxisScale("precision", percent=True)
_HEIGHT = 3.5


@dataclass(frozen=True)
class _Line:
    name: str
    colour: str
    answers: Answers


class ConfidenceCharts:
    """Of a few results, the best first. With `may_run`, the best is calibrated if it was not."""

    def __init__(
        self, judge: Judge, results: Sequence[Result], colours: Mapping[str, str], *, may_run: bool
    ) -> None:
        self._judge, self._results = judge, results
        self._lines = [_Line(r.backend, colours[r.backend], r.outcome) for r in results]
        self.calibrated: list[_Line] = []
        for number, (result, line) in enumerate(zip(results, self._lines, strict=True)):
            if is_calibrated(judge, result):
                self.calibrated.append(line)
            elif may_run and number == 0 and (answers := calibrated_anew(judge, result)):
                self._lines[0] = _Line(line.name, line.colour, answers)
                self.calibrated.append(self._lines[0])

    @property
    def uncalibrated(self) -> list[str]:
        drawn = {line.name for line in self.calibrated}
        return [line.name for line in self._lines if line.name not in drawn]

    def panels(self) -> list[Panel]:
        experiment, found = self._judge.experiment, []
        target, multi_label = experiment.target, experiment.method.multi_label
        if not multi_label:
            found.append(Panel("Precision against coverage", self._coverage, _HEIGHT))
        if self.calibrated:
            found.append(Panel("Calibration", self._calibration, _HEIGHT))
        is_after_one = self._judge.metric != "accuracy" or experiment.method.precision
        if multi_label or (target is not None and is_after_one):
            of = "all labels" if target is None else experiment.classes[target]
            draw = partial(self._recall, target)
            found.append(Panel(f"Precision against recall, of {of}", draw, _HEIGHT))
        return found if self._lines else []

    def _coverage(self, axes: Axes) -> None:
        key: list[tuple[str, Artist]] = []
        for line, result in zip(self._lines, self._results, strict=True):
            coverage, _, precision = Claims.of_first_choices(
                self._judge, line.answers
            ).by_threshold()
            dot = "o" if len(coverage) == 1 else ""
            [drawn] = axes.plot(coverage, precision, marker=dot, color=line.colour)
            key.append((line.name, drawn))
            if (own := Answered.of(self._judge, result)).precision and own.coverage < 1:
                axes.plot(own.coverage, own.precision, "o", color=line.colour, markersize=7)
        _finish(axes, AxisScale("coverage: the share answered", percent=True), _PRECISION, key)

    def _recall(self, target: int | None, axes: Axes) -> None:
        key: list[tuple[str, Artist]] = []
        for line in self._lines:
            _, recall, precision = Claims.of_labels(
                self._judge, line.answers, target
            ).by_threshold()
            [drawn] = axes.plot(recall, precision, color=line.colour)
            key.append((line.name, drawn))
        _finish(axes, AxisScale("recall", percent=True), _PRECISION, key)

    def _calibration(self, axes: Axes) -> None:
        judge = self._judge
        key: list[tuple[str, Artist]] = []
        for line in self.calibrated:
            if judge.experiment.method.multi_label:
                claims = Claims.of_labels(judge, line.answers, None)
            else:
                claims = Claims.of_first_choices(judge, line.answers)
            said, right, counts = claims.by_tenth()
            [drawn] = axes.plot(said, right, color=line.colour, linewidth=1.2)
            areas = 8 + 80 * (counts / counts.max(initial=1)) ** 0.5
            axes.scatter(said, right, areas, color=line.colour, linewidths=0, zorder=3)
            key.append((line.name, drawn))
        lowest = 0 if judge.experiment.method.multi_label else 1 / len(judge.experiment.classes)
        axes.plot([lowest, 1], [lowest, 1], "--", color=FAINT, linewidth=1, zorder=1)
        x, y = (AxisScale(title, percent=True) for title in ("probability given", "share right"))
        _finish(axes, x, y, key)


def _finish(axes: Axes, x: AxisScale, y: AxisScale, key: list[tuple[str, Artist]]) -> None:
    x.apply(axes.xaxis)
    y.apply(axes.yaxis)
    charts.legend(axes, key)
