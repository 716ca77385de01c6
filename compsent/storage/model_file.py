"""A classifier as one file. docs/models.md states the format; every one must keep loading."""

import math
import warnings
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np

from compsent.corpus import Cleaning
from compsent.errors import InputError, ModelWarning, describe
from compsent.estimator import CrossEntropyEstimator
from compsent.files import PathLike
from compsent.registry import specs
from compsent.storage import committees, format1, sharding, sources
from compsent.storage.archive import Archive
from compsent.storage.decisions import describe_decision, read_decision
from compsent.training.budget import parse_budget
from compsent.training.classifier import Budget, Classifier
from compsent.training.committee import Committee, members_of
from compsent.training.method import Method
from compsent.training.one_vs_rest import OneVsRest, unwrapped
from compsent.version import __version__

FORMAT_VERSION = 3


def save(classifier: Classifier, path: PathLike) -> None:
    """Write `classifier` to `path`, atomically."""
    _archive(classifier).write(path)
    members = members_of(unwrapped(classifier.estimator))
    if classifier.source or any(member.state_holds_text for member in members):
        message = f"{path} holds the training text. Share it only as you would share that text."
        warnings.warn(message, ModelWarning, stacklevel=3)


def budget_of(max_size: object, **fields: Any) -> Budget | None:
    """For training, from a user's `max_size`. `fields` will be set on the classifier afterwards."""
    if max_size is None:
        return None
    return Budget(parse_budget(max_size), lambda own: _archive(replace(own, **fields)).size())


def _archive(classifier: Classifier) -> Archive:
    estimator = classifier.estimator
    if isinstance(estimator, Committee):
        archive = Archive(_header(classifier) | committees.describe_committee(estimator))
        members = committees.members_apart(classifier, estimator)
        return committees.nest(archive, {name: _archive(m) for name, m in members.items()})
    archive = Archive(_header(classifier) | _describe_backend(estimator))
    if source := classifier.source:
        archive.arrays["training"] = sources.source_arrays(source, classifier.estimator)
        archive.files = source.files
    else:
        archive.arrays["state"] = classifier.estimator.save_state() or {}
    return archive


def _describe_backend(estimator: CrossEntropyEstimator) -> dict[str, Any]:
    backend = specs.identify(unwrapped(estimator))
    if backend is None:
        raise InputError(
            f"{type(unwrapped(estimator)).__name__} is not a registered backend, so nothing "
            "could load its model; package it with `compsent plugin new`"
        )
    return {
        "backend": backend.name,
        "package": backend.package,
        "options": {
            name: str(value) if value in (math.inf, -math.inf) else value  # JSON has no infinity
            for name, value in estimator.options.items()
        },
        "state_version": estimator.state_version,
        "one_vs_rest": isinstance(estimator, OneVsRest),
        "sharding": sharding.limits_of(unwrapped(estimator)),
        "format1_shards": format1.has_old_shards(estimator),
    }


def _header(classifier: Classifier) -> dict[str, Any]:
    estimator, method = classifier.estimator, classifier.method
    classes = [np.asarray(label).item() for label in estimator.classes]
    named = method.named_among(classes)
    return {
        "format": FORMAT_VERSION,
        "compsent": __version__,
        "classes": classes,
        "multi_label": method.multi_label,
        "indicator_columns": classifier.indicator_columns,
        "positive": None if named is None else classes[named],
        "towards": None if classifier.positive is None else classes[classifier.positive],
        "metric": method.metric,
        "precision": method.precision,
        "protocol": method.protocol,
        "rule": method.rule,
        "cleaning": asdict(method.cleaning),
        "near_copies": method.near_copies,
        "text_columns": classifier.text_columns,
        "alphabet": "".join(sorted(classifier.alphabet)),
        "decision": describe_decision(classifier.decision),
    }


class _UnusableError(InputError):
    """The file may be sound, but this installation cannot read it."""


