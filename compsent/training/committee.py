"""Several backends as one: `mix+ppmd`. docs/committees.md states the method."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Self

import numpy as np

from compsent.arrays import Floats, Rows, State, lengths_of, take
from compsent.corpus import Cleaning
from compsent.errors import InputError, suggest
from compsent.estimator import Attribution, CrossEntropyEstimator
from compsent.examples import Examples
from compsent.prepared import HeldOut, Prepared
from compsent.training.evidence import Evidence, alphabet_of
from compsent.training.pipeline import check_scores
from compsent.training.stacking import Stack


class Committee(CrossEntropyEstimator):
    """Members whose scores are added up with learnt weights.

    Its options are theirs, each after its member's name: `mix.c`.
    """

    higher_is_better = True
    discriminative = True

    cleaning = Cleaning()
    """Where one member keeps the letter case, the others get the case of this cleaning."""

    stack: Stack
    alphabet: frozenset[str]

    def __init__(self, members: Mapping[str, CrossEntropyEstimator]) -> None:
        self.names, self.members = list(members), list(members.values())
        self.keeps_case = any(member.keeps_case for member in self.members)
        self.pretrained = any(member.pretrained for member in self.members)
        self.threaded = any(member.threaded for member in self.members)
        vars(self)["slow_to_estimate"] = any(member.slow_to_estimate for member in self.members)
        vars(self)["learns_several_labels"] = all(m.learns_several_labels for m in self.members)

    def with_members(self, members: Iterable[CrossEntropyEstimator]) -> "Committee":
        """An unfitted twin, with these in the members' places."""
        twin = Committee(dict(zip(self.names, members, strict=True)))
        twin.cleaning = self.cleaning
        return twin

    def set_options(self, **options: object) -> Self:
        for key, value in options.items():
            if key not in self.options:
                raise InputError(f"unknown option {key!r}; {suggest(key, self.options)}")
            name, _, option = key.rpartition(".")
            self.members[self.names.index(name)].set_options(**{option: value})
        return self

    @property
    def options(self) -> dict[str, Any]:
        return self._gathered(lambda member: member.options)

    @property
    def changed_options(self) -> dict[str, Any]:
        return self._gathered(lambda member: member.changed_options)

    @property
    def files(self) -> dict[str, str]:
        return self._gathered(lambda member: member.files)

    def _gathered(self, of: Callable[[CrossEntropyEstimator], dict[str, Any]]) -> dict[str, Any]:
        named = zip(self.names, self.members, strict=True)
        return {f"{name}.{key}": value for name, m in named for key, value in of(m).items()}

    def folded(self, texts: Sequence[str]) -> Sequence[str]:
        """The texts as the members that do not keep case get them."""
        return list(map(self.cleaning.recased, texts)) if self.keeps_case else texts

    def texts_of_members(self, texts: Sequence[str]) -> list[Sequence[str]]:
        folded = self.folded(texts)
        return [texts if member.keeps_case else folded for member in self.members]

    def learn(self, texts: Sequence[str], targets: Rows) -> None:
        prepared, labels = self.prepare(texts), take(self.classes, targets)
        prepared.fit(np.arange(len(texts)), labels)
        prepared.fitted()

    def prepare(self, texts: Sequence[str]) -> Prepared[Self]:
        return _PreparedMembers(self, texts)

    def estimate(self, texts: Sequence[str]) -> Floats:
        if not len(texts):
            return np.empty((0, len(self.classes)))
        return self.stack.margins(self.members, self._scores(texts), self.evidence(texts))

    def votes(self, text: str) -> dict[str, Floats]:
        """Each member's part of this text's scores."""
        votes = self.stack.votes(self.members, self._scores([text]), self.evidence([text]))
        return {name: vote[0] for name, vote in zip(self.names, votes, strict=True)}

    def evidence(self, texts: Sequence[str]) -> Evidence:
        return Evidence.of(self.folded(texts), self.alphabet)

    def _scores(self, texts: Sequence[str]) -> list[Floats]:
        pairs = zip(self.members, self.texts_of_members(texts), strict=True)
        return [np.asarray(member.estimate(own), dtype=float) for member, own in pairs]

    def attribute(self, text: str) -> Attribution:
        """The members' parts, scaled to their votes. What is left of the votes is the base."""
        spans, parts = [np.empty((0, 2), np.intp)], [np.empty((0, len(self.classes)))]
        for number, [own] in enumerate(self.texts_of_members([text])):
            if found := self.members[number].attribute(own):
                spans.append(found.spans if own == text else self._places(text)[found.spans])
                parts.append(self._scaled(number, found, self.evidence([text])))
        joined = np.concatenate(parts)
        base = self.estimate([text])[0] - joined.sum(axis=0)
        return Attribution(np.concatenate(spans), joined, base)

    def _places(self, text: str) -> Rows:
        """Where each place of the folded text lies in `text`: a letter may become two."""
        widths = [len(self.cleaning.recased(character)) for character in text]
        return np.append(np.arange(len(text)).repeat(widths), len(text))

    def _scaled(self, number: int, found: Attribution, evidence: Evidence) -> Floats:
        """A vote need not be linear in the scores, so take its slope from their being level."""
        scores = found.base + found.parts.sum(axis=0)
        level = np.full_like(scores, 0 if self.stack.several_labels else scores.mean())
        real, flat = (
            self.stack.vote(self.members, number, row[None], evidence)[0] for row in (scores, level)
        )
        lead, parts = scores - level, found.parts
        if not self.stack.several_labels:
            parts = parts - parts.mean(axis=1, keepdims=True)
        return np.asarray(parts * ((real - flat) @ lead) / (lead @ lead or 1))

    def save_state(self) -> State | None:
        """A model file stores the members apart. It needs the training text if one does."""
        return None if any(member.save_state() is None for member in self.members) else {}

    def details(self) -> dict[str, float | str]:
        """A member's share is its part of the committee's vote."""
        return self.stack.details(self.names)


