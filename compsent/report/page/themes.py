"""A chart's colours for a dark screen."""

import colorsys
import re
from functools import cache

from matplotlib.colors import to_hex, to_rgb

_DARK_PAPER = "#14181d"  # as in page.css
_PAINT = re.compile(r"(fill|stroke): (#[0-9a-f]{6})")
_TAG = re.compile(r"<[^>]*>")


def with_dark_colours(svg: str) -> str:
    """Each colour gets a dark twin. A browser without `light-dark` keeps the first declaration."""

    def both(paint: re.Match[str]) -> str:
        return f"{paint[0]}; {paint[1]}: light-dark({paint[2]}, {_on_dark(paint[2])})"

    return _TAG.sub(lambda tag: _PAINT.sub(both, tag[0]), svg)


@cache
def _on_dark(colour: str) -> str:
    """Greys are reversed, and other colours are lightened."""
    if colour == "#ffffff":
        return _DARK_PAPER
    parts = to_rgb(colour)
    hue, lightness, saturation = colorsys.rgb_to_hls(*parts)
    is_grey = max(parts) - min(parts) < 0.11
    lightness = min(1.1 - lightness, 0.9) if is_grey else max(lightness, 0.62)
    return to_hex(colorsys.hls_to_rgb(hue, lightness, min(saturation, 0.7)))
