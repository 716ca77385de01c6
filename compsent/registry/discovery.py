"""Finding backends. A broken plugin is recorded as a problem and harms nothing else."""

import pkgutil
import re
import sys
from collections.abc import Mapping
from contextlib import redirect_stdout, suppress
from dataclasses import dataclass, field
from functools import cache
from importlib import metadata

import pluggy

from compsent.errors import InputError, describe
from compsent.estimator import CrossEntropyEstimator
from compsent.registry import built_in as own_backends
from compsent.registry import hook

BUILT_IN = "compsent"


@dataclass(frozen=True)
class Backend:
    """A registered name, and the package that registered it."""

    name: str
    package: str
    target: type[CrossEntropyEstimator] | str

    def is_for(self, kind: type) -> bool:
        """Whether this is the class that it names, also through a package that re-exports it."""
        if not isinstance(self.target, str):
            return self.target is kind
        module = self.target.partition(":")[0]
        if module not in sys.modules and not kind.__module__.startswith(f"{module}."):
            return False  # so that no other backend is imported
        with suppress(InputError):
            return self.load() is kind
        return False

    def load(self) -> type[CrossEntropyEstimator]:
        """The estimator class, imported now if need be."""
        try:
            found = self.target
            if isinstance(found, str):
                with redirect_stdout(sys.stderr):
                    found = pkgutil.resolve_name(found)
            if not (isinstance(found, type) and issubclass(found, CrossEntropyEstimator)):
                raise TypeError(f"{found!r} is not a subclass of CrossEntropyEstimator")
            if missing := ", ".join(sorted(found.__abstractmethods__)):
                raise TypeError(f"{found.__name__} must define {missing}")
        except (Exception, SystemExit) as error:
            raise InputError(
                f"backend {self.name} is broken ({describe(error)}); "
                f"repair or reinstall {self.package}"
            ) from error
        return found


@dataclass
class Catalogue:
    """The backends by name, and (package, cause) for each that could not be registered."""

    backends: dict[str, Backend] = field(default_factory=dict)
    problems: list[tuple[str, str]] = field(default_factory=list)

    def add(self, package: str, plugin: object) -> None:
        """Register what `plugin`, a module or an object with the hook, offers."""
        # A manager each, so that one plugin's fault is never charged to the next.
        manager = pluggy.PluginManager("compsent")
        manager.add_hookspecs(hook)
        manager.register(plugin, package)
        manager.check_pending()
        offers = manager.hook.compsent_backends()
        if not offers:
            raise InputError("it has no @hookimpl function compsent_backends that returns backends")
        if not isinstance(offers[0], Mapping):
            raise InputError("compsent_backends must return a dict of names and classes")
        for name, target in offers[0].items():
            if name in self.backends:
                owner = self.backends[name].package
                self.problems.append((package, f"the name {name} is already taken by {owner}"))
            elif not re.fullmatch(r"\d*[a-z][a-z0-9_-]*", name):
                self.problems.append((package, f"the name {name!r} is not of a-z, 0-9, _ and -"))
            else:
                self.backends[name] = Backend(name, package, target)


@cache
def built_in() -> Catalogue:
    """compsent's own backends."""
    catalogue = Catalogue()
    catalogue.add(BUILT_IN, own_backends)
    return catalogue


def installed() -> Catalogue:
    """compsent's own backends, then those of the entry-point group `compsent`."""
    catalogue = Catalogue(dict(built_in().backends))
    for entry in sorted(metadata.entry_points(group="compsent"), key=lambda entry: entry.value):
        package = entry.dist.name if entry.dist else entry.name
        try:
            with redirect_stdout(sys.stderr):  # what a plugin prints must not spoil a result
                catalogue.add(package, entry.load())
        except (Exception, SystemExit) as error:
            catalogue.problems.append((package, describe(error)))
    return catalogue
