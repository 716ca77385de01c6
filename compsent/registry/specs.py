"""From text such as `fk:order=8` to estimators."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import product
from math import prod
from typing import Any, Self

from compsent.errors import InputError, suggest
from compsent.estimator import CrossEntropyEstimator
from compsent.registry import discovery

MAX_SWEEP = 1000


def find(name: str) -> discovery.Backend:
    """The backend of this name. Plugins are imported only if it is not built in."""
    if name in discovery.built_in().backends:
        return discovery.built_in().backends[name]
    catalogue = discovery.installed()
    if name in catalogue.backends:
        return catalogue.backends[name]
    broken = "".join(f" (plugin {who} is broken: {why})" for who, why in catalogue.problems)
    raise InputError(f"unknown backend {name!r}; {suggest(name, catalogue.backends)}{broken}")


def identify(estimator: CrossEntropyEstimator) -> discovery.Backend | None:
    """The registered backend that `estimator` is an instance of, if there is one."""
    kind = type(estimator)
    for catalogue in (discovery.built_in, discovery.installed):
        for backend in catalogue().backends.values():
            if backend.is_for(kind):
                return backend
    return None


@dataclass(frozen=True)
class Spec:
    """A backend's name and the options that were spelt out for it."""

    name: str
    options: dict[str, str]

    @classmethod
    def parse(cls, text: str) -> Self:
        # A colon before a slash is part of a path, such as C:\words.txt.
        name, *settings = re.split(r":(?![\\/])", text.strip())
        options: dict[str, str] = {}
        for setting in settings:
            key, equals, value = setting.partition("=")
            key = key.strip().lower()
            if not equals:
                raise InputError(f"{text}: write each option as :name=value")
            if key in options:
                raise InputError(f"{text}: option {key} is given twice; keep one")
            options[key] = value
        return cls(name.strip().lower(), options)

    def __str__(self) -> str:
        return self.name + "".join(f":{key}={value}" for key, value in self.options.items())

    def with_options(self, options: Mapping[str, object]) -> "Spec":
        """This spec, with `options` laid over its own."""
        return Spec(self.name, self.options | {key: str(value) for key, value in options.items()})

    def values(self, *, paper: bool = False) -> dict[str, Any]:
        """Every option's value, with no estimator made. Raises ValueError for a bad one."""
        backend = find(self.name).load()
        said = self._with_presets(backend, paper)
        return {
            name: option.parse(str(said[name]).strip()) if name in said else option.default
            for name, option in backend.declared_options().items()
        }

    def _with_presets(self, backend: type[CrossEntropyEstimator], paper: bool) -> dict[str, object]:
        return {**(backend.paper_options if paper else {}), **self.options}

    def create(self, *, paper: bool = False) -> CrossEntropyEstimator:
        """The estimator. With `paper`, options left unsaid follow the first paper's protocol."""
        backend = find(self.name).load()
        try:
            return backend(**self._with_presets(backend, paper))
        except InputError as error:
            raise InputError(f"{self.name}: {error}") from None

    def sweep(self) -> list["Spec"]:
        """One spec for each combination of the values in `1..19` and `4/6/8`."""
        declared = find(self.name).load().declared_options()
        axes = [
            [value] if key not in declared or declared[key].is_path(value) else _alternatives(value)
            for key, value in self.options.items()
        ]
        if prod(map(len, axes)) > MAX_SWEEP:
            raise InputError(f"{self}: a sweep may have {MAX_SWEEP} rows at most; narrow it")
        return [
            Spec(self.name, dict(zip(self.options, row, strict=True))) for row in product(*axes)
        ]


def _alternatives(text: str) -> list[str]:
    values: list[str] = []
    for part in text.split("/"):
        if span := re.fullmatch(r"(-?\d{1,18})\.\.(-?\d{1,18})", part):
            low, high = sorted(map(int, span.groups()))
            values += map(str, range(low, high + 1)[: MAX_SWEEP + 1])
        else:
            values.append(part)
    return values


def create(spec: str, **options: object) -> CrossEntropyEstimator:
    """An unfitted estimator from its spec, such as `"fk:order=8:k=2.5"`.

    Keyword options are laid over those in the spec.
    """
    return Spec.parse(spec).with_options(options).create()
