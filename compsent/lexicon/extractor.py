"""The opinion-word extractor: a logistic model of word features that carries across domains."""

import json
import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np

from compsent.arrays import Floats
from compsent.errors import InputError
from compsent.files import PathLike, replacing
from compsent.lexicon.features import Features

FORMAT, VERSION = "compsent extractor", 1

_REMEDIES = {
    "descriptions": "descriptions; give --descriptions too",
    "news": "news; give --news too",
    "Russian": "Russian; apply it to Russian reviews",
}


@dataclass(frozen=True)
class Extractor:
    """A weight for each named feature. It holds no word."""

    weights: dict[str, float]
    intercept: float

    @classmethod
    def train(cls, features: Features, is_opinion: Mapping[str, bool]) -> Self:
        """Learn from those of the candidate words that `is_opinion` labels."""
        from sklearn.linear_model import LogisticRegression

        rows = [row for row, word in enumerate(features.words) if word in is_opinion]
        targets = [is_opinion[features.words[row]] for row in rows]
        if len(set(targets)) < 2:
            raise InputError(
                f"the list has {sum(targets):,} of the reviews' frequent words with an opinion and "
                f"{targets.count(False):,} without; it needs some of each, in the reviews' language"
            )
        model = LogisticRegression(solver="newton-cholesky")
        model.fit(_percentiles(features, features.values)[rows], targets)
        weights = dict(zip(features.values, model.coef_[0].tolist(), strict=True))
        return cls(weights, float(model.intercept_[0]))

    def opinions(self, features: Features) -> Floats:
        """The probability that each candidate word is an opinion word."""
        for name in self.weights:
            if name not in features.values:
                causes = (cause for word, cause in _REMEDIES.items() if word in name.split())
                cause = next(causes, f"the unknown feature {name!r}; train it again")
                raise InputError(f"the extractor was trained with {cause}")
        odds = _percentiles(features, self.weights) @ list(self.weights.values()) + self.intercept
        probabilities: Floats = np.exp(-np.logaddexp(0, -odds))
        return probabilities

    def save(self, path: PathLike) -> None:
        """Write it as JSON."""
        text = json.dumps({"format": FORMAT, "version": VERSION} | vars(self), indent=2)
        with replacing(path) as file:
            file.write(f"{text}\n".encode())

    @classmethod
    def from_json(cls, data: bytes, name: str) -> Self:
        """The reverse of `save`. `name` is the file's, for messages."""
        try:
            saved = json.loads(data)
            if saved["format"] != FORMAT:
                raise ValueError
            if saved["version"] <= VERSION:
                weights = {key: _finite(weight) for key, weight in saved["weights"].items()}
                if not weights:
                    raise ValueError
                return cls(weights, _finite(saved["intercept"]))
        except (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError):
            raise InputError(
                f"{name} is damaged or is not an extractor; make one with --save-extractor"
            ) from None
        raise InputError(
            f"{name} is from a newer release (format {saved['version']}); upgrade compsent"
        )


def _percentiles(features: Features, names: Iterable[str]) -> Floats:
    """Words x features, as ranks from -0.5 to 0.5, which collections of any size share."""
    columns = []
    for name in names:
        _, places, ties = np.unique(features.values[name], return_inverse=True, return_counts=True)
        columns.append((ties.cumsum() - ties / 2)[places] / len(places) - 0.5)
    return np.column_stack(columns)


def _finite(number: float) -> float:
    if not math.isfinite(number):
        raise ValueError(number)
    return float(number)
