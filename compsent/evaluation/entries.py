"""The rows of a comparison, from what the user named."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from compsent.errors import InputError
from compsent.estimator import CrossEntropyEstimator
from compsent.evaluation.baselines import Baseline, is_scikit_classifier
from compsent.registry.specs import Spec
from compsent.training.method import Method
from compsent.training.one_vs_rest import for_several_labels

# Each is a spec, an estimator object, or a scikit-learn classifier of raw text.
Backends = str | Iterable[Any] | Mapping[str, Any]
Details = dict[str, float | str]

_NOTHING_TO_TUNE = "--tune picks among a sweep's values; give one, such as fk:order=4..8"


@dataclass(frozen=True)
class Entry:
    """One row of a comparison."""

    name: str
    estimator: CrossEntropyEstimator
    swept: bool = False
    rivals: tuple[CrossEntropyEstimator, ...] = ()  # the rest of a sweep that is tuned

    @property
    def candidates(self) -> list[CrossEntropyEstimator]:
        """What each split chooses among, by its training documents alone."""
        return [self.estimator, *self.rivals]

    @property
    def tuned_options(self) -> dict[str, list[Any]]:
        """The values of each option in which the candidates differ."""
        values = {
            name: list(dict.fromkeys(candidate.options[name] for candidate in self.candidates))
            for name in (self.estimator.options if self.rivals else ())
        }
        return {name: own for name, own in values.items() if len(own) > 1}

    @property
    def options(self) -> dict[str, Any]:
        return self.estimator.options | self.tuned_options

    def adapted_to(self, method: Method) -> "Entry":
        """With candidates that can learn the data's kind of labels."""
        if not method.multi_label:
            return self
        estimator, *rivals = map(for_several_labels, self.candidates)
        return replace(self, estimator=estimator, rivals=tuple(rivals))

    def details(self, chosen: CrossEntropyEstimator, own: Details) -> Details:
        """What sets the chosen candidate apart, and then the rest of its fit's `own` details."""
        tuned = {name: chosen.options[name] for name in self.tuned_options}
        spelt = {name: str(v).lower() if isinstance(v, bool) else v for name, v in tuned.items()}
        others = {key: value for key, value in own.items() if key not in tuned}
        return {f"chosen_{name}": value for name, value in spelt.items()} | others


def entries(backends: Backends, *, paper: bool = False, tune: bool = False) -> list[Entry]:
    """Rows from specs, sweeps and estimator objects. Bad options are refused here, at once.

    With `tune`, a sweep is one row.
    """
    found: list[Entry] = []
    if is_scikit_classifier(backends):  # a pipeline would pass for a list of its steps
        backends = [backends]
    if isinstance(backends, Mapping):
        for name, backend in backends.items():
            own = entries([backend], paper=paper)
            found += own if own[1:] else [replace(own[0], name=name)]
        backends = []
    for backend in backends.split(",") if isinstance(backends, str) else backends:
        if is_scikit_classifier(backend):
            baseline = Baseline(backend)
            is_taken = baseline.name in (entry.name for entry in found)
            found.append(Entry(baseline.name + f" (row {len(found) + 1})" * is_taken, baseline))
        elif isinstance(backend, CrossEntropyEstimator):
            spec = Spec(type(backend).__name__, {}).with_options(backend.changed_options)
            found.append(Entry(str(spec), backend))
        elif not isinstance(backend, str):
            raise InputError(f"{backend!r} is no spec, estimator object or scikit-learn classifier")
        elif backend.strip():
            found += _of_spec(backend.strip(), paper=paper, tune=tune)
    if not found:
        raise InputError("name at least one backend; `compsent backends` lists them")
    if tune and not any(entry.rivals for entry in found):
        raise InputError(_NOTHING_TO_TUNE)
    return found


def entry_to_train(text: str, *, paper: bool, tune: bool) -> Entry:
    """One spec, which is a sweep exactly if it is tuned."""
    [entry] = _of_spec(text, paper=paper, tune=True)
    if entry.rivals and not tune:
        raise InputError(f"{text} is a sweep; give one value, or add --tune to pick the best")
    if tune and not entry.rivals:
        raise InputError(_NOTHING_TO_TUNE)
    return entry


def _of_spec(text: str, *, paper: bool, tune: bool) -> list[Entry]:
    """The rows of one spec."""
    specs = Spec.parse(text).sweep()
    estimators = [spec.create(paper=paper) for spec in specs]
    if tune or len(specs) == 1:
        return [Entry(text, estimators[0], rivals=tuple(estimators[1:]))]
    return [Entry(str(s), e, swept=True) for s, e in zip(specs, estimators, strict=True)]
