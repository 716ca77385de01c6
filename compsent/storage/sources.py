"""Storing the training text of a backend without a state, and noticing when its scores move.

A codec's scores come from an installed library. Under another build, such as zlib-ng, they differ,
and a decision rule that was learnt from the old ones would misread them.
"""

from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np

from compsent.arrays import Floats, State
from compsent.estimator import CrossEntropyEstimator
from compsent.examples import Examples, strata
from compsent.storage.archive import Archive
from compsent.training.source import Source

_PROBES = 6
_PROBE_CHARACTERS = 400


def source_arrays(source: Source, estimator: CrossEntropyEstimator) -> State:
    """The arrays of the folder `training`."""
    joined = "".join(source.texts).encode(errors="surrogatepass")
    memberships = source.examples.memberships
    return ({} if memberships is None else {"memberships": memberships}) | {
        "utf8": np.frombuffer(joined, dtype=np.uint8),
        "offsets": np.cumsum([0, *map(len, source.texts)]),
        "targets": source.examples.targets,
        "groups": source.examples.groups,
        "probe_scores": _probe_scores(source, estimator),
    }


def read_source(archive: Archive, classes: list[Any]) -> Source:
    """Raises ValueError if the arrays do not fit together."""
    stored = archive.arrays["training"]
    joined = stored["utf8"].tobytes().decode(errors="surrogatepass")
    offsets, targets, groups = (
        stored[name].astype(np.intp, casting="safe") for name in ("offsets", "targets", "groups")
    )
    if (offsets[0], offsets[-1]) != (0, len(joined)) or (offsets[1:] < offsets[:-1]).any():
        raise ValueError("its texts' offsets are out of order")
    count = len(offsets) - 1
    if (
        not targets.shape == groups.shape == (count,)
        or not 0 <= groups.min() <= groups.max() < count
    ):
        raise ValueError("its texts, classes and groups do not fit together")
    examples = Examples(np.arange(count), targets, classes, groups)
    if archive.header["multi_label"]:
        memberships = stored["memberships"].astype(bool).reshape(count, len(classes))
        examples = replace(examples, targets=strata(memberships), memberships=memberships)
    elif not np.array_equal(np.unique(targets), range(len(classes))):
        raise ValueError("its texts are not of its classes")
    texts = [joined[start:end] for start, end in pairwise(offsets.tolist())]
    return Source(texts, examples, archive.files)


def scores_have_moved(archive: Archive, source: Source, estimator: CrossEntropyEstimator) -> bool:
    """Whether the refitted estimator scores the probes otherwise than the saved one did."""
    saved = archive.arrays["training"].get("probe_scores")
    return saved is not None and not np.allclose(saved, _probe_scores(source, estimator), 1e-6, 0)


def _probe_scores(source: Source, estimator: CrossEntropyEstimator) -> Floats:
    """Of texts that are like the training texts, but not among them: their words, reversed."""
    step = max(1, len(source.texts) // _PROBES)
    chosen = [" ".join(source.texts[n * step : n * step + 4]) for n in range(_PROBES)]
    probes = [" ".join(reversed(text[:_PROBE_CHARACTERS].split())) for text in chosen]
    return np.asarray(estimator.estimate(probes), dtype=float)
