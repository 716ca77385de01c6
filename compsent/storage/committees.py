"""A committee's model file holds a model of each member, and their weights."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from compsent.storage.archive import Archive
from compsent.training.classifier import Classifier
from compsent.training.committee import Committee
from compsent.training.single_label import ClassLogistic
from compsent.training.source import Source
from compsent.training.stacking import Stack


def describe_committee(committee: Committee) -> dict[str, Any]:
    """What stands in the header in place of one backend's name and options."""
    return {
        "backend": "+".join(committee.names),
        "weights": committee.stack.weights.tolist(),
        "shares": committee.stack.shares.tolist(),
        "members_case": committee.cleaning.case,
    }


def members_apart(classifier: Classifier, committee: Committee) -> dict[str, Classifier]:
    """Each member as a classifier, whose decision is how the committee reads its scores."""
    method, found = replace(classifier.method, rule="learnt"), {}
    for number, (name, member) in enumerate(zip(committee.names, committee.members, strict=True)):
        source = classifier.source if member.save_state() is None else None
        if source:
            texts = committee.texts_of_members(source.texts)[number]
            source = Source(list(texts), source.examples, _under(f"{name}.", source.files))
        reading = committee.stack.decisions[number] or classifier.decision.model
        decision = replace(classifier.decision, model=reading)
        found[name] = Classifier(
            member, method, decision, committee.alphabet, classifier.positive, source
        )
    return found


def reunite(header: dict[str, Any], members: Mapping[str, Classifier]) -> Committee:
    """The reverse of the two above. Raises ValueError if the parts do not fit together."""
    committee = Committee({name: member.estimator for name, member in members.items()})
    numbers = np.array([header["weights"], header["shares"]], dtype=float)
    if numbers.shape != (2, len(members)) or not ((numbers >= 0) & (numbers < 1e100)).all():
        raise ValueError("its members' weights are not valid")
    if any(member.classes != header["classes"] for member in committee.members):
        raise ValueError("its members have other classes")
    decisions = [_reading(member) for member in members.values()]
    committee.stack = Stack(decisions, numbers[0], numbers[1], bool(header["multi_label"]))
    committee.cleaning = replace(committee.cleaning, case=header["members_case"])
    committee.classes, committee.alphabet = header["classes"], next(iter(members.values())).alphabet
    return committee


def _reading(member: Classifier) -> ClassLogistic | None:
    if member.estimator.discriminative:
        return None
    if not isinstance(member.decision.model, ClassLogistic):
        raise ValueError("a member's decision rule is of the wrong form")
    return member.decision.model


def joint_source(members: Mapping[str, Classifier]) -> Source | None:
    """What it takes to save the members that have no state again."""
    files: dict[str, bytes] = {}
    chosen = None
    for name, member in members.items():
        if member.source:
            files |= {f"{name}.{path}": data for path, data in member.source.files.items()}
            chosen = member.source if chosen is None or member.estimator.keeps_case else chosen
    return chosen and replace(chosen, files=files)


def nest(archive: Archive, members: Mapping[str, Archive]) -> Archive:
    """Put the members' archives into the committee's, each under its name."""
    archive.header["members"] = {name: member.header for name, member in members.items()}
    for name, member in members.items():
        archive.arrays |= {f"{name}.{folder}": own for folder, own in member.arrays.items()}
        archive.files |= {f"{name}.{path}": data for path, data in member.files.items()}
    return archive


def nested(archive: Archive) -> dict[str, Archive]:
    """The reverse of `nest`. A single backend's archive has none."""
    return {
        name: Archive(header, _under(f"{name}.", archive.arrays), _under(f"{name}.", archive.files))
        for name, header in archive.header.get("members", {}).items()
    }


def _under(prefix: str, items: Mapping[str, Any]) -> dict[str, Any]:
    return {key.removeprefix(prefix): item for key, item in items.items() if key.startswith(prefix)}
