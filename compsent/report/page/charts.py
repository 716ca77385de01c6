"""The kinds of chart. They know of names, numbers and colours, and nothing of backends."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import ceil, log10

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.backend_bases import RendererBase
from matplotlib.colors import to_rgb
from matplotlib.lines import Line2D
from matplotlib.text import Annotation
from matplotlib.ticker import LogLocator, MaxNLocator, NullFormatter, StrMethodFormatter
from matplotlib.transforms import Bbox, offset_copy

from compsent.report.page.canvas import FAINT, label
from compsent.report.page.series import Series

_MOST_LABELS = 40
_MOST_TICK_LETTERS = 60  # along the foot of a chart
# Where a point's name may go: the offset in points, and the name's own anchor.
_PLACES = (
    ((6, 0), "left", "center"),
    ((-6, 0), "right", "center"),
    ((0, 6), "center", "bottom"),
    ((0, -6), "center", "top"),
    ((4, -4), "left", "top"),
    ((-4, 4), "right", "bottom"),
    ((4, 4), "left", "bottom"),
    ((-4, -4), "right", "top"),
)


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


@dataclass(frozen=True)
class Point:
    """A row in a trade-off."""

    name: str
    brief: str  # enough beside another point of its series: the swept option's value
    series: Series
    x: float
    y: float
    on_front: bool


def name_rows(axes: Axes, names: Sequence[str]) -> None:
    """Put the names down the side, the first at the top, at y = 0, 1, 2 and so on."""
    axes.set_yticks(range(len(names)), [label(name) for name in names])
    axes.set_ylim(len(names) - 0.4, -0.6)
    axes.spines["left"].set_visible(False)


def legend(axes: Axes, lines: Sequence[tuple[str, Artist]]) -> None:
    """A key below the chart. Names are passed outright, or one like `_a` would be left out."""
    names = [label(name) for name, _ in lines]
    columns = min(5, 60 // (max(map(len, names)) + 7))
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
    axes.add_artist(_Names(axes, points, line))


class _Names(Artist):
    """Points' names, each put where it hides nothing, once the layout is known.

    Each series' best point is named first and in full, then the front, then the rest. A name with
    no room is left out.
    """

    zorder = 4

    def __init__(self, axes: Axes, points: Sequence[Point], line: Line2D) -> None:
        super().__init__()
        self.set_in_layout(False)
        self._chart, self._points, self._line = axes, points, line

    def draw(self, renderer: RendererBase) -> None:
        axes, radius = self._chart, self._chart.figure.dpi * 3 / 72  # 3 points
        room = axes.bbox.padded(radius)
        centres = axes.transData.transform([(point.x, point.y) for point in self._points])
        taken = [Bbox([centre - radius, centre + radius]) for centre in centres]
        line = self._line.get_path().transformed(axes.transData)
        ranked = sorted(self._points, key=lambda point: (not point.on_front, -point.y))
        leaders = {point.series: point for point in reversed(ranked)}
        ranked.sort(key=lambda point: leaders[point.series] is not point)
        for point in ranked[:_MOST_LABELS]:
            text = label(point.name if leaders[point.series] is point else point.brief)
            free = [
                (line.intersects_bbox(box, filled=False), number, name, box)
                for number, name in enumerate(self._candidates(point, text))
                if not (box := name.get_window_extent(renderer)).count_overlaps(taken)
                and room.count_contains(box.corners()) == 4
            ]
            if free:
                *_, name, box = min(free)
                name.draw(renderer)
                taken.append(box.padded(radius / 2))

    def _candidates(self, point: Point, text: str) -> list[Annotation]:
        style = {"color": [0.7 * part for part in to_rgb(point.series.colour)], "fontsize": 8.5}
        names = []
        for offset, across, down in _PLACES:
            name = Annotation(text, (point.x, point.y), offset, "data", "offset points")
            name.update({"ha": across, "va": down, "figure": self._chart.figure, **style})
            name.axes = self._chart
            names.append(name)
        return names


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
    names = [label(name, 14) for _, name in settings]
    step = ceil(len(names) * (max(map(len, names)) + 1) / _MOST_TICK_LETTERS)
    axes.set_xticks(range(0, len(names), step), names[::step])
    axes.set_xlabel(label(option))
    y.apply(axes.yaxis)
    legend(axes, drawn)
