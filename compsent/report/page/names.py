"""Names that are short enough for a chart, and still differ where the whole names do."""

import unicodedata
from collections.abc import Sequence
from itertools import accumulate
from os.path import commonprefix

from compsent.report.escaping import printable


def label(text: str, most: int = 26) -> str:
    """Users' text for a chart: spelt out, and without its middle if wider than `most` letters."""
    text = printable(text)
    widths = [1 + (unicodedata.east_asian_width(letter) in "WF") for letter in text]
    if sum(widths) <= most:
        return text
    head, tail = (sum(w < most / 2 for w in accumulate(widths[::way])) for way in (1, -1))
    return f"{text[:head]}…{text[-tail:]}"


def distinct_labels(names: Sequence[str], most: int = 26) -> list[str]:
    """A long spec loses the options that its backend's rows share, and then the options' names."""
    families: dict[str, list[str]] = {}
    for name in dict.fromkeys(names):
        families.setdefault(name.partition(":")[0], []).append(name)
    brief: dict[str, str] = {}
    for family in families.values():
        ways = family, _differing(family, with_keys=True), _differing(family, with_keys=False)
        fitting = next((way for way in ways if max(map(len, way)) <= most), ways[-1])
        brief |= dict(zip(family, fitting, strict=True))
    alike: dict[str, list[str]] = {}
    for name, text in brief.items():
        alike.setdefault(label(text, most), []).append(name)
    found: dict[str, str] = {}
    for text, group in alike.items():
        found |= dict(zip(group, _cores(group, most) if group[1:] else [text], strict=True))
    return [found[name] for name in names]


def _differing(family: list[str], *, with_keys: bool) -> list[str]:
    if len(family) == 1:
        return family
    specs = [name.split(":") for name in family]
    shared = set(specs[0][1:]).intersection(*specs)
    gap = ["…"] if shared else []
    return [
        ":".join(
            [
                head,
                *gap,
                *(o if with_keys else o.rpartition("=")[2] for o in options if o not in shared),
            ]
        )
        for head, *options in specs
    ]


def _cores(names: list[str], most: int) -> list[str]:
    """Their start, and the stretch from just before the place where they first differ."""
    head = most // 4
    start = max(head, len(commonprefix(names)) - head)  # noqa: RUF071
    cores = [f"{name[:head]}…{name[start : start + most - head - 2]}…" for name in names]
    return list(map(printable, cores if len(set(cores)) == len(names) else names))
