"""What fits chose or left out, in words."""

from collections.abc import Mapping, Sequence
from typing import Any


def summarise(fits: Sequence[Mapping[str, float | str]], options: Mapping[str, Any]) -> str:
    """Their `details()`, with a range where they differ. Options as given are left out."""
    parts = []
    for key in dict.fromkeys(key for details in fits for key in details):
        values = sorted({details[key] for details in fits if key in details})
        words = list(dict.fromkeys(map(_spell, values)))
        if not isinstance(values[0], str) and len(words) > 1:
            words = [f"{words[0]} to {words[-1]}"]
        if values != [options.get(key)]:
            parts.append(f"{key.replace('_', ' ')} {', '.join(words)}")
    return "; ".join(parts)


def _spell(value: float | str) -> str:
    if isinstance(value, str):
        return value
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"
