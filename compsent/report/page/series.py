"""Which rows belong together: those of one sweep make a curve, and share a colour."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import cycle

from compsent.evaluation.entries import Entry
from compsent.registry.specs import Spec

# The first seven stay apart with the common kinds of colour blindness.
COLOURS = (
    *("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#332288"),
    *("#882255", "#7a8b1f", "#8c613c"),
)


@dataclass(frozen=True)
class Series:
    """The curve that a row is on. A row that was not swept is a series of its own."""

    name: str
    colour: str
    option: str | None = None  # the one that varies along the curve


def series(entries: Sequence[Entry]) -> dict[str, Series]:
    """Each row's series, by the row's name.

    Of several swept options, the one with most values runs along the curve, and the others tell
    curves apart.
    """
    specs = {entry.name: Spec.parse(entry.name) for entry in entries if entry.swept}
    values: dict[tuple[str, ...], set[str]] = {}
    for spec in specs.values():
        for key, value in spec.options.items():
            values.setdefault((key, spec.name, *spec.options), set()).add(value)

    found: dict[str, Series] = {}
    known: dict[tuple[str, str | None], Series] = {}
    colours = cycle(COLOURS)
    for entry in entries:
        name, option = entry.name, None
        if name in specs:
            spec = specs[name]
            counts = {key: len(values[key, spec.name, *spec.options]) for key in spec.options}
            option = max(counts, key=counts.__getitem__)
            name = str(Spec(spec.name, {k: v for k, v in spec.options.items() if k != option}))
        if (name, option) not in known:
            known[name, option] = Series(name, next(colours), option)
        found[entry.name] = known[name, option]
    return found


def setting(entry: Entry, option: str) -> tuple[float, str]:
    """A swept option's value, as a key that sorts numbers before words, and as it was typed."""
    value = entry.estimator.options[option]
    number = value if isinstance(value, int | float) else float("inf")
    return number, Spec.parse(entry.name).options[option]
