"""The points of a scatter chart, and where their names go."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.colors import to_rgb
from matplotlib.lines import Line2D
from matplotlib.text import Annotation, Text
from matplotlib.transforms import Bbox

from compsent.report.page.names import distinct_labels
from compsent.report.page.series import Series

_MOST_LABELS = 40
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
_REACHES = (1, 2.5, 4.5, 7, 10)  # of those offsets; a name past the first has a line to its point


@dataclass(frozen=True)
class Point:
    """A row in a trade-off."""

    name: str
    brief: str  # enough beside another point of its series: the swept option's value
    series: Series
    x: float
    y: float
    on_front: bool


class PointNames(Artist):
    """Points' names, each put where it hides nothing, once the layout is known.

    The front is named first, as far from its points as that takes. Each series' best point has its
    full name. Any other name with no room is left out.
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
        for point, text in self._in_order():
            for reach in _REACHES if point.on_front else _REACHES[:1]:
                free = [
                    (line.intersects_bbox(box, filled=False), number, name, box)
                    for number, name in enumerate(self._candidates(point, text, reach))
                    if not (box := _extent(name, renderer)).count_overlaps(taken)
                    and room.count_contains(box.corners()) == 4
                ]
                if free:
                    *_, name, box = min(free)
                    name.draw(renderer)
                    taken.append(box.padded(radius / 2))
                    break

    def _in_order(self) -> list[tuple[Point, str]]:
        ranked = sorted(self._points, key=lambda point: (not point.on_front, -point.y))
        leaders = {point.series: point for point in reversed(ranked)}
        ranked.sort(key=lambda point: (not point.on_front, leaders[point.series] is not point))
        names = distinct_labels([point.name for point in ranked])
        briefs = distinct_labels([point.brief for point in ranked])
        return [
            (point, name if leaders[point.series] is point else brief)
            for number, (point, name, brief) in enumerate(zip(ranked, names, briefs, strict=True))
            if point.on_front or number < _MOST_LABELS
        ]

    def _candidates(self, point: Point, text: str, reach: float) -> Iterator[Annotation]:
        colour = [0.7 * part for part in to_rgb(point.series.colour)]
        pointer = {"arrowstyle": "-", "color": colour, "linewidth": 0.5, "shrinkA": 0, "shrinkB": 3}
        for (x, y), across, down in _PLACES:
            offset, arrow = (reach * x, reach * y), pointer if reach > 1 else None
            name = Annotation(text, (point.x, point.y), offset, "data", "offset points", arrow)
            name.set(ha=across, va=down, figure=self._chart.figure, color=colour, fontsize=8.5)
            name.axes = self._chart
            yield name


def _extent(name: Annotation, renderer: RendererBase) -> Bbox:
    """Of the text alone, without the line to its point."""
    name.update_positions(renderer)
    return Text.get_window_extent(name, renderer)
