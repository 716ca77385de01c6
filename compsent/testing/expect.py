"""What several checks require of scores. Failures are raised, as `python -O` drops asserts."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from compsent.arrays import Floats
from compsent.estimator import CrossEntropyEstimator


def require(condition: object, complaint: str) -> None:
    """Fail the check unless `condition` holds."""
    if not condition:
        raise AssertionError(complaint)


def require_shape(scores: object, shape: tuple[int, ...], what: str) -> None:
    """`scores` is a float array of this shape."""
    if not isinstance(scores, np.ndarray):
        raise AssertionError(f"{what} must be a NumPy array, not a {type(scores).__name__}")
    require(scores.dtype.kind == "f", f"{what} must be floats, not {scores.dtype}")
    require(scores.shape == shape, f"{what} must have shape {shape}, not {scores.shape}")


def require_valid(estimator: CrossEntropyEstimator, scores: Floats, texts: Sequence[str]) -> None:
    """`scores` are what a decision rule can use for `texts`."""
    require_shape(scores, (len(texts), len(estimator.classes)), "scores")
    for text, row in zip(texts, scores, strict=True):
        found = f"{text[:30]!a} scores {row.tolist()}"
        require(np.isfinite(row).all(), f"{found}; scores must be finite")
        require(
            estimator.discriminative or (row >= 0).all(),
            f"{found}; only a backend with discriminative = True may give negative scores",
        )


def require_same(found: Floats, expected: Floats, complaint: str) -> None:
    """The two are equal, but for rounding."""
    shapes = f"shape {np.shape(found)}, not {np.shape(expected)}"
    require(np.shape(found) == np.shape(expected), f"{complaint} ({shapes})")
    differs = ~np.isclose(found, expected, rtol=1e-6, atol=1e-6)
    if differs.any():
        ours, theirs = np.asarray(found)[differs][0], np.asarray(expected)[differs][0]
        raise AssertionError(f"{complaint} ({ours:.8g}, not {theirs:.8g})")


def accuracy(estimator: CrossEntropyEstimator, scores: Floats, answers: Sequence[Any]) -> float:
    """The share of rows in which the right class alone has the best score."""
    signed = scores if estimator.higher_is_better else -scores
    best = signed == signed.max(axis=1, keepdims=True)
    right = np.array([[label == answer for label in estimator.classes] for answer in answers])
    return float((best == right).all(axis=1).mean())