class _PreparedMembers(Prepared[Any]):
    """Each member prepares and holds out as it would alone. Every fit learns the weights."""

    def __init__(self, committee: Committee, texts: Sequence[str]) -> None:
        super().__init__(committee, texts)
        pairs = zip(committee.members, committee.texts_of_members(texts), strict=True)
        self._members = [member.prepare(own) for member, own in pairs]

    def fit(self, rows: Rows, labels: Sequence[Any]) -> None:
        self.fit_held_out(rows, labels)

    def fit_examples(self, examples: Examples) -> None:
        self.hold_out(examples)

    def fit_held_out(self, rows: Rows, labels: Sequence[Any]) -> HeldOut:
        return self.hold_out(Examples.among(self.texts, rows, labels))

    def hold_out(self, examples: Examples) -> HeldOut:
        committee: Committee = self.estimator
        held_outs = [member.hold_out(examples) for member in self._members]
        for own in held_outs:
            check_scores(own.scores, len(own.positions), len(examples.classes))
        texts = committee.folded(take(self.texts, examples.rows))
        lengths = lengths_of(texts)
        committee.classes, committee.alphabet = examples.classes, alphabet_of(texts)
        details = [member.estimator.details() for member in self._members]
        committee.stack, held_out = Stack.learn(
            committee.members, examples, lengths, held_outs, details
        )
        return held_out

    def estimate(self, rows: Rows) -> Floats:
        committee: Committee = self.estimator
        scores = [member.estimate(rows) for member in self._members]
        evidence = committee.evidence(take(self.texts, rows))
        return committee.stack.margins(committee.members, scores, evidence)

    def fitted(self) -> Any:
        self.estimator.members = [member.fitted() for member in self._members]
        return self.estimator


def members_of(estimator: CrossEntropyEstimator) -> list[CrossEntropyEstimator]:
    """A committee's members, or else the backend itself."""
    return estimator.members if isinstance(estimator, Committee) else [estimator]
