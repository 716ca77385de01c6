"""Why a text got its scores: which characters and contexts spoke for which class."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np

from compsent.arrays import Floats, Rows
from compsent.estimator import CrossEntropyEstimator
from compsent.training.committee import Committee


@dataclass(frozen=True)
class Context:
    """Every occurrence of one piece of the text."""

    text: str
    count: int
    parts: Floats  # what they add to each class's score
    speaks_for: int  # the class that gains most from them


@dataclass(frozen=True)
class Explanation:
    """`base` and the parts of all `contexts` add up to the text's scores."""

    text: str  # as cleaned
    classes: list[Any]
    base: Floats
    contexts: list[Context]  # the strongest first
    favoured: Rows  # for each character, the class that it speaks for
    force: Floats  # for each character, how strongly: from 0 to 1
    members: dict[str, Floats] = field(default_factory=dict)  # of a committee: each one's part

    @classmethod
    def of(cls, estimator: CrossEntropyEstimator, text: str) -> Self | None:
        """Explain a cleaned text, if the estimator can attribute its scores."""
        attribution = estimator.attribute(text)
        if attribution is None:
            return None
        spans, parts = attribution.spans, attribution.parts
        sign = 1 if estimator.higher_is_better else -1

        def leads(values: Floats) -> Floats:
            return np.asarray(sign * (values - values.mean(axis=1, keepdims=True)))

        # Spread each part evenly over its span: add at the start, take away at the end, and sum.
        shares = leads(parts) / np.maximum(1, spans[:, 1:] - spans[:, :1])
        steps = np.zeros((len(text) + 1, len(estimator.classes)))
        np.add.at(steps, spans[:, 0], shares)
        np.subtract.at(steps, spans[:, 1], shares)
        by_character = steps.cumsum(axis=0)[:-1].round(12)
        force = by_character.max(axis=1) / (by_character.max(initial=0) or 1)

        numbers: dict[str, int] = {}
        pieces = [numbers.setdefault(text[a:b], len(numbers)) for a, b in spans.tolist()]
        totals = np.zeros((len(numbers), len(estimator.classes)))
        np.add.at(totals, pieces, parts)
        # Several of a committee's members may speak of one occurrence.
        counts = Counter(text[a:b] for a, b in set(map(tuple, spans.tolist())))
        texts, lead = list(numbers), leads(totals)
        best = lead.argmax(axis=1).tolist()
        contexts = [
            Context(texts[n], counts[texts[n]], totals[n], best[n])
            for n in np.argsort(-lead.max(axis=1), kind="stable").tolist()
        ]
        favoured = by_character.argmax(axis=1)
        members = estimator.votes(text) if isinstance(estimator, Committee) else {}
        return cls(text, estimator.classes, attribution.base, contexts, favoured, force, members)

    @classmethod
    def whole(cls, estimator: CrossEntropyEstimator, text: str, scores: Floats) -> Self:
        """For an estimator that cannot attribute its scores: they are all `base`."""
        silent = np.zeros(len(text))
        return cls(text, estimator.classes, scores, [], silent.astype(np.intp), silent)

    @property
    def shares(self) -> dict[str, float]:
        """How much of a committee's votes on this text each member cast. They add up to 1."""
        sizes = {name: float(np.abs(vote).sum()) for name, vote in self.members.items()}
        total = sum(sizes.values())
        return {name: size / total if total else 1 / len(sizes) for name, size in sizes.items()}

    def runs(self, levels: int) -> list[tuple[str, int, int]]:
        """The text in stretches of (characters, class, level). Level 0 speaks for no class."""
        level = np.rint(self.force.clip(0) * levels).astype(np.intp)
        shade = np.where(level, self.favoured * (levels + 1) + level, 0)
        starts = np.flatnonzero(np.diff(shade, prepend=-1)).tolist()
        return [
            (self.text[start:end], int(self.favoured[start]), int(level[start]))
            for start, end in zip(starts, [*starts[1:], len(self.text)], strict=False)
        ]
