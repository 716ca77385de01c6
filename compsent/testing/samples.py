"""The small, seeded corpora that the checks run on."""

import random
from dataclasses import dataclass
from string import ascii_lowercase
from typing import Any, Self

from compsent.estimator import CrossEntropyEstimator

EMPTY_TEXTS = ["", " ", "\n", "a"]
UNICODE_TEXTS = [
    "Очень хороший фильм, всё понравилось",
    "房间很干净，服务也很好。",
    "\u202bשלום\u202c مرحبا",
    "👩🏽‍🔬 🇳🇿 \U0010ffff",
    "İstanbul straße ǅ ﬁn e\u0301",  # changing the case changes the length
    "nul \x00 escape \x1b[0m \ufeff \ufffd",
    "line\r\nline\u2028line\ttab",
    "half an emoji \ud83d",  # as JSON holds it after a careless cut
]


@dataclass(frozen=True)
class Sample:
    """Training texts and their labels, and unseen `probes` whose labels are `answers`."""

    texts: list[str]
    labels: list[Any]
    probes: list[str]
    answers: list[Any]

    def fit(self, backend: CrossEntropyEstimator) -> CrossEntropyEstimator:
        """A twin of `backend`, fitted on this sample."""
        estimator = twin(backend)
        estimator.fit(list(self.texts), list(self.labels))
        return estimator

    def adding(self, texts: list[str]) -> Self:
        """This sample with `texts` dealt among its classes."""
        labels = [self.labels[position] for position in range(len(texts))]
        return type(self)(self.texts + texts, self.labels + labels, self.probes, self.answers)


def twin(backend: CrossEntropyEstimator) -> CrossEntropyEstimator:
    """An unfitted estimator with the same options, made as every command makes one."""
    return type(backend)(**backend.options)


def topics(labels: list[Any], each: int = 12, probes: int = 8) -> Sample:
    """Classes that are easy to tell apart: each favours a few invented words of its own."""
    chance = random.Random(0)
    common = _words(chance, 8)
    own = {label: _words(chance, 8) for label in labels}
    anyone = [word for words in own.values() for word in words]

    def write(label: Any) -> str:
        words = chance.choices(own[label], k=chance.randint(10, 14))
        words += [*chance.choices(common, k=3), chance.choice(anyone), *_words(chance, 1)]
        chance.shuffle(words)
        return " ".join(words).capitalize() + "."

    trained, answers = labels * each, (labels * probes)[:probes]
    return Sample(list(map(write, trained)), trained, list(map(write, answers)), answers)


def two_classes() -> Sample:
    """The usual sample. Its labels do not come in sorted order."""
    return topics(["pos", "neg"])


def noise(classes: int, each: int) -> Sample:
    """Texts that say nothing of their labels, so that only memory can classify them."""
    chance = random.Random(0)
    labels = list(range(classes)) * each
    return Sample([" ".join(_words(chance, 4) * 4) for _ in labels], labels, [], [])


def _words(chance: random.Random, count: int) -> list[str]:
    return ["".join(chance.choices(ascii_lowercase, k=chance.randint(4, 8))) for _ in range(count)]
