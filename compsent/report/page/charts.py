"""The kinds of chart. They know of names, numbers and colours, and nothing of backends."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import ceil, log10

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.ticker import LogLocator, MaxNLocator, NullFormatter, StrMethodFormatter
from matplotlib.transforms import offset_copy

from compsent.report.page.canvas import FAINT
from compsent.report.page.names import distinct_labels, label
from compsent.report.page.points import Point, PointNames
from compsent.report.page.series import Series

_MOST_TICK_LETTERS = 60  # along the foot of a chart


@dataclass(frozen=True)
class AxisScale:
    """What an axis measures."""

    title: str
    percent: bool = False
    log: bool = False

    def apply(self, axis: Axis) -> None:
        """Call this once the data is drawn."""
        axis.set_label_text(self.title)
        axis.set_major_formatter(StrMethodFormatter("{x:,g}"))
        if self.percent:
            axis.set_major_locator(MaxNLocator("auto", steps=[1, 2, 5, 10]))
            axis.set_major_formatter(lambda x, _: f"{100 * x:g}%" if 0 <= round(x, 9) <= 1 else "")
        if self.log:
            axis.axes.set(**{f"{axis.axis_name}scale": "log"})  # type: ignore[attr-defined]
            low, high = axis.get_data_interval()
            decades = log10(high / low)
            steps = (1,) if decades > 2.2 else (1, 2, 5) if decades > 0.9 else (1, 1.5, 2, 3, 5, 7)
            axis.set_major_locator(LogLocator(subs=steps))
            axis.set_major_formatter(StrMethodFormatter("{x:,g}"))
            axis.set_minor_formatter(NullFormatter())


def name_rows(axes: Axes, names: Sequence[str]) -> None:
    """Put the names down the side, the first at the top, at y = 0, 1, 2 and so on."""
    axes.set_yticks(range(len(names)), distinct_labels(names))
    axes.set_ylim(len(names) - 0.4, -0.6)
    axes.spines["left"].set_visible(False)


def legend(axes: Axes, lines: Sequence[tuple[str, Artist]]) -> None:
    """A key below the chart. Names are passed outright, or one like `_a` would be left out."""
    names = distinct_labels([name for name, _ in lines])
    columns = min(4, 60 // (max(map(len, names)) + 7))
    below = offset_copy(axes.transAxes, axes.get_figure(root=True), y=-28, units="points")
    key = axes.legend([line for _, line in lines], names, loc="upper center", ncols=columns)
    key.set_bbox_to_anchor((0.5, 0), below)


def trade_off(axes: Axes, points: Sequence[Point], x: AxisScale, y: AxisScale) -> None:
    """Named points, filled if they are on the Pareto front, which a line joins."""
    points = sorted(points, key=lambda point: point.on_front)  # the front is drawn on top
    best = sorted((point.x, point.y) for point in points if point.on_front)
    [line] = axes.plot([x for x, _ in best], [y for _, y in best], "--", color=FAINT, linewidth=1)
    axes.scatter(
        [point.x for point in points],
        [point.y for point in points],
        s=38,
        facecolors=[point.series.colour if point.on_front else "white" for point in points],
        edgecolors=[point.series.colour for point in points],
        linewidths=1.4,
        zorder=3,
    )
    axes.margins(0.14, 0.12)
    x.apply(axes.xaxis)
    y.apply(axes.yaxis)
    axes.add_artist(PointNames(axes, points, line))


def curves(
    axes: Axes, lines: Mapping[Series, Mapping[tuple[float, str], float]], option: str, y: AxisScale
) -> None:
    """A line for each series. The option's values are evenly spaced, in order."""
    settings = sorted({setting for line in lines.values() for setting in line})
    place = {setting: number for number, setting in enumerate(settings)}
    drawn: list[tuple[str, Artist]] = []
    for series, line in lines.items():
        xs, ys = zip(*sorted((place[key], value) for key, value in line.items()), strict=True)
        # Colours come round again after ten series.
        shape = "s--" if series.colour in [other.get_color() for other in axes.lines] else "o-"
        [curve] = axes.plot(xs, ys, shape, color=series.colour, markersize=4, linewidth=1.6)
        drawn.append((series.name, curve))
    names = distinct_labels([name for _, name in settings], 14)
    step = ceil(len(names) * (max(map(len, names)) + 1) / _MOST_TICK_LETTERS)
    axes.set_xticks(range(0, len(names), step), names[::step])
    axes.set_xlabel(label(option))
    y.apply(axes.yaxis)
    legend(axes, drawn)
