"""The conformance kit: what compsent relies on in a backend, as checks that can be run.

`compsent plugin check BACKEND` runs them all. With pytest, each is a case of its own:

    @pytest.mark.parametrize("case", cases("lz4", "lz4:level=3"), ids=str)
    def test_conformance(case):
        case.run()
"""

import traceback
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal
from unittest import SkipTest

from compsent.errors import InputError, describe
from compsent.estimator import CrossEntropyEstimator
from compsent.registry.specs import Spec
from compsent.testing import optional, required
from compsent.training.committee import Committee

__all__ = ["Case", "Outcome", "cases", "check"]


@dataclass(frozen=True)
class Outcome:
    """How one check went. `detail` is why it failed or was skipped, or else what it showed."""

    check: str
    status: Literal["passed", "failed", "skipped"]
    detail: str


@dataclass(frozen=True)
class Case:
    """One check of one backend."""

    name: str
    backend: CrossEntropyEstimator
    check: Callable[[CrossEntropyEstimator], None]

    @property
    def check_name(self) -> str:
        return self.check.__name__

    def __str__(self) -> str:
        return f"{self.name}-{self.check_name}"

    def run(self) -> None:
        """Raise AssertionError, or whatever the backend raises, if the backend fails."""
        self.check(self.backend)

    def outcome(self) -> Outcome:
        """Run the check, and report instead of raising."""
        name = self.check_name
        try:
            self.run()
        except SkipTest as reason:
            return Outcome(name, "skipped", str(reason))
        except (Exception, SystemExit) as error:
            return Outcome(name, "failed", self._explain(error))
        return Outcome(name, "passed", self.check.__doc__ or "")

    def _explain(self, error: BaseException) -> str:
        """The error, and the line of the backend's own code that it came from."""
        frames = list(traceback.walk_tb(error.__traceback__))
        modules = [(frame.f_globals.get("__name__", ""), frame, line) for frame, line in frames]
        package = type(self.backend).__module__.partition(".")[0]
        for module, frame, line in reversed(modules):
            if module.startswith(__name__) and isinstance(error, AssertionError):
                return str(error)
            if module.partition(".")[0] == package:
                return f"{describe(error)} (at {Path(frame.f_code.co_filename).name}:{line})"
        return describe(error)


def cases(*backends: str | CrossEntropyEstimator) -> list[Case]:
    """The checks that apply to each backend: a spec such as `"fk:order=8"`, or an estimator."""
    found = []
    for given in backends:
        backend = Spec.parse(given).create() if isinstance(given, str) else given
        if isinstance(backend, Committee):
            raise InputError(f"a committee is compsent's own; check {' and '.join(backend.names)}")
        name = given if isinstance(given, str) else type(given).__name__
        extras = [test for test, default in optional.CHECKS.items() if _replaces(backend, default)]
        found += [Case(name, backend, test) for test in [*required.CHECKS, *extras]]
    return found


def check(backend: str | CrossEntropyEstimator) -> list[Outcome]:
    """Run every check that applies to `backend`."""
    return [case.outcome() for case in cases(backend)]


def _replaces(backend: CrossEntropyEstimator, default: Callable[..., object]) -> bool:
    return getattr(type(backend), default.__name__, default) is not default