def load(path: PathLike) -> Classifier:
    """Read and check a classifier, or say what is wrong with the file."""
    if not Path(path).is_file():
        raise InputError(f"{path}: no such model file; make one with `compsent train`")
    try:
        archive = Archive.read(path)
        if (version := archive.header["format"]) > FORMAT_VERSION:
            raise _UnusableError(
                f"has model format {version}, and this compsent reads up to {FORMAT_VERSION}; "
                "upgrade compsent"
            )
        if version == 1:
            format1.upgrade(archive)
        return _rebuild(archive, path)
    except _UnusableError as error:
        raise InputError(f"{path} {error}") from None
    except Exception as error:  # whatever a damaged file makes a reader or a backend raise
        raise InputError(
            f"{path} is damaged or is not a compsent model ({describe(error)}); "
            "copy it again, or make a new one with `compsent train`"
        ) from None


def _rebuild(archive: Archive, path: PathLike) -> Classifier:
    header = archive.header
    members = {name: _rebuild(own, path) for name, own in committees.nested(archive).items()}
    estimator = committees.reunite(header, members) if members else _estimator(header)
    method = _method(header)
    classes = estimator.classes
    classifier = Classifier(
        estimator,
        method,
        read_decision(header["decision"], len(classes)),
        frozenset(header["alphabet"]),
        replace(method, positive=header["towards"]).positive_among(classes),
        source=None,
        text_columns=tuple(map(str, header["text_columns"])),
        indicator_columns=int(header["indicator_columns"]),
    )
    if members:
        return replace(classifier, source=committees.joint_source(members))
    if "training" in archive.arrays:
        return _refit(classifier, archive, path)
    state = archive.arrays.get("state", {})
    if any(array.dtype.kind == "f" and np.isnan(array).any() for array in state.values()):
        raise ValueError("its state holds NaN")
    if header["state_version"] < estimator.state_version:
        state = estimator.upgrade_state(state, header["state_version"])
    try:
        estimator.load_state(state)
    except InputError as error:  # such as for something that the backend needs besides
        raise _UnusableError(f"cannot be used: {error}") from None
    return classifier


def _estimator(header: dict[str, Any]) -> CrossEntropyEstimator:
    try:
        kind = specs.find(header["backend"]).load()
    except InputError:
        raise _UnusableError(
            f"needs the backend {header['backend']}; install or repair {header['package']}"
        ) from None
    if lack := kind.lacking():
        raise _UnusableError(f"cannot be used: {lack}")
    if header["state_version"] > kind.state_version:
        raise _UnusableError(f"is from a newer {header['backend']}; upgrade {header['package']}")
    estimator, classes = kind(**header["options"]), header["classes"]
    sharding.restore_limits(estimator, sharding.stored_limits(header))
    if header["one_vs_rest"]:
        estimator = OneVsRest(estimator)
    if len(classes) < (1 if header["multi_label"] else 2) or classes != sorted(set(classes)):
        raise ValueError("its classes are not distinct and in order")
    estimator.classes = classes
    return estimator


def _method(header: dict[str, Any]) -> Method:
    named = {option: header[option] for option in ("rule", "positive", "metric", "precision")}
    return replace(
        Method.named(header["protocol"], **named),
        cleaning=Cleaning(**header["cleaning"]),
        near_copies=bool(header["near_copies"]),
        multi_label=bool(header["multi_label"]),
    )


def _refit(classifier: Classifier, archive: Archive, path: PathLike) -> Classifier:
    """Fit a backend that has no state, and learn its rule again if its scores have moved."""
    estimator = classifier.estimator
    source = sources.read_source(archive, estimator.classes)
    if archive.header.get("format1_shards"):
        format1.restore_shards(estimator, archive.header["backend"], source.examples.targets)
    with source.restoring_files(estimator):
        prepared = estimator.prepare(source.texts)
        prepared.fit_examples(source.examples)
        estimator = prepared.fitted()
        if not sources.scores_have_moved(archive, source, estimator):
            return replace(classifier, estimator=estimator, source=source)
        warnings.warn(
            f"{path}: {archive.header['backend']} scores differently here than where it was "
            "trained, so its decision rule is learnt again. Save or train it here to spare that.",
            ModelWarning,
            stacklevel=5,
        )
        again = Classifier.from_examples(
            estimator, source.texts, source.examples, classifier.method
        )
    return replace(classifier, estimator=again.estimator, decision=again.decision, source=source)
