"""The one hook through which every backend, built in or not, is registered."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

import pluggy

if TYPE_CHECKING:
    from compsent.estimator import CrossEntropyEstimator

hookspec = pluggy.HookspecMarker("compsent")
hookimpl = pluggy.HookimplMarker("compsent")


@hookspec
def compsent_backends() -> Mapping[str, "type[CrossEntropyEstimator] | str"]:
    """Backends by name: each a class, or `"module:Class"` to import it only when it is used."""
    raise NotImplementedError
