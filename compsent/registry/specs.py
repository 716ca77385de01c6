"""From text such as `fk:order=8` to estimators."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product
from math import prod
from typing import Any

from compsent.errors import InputError, suggest
from compsent.estimator import CrossEntropyEstimator
from compsent.registry import discovery
from compsent.registry.files import find_in_file, is_file_form
from compsent.training.committee import Committee

MAX_SWEEP = 1000
# A plus before a backend's name or file, and not one in a value such as 1e+3 or a+b.txt.
_PLUS = re.compile(r"\+(?=\s*(?:\d*[a-zA-Z][\w-]*\s*(?:[:+]|$)|[^+:]*\.py:))")


def find(name: str) -> discovery.Backend:
    """The backend of this name. Plugins are imported only if it is not built in."""
    if name in discovery.built_in().backends:
        return discovery.built_in().backends[name]
    catalogue = discovery.installed()
    if name in catalogue.backends:
        return catalogue.backends[name]
    broken = "".join(f" (plugin {who} is broken: {why})" for who, why in catalogue.problems)
    raise InputError(f"unknown backend {name!r}; {suggest(name, catalogue.backends)}{broken}")


def _named(name: str) -> discovery.Backend:
    """As `find`, and also a class in a file."""
    return find_in_file(name) if is_file_form(name) else find(name)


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
    def parse(cls, text: str) -> "Spec":
        if len(members := _PLUS.split(text)) > 1:
            return CommitteeSpec.joining([Spec.parse(member) for member in members])
        # A colon before a slash is part of a path, such as C:\words.txt.
        name, *settings = re.split(r":(?![\\/])", text.strip())
        if not is_file_form(name):
            name = name.strip().lower()
        elif settings and "=" not in settings[0]:
            name += f":{settings.pop(0)}"
        options: dict[str, str] = {}
        for setting in settings:
            key, equals, value = setting.partition("=")
            key = key.strip().lower()
            if not equals:
                raise InputError(f"{text}: write each option as :name=value")
            if key in options:
                raise InputError(f"{text}: option {key} is given twice; keep one")
            options[key] = value
        return cls(name, options)

    @staticmethod
    def of(estimator: CrossEntropyEstimator, *, paper: bool = False) -> "Spec":
        """The shortest spec that gives this registered backend's options."""
        if isinstance(estimator, Committee):
            return CommitteeSpec.joining([Spec.of(m, paper=paper) for m in estimator.members])
        backend = identify(estimator)
        assert backend
        spec = Spec(backend.name, {})
        unsaid = spec.values(paper=paper)
        return spec.with_options({k: v for k, v in estimator.options.items() if v != unsaid[k]})

    def __str__(self) -> str:
        return self.name + "".join(f":{key}={value}" for key, value in self.options.items())

    def with_options(self, options: Mapping[str, object]) -> "Spec":
        """This spec, with `options` laid over its own."""
        return replace(self, options=self.options | {k: str(v) for k, v in options.items()})

    def values(self, *, paper: bool = False) -> dict[str, Any]:
        """Every option's value, with no estimator made. Raises ValueError for a bad one."""
        backend = _named(self.name).load()
        said = self._with_presets(backend, paper)
        return {
            name: option.parse(str(said[name]).strip()) if name in said else option.default
            for name, option in backend.declared_options().items()
        }

    def _with_presets(self, backend: type[CrossEntropyEstimator], paper: bool) -> dict[str, object]:
        return {**(backend.paper_options if paper else {}), **self.options}

    def create(self, *, paper: bool = False) -> CrossEntropyEstimator:
        """The estimator. With `paper`, options left unsaid follow the backend's paper."""
        backend = _named(self.name).load()
        try:
            return backend(**self._with_presets(backend, paper))
        except InputError as error:
            raise InputError(f"{self.name}: {error}") from None

    def sweep(self) -> list["Spec"]:
        """One spec for each combination of the values in `1..19` and `4/6/8`."""
        axes = self.axes()
        if prod(map(len, axes.values())) > MAX_SWEEP:
            raise InputError(f"{self}: a sweep may have {MAX_SWEEP} rows at most; narrow it")
        rows = product(*axes.values())
        return [self.with_options(dict(zip(axes, row, strict=True))) for row in rows]

    def axes(self) -> dict[str, list[str]]:
        """The values that each option is to take in turn."""
        declared = _named(self.name).load().declared_options()
        return {
            key: [said]
            if key not in declared or declared[key].is_path(said)
            else _alternatives(said)
            for key, said in self.options.items()
        }


@dataclass(frozen=True)
class CommitteeSpec(Spec):
    """`fk:order=8+mix` has the name `fk+mix`, and the option `fk.order`."""

    @staticmethod
    def joining(members: Sequence[Spec]) -> "CommitteeSpec":
        names = [member.name for member in members]
        named = zip(_distinct(names), members, strict=True)
        options = {f"{name}.{k}": v for name, member in named for k, v in member.options.items()}
        return CommitteeSpec("+".join(names), options)

    @property
    def members(self) -> dict[str, Spec]:
        backends = self.name.split("+")
        members = {n: Spec(b, {}) for n, b in zip(_distinct(backends), backends, strict=True)}
        for key, value in self.options.items():
            name, _, option = key.rpartition(".")
            if name not in members:
                raise InputError(
                    f"{self.name}: write {key} as MEMBER.OPTION, for one of its members"
                )
            members[name].options[option] = value
        return members

    def __str__(self) -> str:
        return "+".join(map(str, self.members.values()))

    def values(self, *, paper: bool = False) -> dict[str, Any]:
        members = self.members.items()
        return {f"{n}.{k}": v for n, m in members for k, v in m.values(paper=paper).items()}

    def axes(self) -> dict[str, list[str]]:
        return {f"{n}.{k}": v for n, m in self.members.items() for k, v in m.axes().items()}

    def create(self, *, paper: bool = False) -> Committee:
        return Committee({name: spec.create(paper=paper) for name, spec in self.members.items()})


def _distinct(names: Sequence[str]) -> list[str]:
    """A second `fk` is `fk#2`."""
    earlier = [names[:place].count(name) for place, name in enumerate(names)]
    return [f"{name}#{n + 1}" if n else name for name, n in zip(names, earlier, strict=True)]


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
    parsed = Spec.parse(spec)
    # A backend may pass on one of its options, and so what a model file says.
    if any(map(is_file_form, parsed.name.split("+"))):
        raise InputError(f"{spec}: create takes installed backends; import the class instead")
    return parsed.with_options(options).create()
