"""Panels as inline SVG and as files. Matplotlib's settings are left as they were found."""

import io
import re
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from markupsafe import Markup
from matplotlib import font_manager, style
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from compsent.files import PathLike, replacing
from compsent.report.page.names import label
from compsent.report.page.themes import with_dark_colours

INK, FAINT = "#1f2933", "#66727f"
_WIDTH = 4.5  # inches: two fit across a page, and one can still be read on a phone
_STYLE = {
    "axes.axisbelow": True,
    "axes.edgecolor": "#b4bcc5",
    "axes.grid": True,
    "axes.labelcolor": FAINT,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 10.5,
    "axes.titleweight": "bold",
    "font.size": 9.5,
    "grid.color": "#eaedf0",
    "legend.frameon": False,
    "pdf.fonttype": 42,  # publishers refuse the default, Type 3
    "svg.fonttype": "none",  # text stays text, and the viewer finds a font for any script
    "text.color": INK,
    "text.parse_math": False,
    **{f"{axis}tick.labelcolor": INK for axis in "xy"},
    **{f"{axis}tick.{kind}.size": 0 for axis in "xy" for kind in ("major", "minor")},
}
_FONTS = (
    *("Arial", "Liberation Sans", "DejaVu Sans"),
    *("Noto Sans CJK JP", "Noto Sans CJK SC", "Microsoft YaHei", "Arial Unicode MS"),
)
# Without dates, the same results give the same file.
_METADATA: dict[str, dict[str, Any]] = {
    "svg": dict.fromkeys(("Creator", "Date", "Format", "Type")),
    "pdf": {"CreationDate": None},
}


@dataclass(frozen=True)
class Panel:
    """One chart, not yet drawn."""

    title: str
    draw: Callable[[Axes], None]
    height: float = 3.2  # inches


def inline(panel: Panel, height: float) -> Markup:
    """An `<svg>` element. Matplotlib has escaped its text."""
    svg = _render([replace(panel, height=height)], "svg", titles=False).decode()
    svg = svg[svg.index("<svg") :]
    # Within a page, the style sheet would apply to everything, and the groups' ids would recur.
    svg = re.sub(r'<style.*?</style>|(?<=<g) id="[^"]*"', "", svg)
    return Markup(with_dark_colours(re.sub(r">\n\s*<", "><", svg)))


def save(panels: Sequence[Panel], path: PathLike) -> None:
    """Write the panels, two abreast, in the format that the suffix names."""
    picture = _render(panels, Path(path).suffix.lower()[1:], titles=True)
    with replacing(path) as file:
        file.write(picture)


def _render(panels: Sequence[Panel], format: str, *, titles: bool) -> bytes:
    columns = 3 if len(panels) == 3 else min(2, len(panels))
    heights = [
        max(panel.height for panel in panels[start : start + columns]) + 0.25 * titles
        for start in range(0, len(panels), columns)
    ]
    with _settings(format, salt=panels[0].title):
        figure = Figure((_WIDTH * columns, sum(heights)), layout="constrained")
        grid = figure.add_gridspec(len(heights), columns, height_ratios=heights, wspace=0.05)
        for number, panel in enumerate(panels):
            axes = figure.add_subplot(grid[divmod(number, columns)])
            panel.draw(axes)
            if titles:
                axes.set_title(label(panel.title, 50))
        picture = io.BytesIO()
        figure.savefig(picture, format=format, dpi=200, metadata=_METADATA.get(format))
    return picture.getvalue()


@contextmanager
def _settings(format: str, salt: str) -> Iterator[None]:
    """Our style on Matplotlib's defaults, whatever the user's own settings are."""
    installed = set(font_manager.get_font_names())
    # An SVG names fonts for its viewer, who may have other ones.
    fonts = ["sans-serif"] if format == "svg" else [name for name in _FONTS if name in installed]
    own = {"font.family": fonts, "font.sans-serif": _FONTS[:3], "svg.hashsalt": ascii(salt)}
    with style.context(["default", _STYLE, own]), warnings.catch_warnings():
        if format == "svg":
            warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not")
        yield
