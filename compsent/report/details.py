"""What fits chose or left out, in words."""

from collections.abc import Mapping, Sequence
from typing import Any


def summarise(fits: Sequence[Mapping[str, float | str]], options: Mapping[str, Any]) -> str:
    """Their `details()`, with a range where they differ. Options as given are left out."""
    parts = []
    for key in dict.fromkeys(key for details in fits for key in details):
        found = {details[key] for details in fits if key in details}
        numbers = sorted(value for value in found if not isinstance(value, str))
        words = list(dict.fromkeys(map(_spell, numbers)))
        if len(words) > 1:
            words = [f"{words[0]} to {words[-1]}"]
        words += sorted(value for value in found if isinstance(value, str))
        if list(found) != [options.get(key)]:
            parts.append(f"{key.replace('_', ' ')} {', '.join(words)}")
    return "; ".join(parts)


def _spell(value: float | str) -> str:
    if isinstance(value, str):
        return value
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"
