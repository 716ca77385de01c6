"""The checks of what a backend may leave out. Each applies if the backend defines its method."""

import io
import random
from collections.abc import Callable, Iterator
from typing import Any, cast
from unittest import SkipTest

import numpy as np

from compsent.arrays import Rows, as_bytes, take
from compsent.codec.amdl import Codec
from compsent.estimator import CrossEntropyEstimator
from compsent.examples import Examples
from compsent.testing.expect import accuracy, require, require_same, require_shape, require_valid
from compsent.testing.samples import EMPTY_TEXTS, UNICODE_TEXTS, noise, topics, twin, two_classes


def _corpus() -> tuple[list[str], list[Any]]:
    sample = topics(["pos", "neg", "mixed"], each=10)
    sample = sample.adding([*sample.texts[:2], *EMPTY_TEXTS[:2], *UNICODE_TEXTS[:2]])
    return sample.texts, sample.labels


def _folds(labels: list[Any]) -> Iterator[tuple[Rows, Rows]]:
    """Training and test rows: an ordinary fold, one that lacks a class, one out of order."""
    rows = np.arange(len(labels))
    yield rows[rows % 4 != 0], rows[::4]
    yield rows[(rows % 4 != 1) & (np.array(labels) != "mixed")], rows[1::4]
    yield rows[rows % 4 != 2][::-1].copy(), rows[2::4][::-1].copy()


def cross_validation(backend: CrossEntropyEstimator) -> None:
    """Folds that share the work of prepare get the scores of separate fits."""
    texts, labels = _corpus()
    prepared = twin(backend).prepare(texts)
    unseen = [texts[0] + texts[1], "Words from nowhere else."]
    for train, test in _folds(labels):
        plain = twin(backend).fit(take(texts, train), take(labels, train))
        prepared.fit(train, take(labels, train))
        expected = plain.estimate(take(texts, test))
        require_same(prepared.estimate(test), expected, "a prepared fold differs from a plain fit")
        require(prepared.estimator.classes == plain.classes, "Prepared.fit must update classes")
        details = prepared.estimator.details()
        require(details.keys() == plain.details().keys(), "Prepared.fit must update details()")
        found = prepared.fitted().estimate(unseen)
        require_same(found, plain.estimate(unseen), "Prepared.fitted() differs from a plain fit")


def held_out(backend: CrossEntropyEstimator) -> None:
    """Held-out scores name their documents, and the model is whole again afterwards."""
    texts, labels = _corpus()
    prepared = twin(backend).prepare(texts)
    for train, test in _folds(labels):
        held = prepared.fit_held_out(train, take(labels, train))
        positions = held.positions.tolist()
        require(
            positions and sorted(positions) == sorted(set(positions) & set(range(len(train)))),
            f"positions must be some of 0 to {len(train) - 1}, each once, not {positions}",
        )
        plain = twin(backend).fit(take(texts, train), take(labels, train))
        require_valid(plain, held.scores, take(texts, train[held.positions]))
        expected = plain.estimate(take(texts, test))
        require_same(
            prepared.estimate(test), expected, "fit_held_out leaves another model than fit"
        )


def held_out_unseen(backend: CrossEntropyEstimator) -> None:
    """Held-out scores come from a model that had not seen the document."""
    sample = noise(classes=4, each=12)
    prepared = twin(backend).prepare(sample.texts)
    held = prepared.fit_held_out(np.arange(len(sample.texts)), sample.labels)
    share = accuracy(prepared.estimator, held.scores, take(sample.labels, held.positions))
    require(
        share < 0.8 or len(held.positions) < 8,
        f"held-out scores got {share:.0%} of random labels right, where chance is 25%",
    )


def groups_unseen(backend: CrossEntropyEstimator) -> None:
    """Held-out scores come from a model that had seen nothing of the document's group."""
    sample = noise(classes=4, each=8)
    texts = [text + ending for text in sample.texts for ending in (" one", " two")]
    rows = np.arange(len(texts))
    examples = Examples.of(rows, take(sample.labels, rows // 2), groups=rows // 2)
    prepared = twin(backend).prepare(texts)
    held = prepared.hold_out(examples)
    share = accuracy(prepared.estimator, held.scores, take(examples.labels, held.positions))
    require(share < 0.8, f"held-out groups got {share:.0%} of random labels right; chance is 25%")


def attribution(backend: CrossEntropyEstimator) -> None:
    """The parts that attribute gives lie within the text and add up to its scores."""
    for sample in (two_classes().adding(UNICODE_TEXTS), topics(["x", "y", "z"])):
        estimator = sample.fit(backend)
        texts = [*sample.probes[:2], sample.probes[0] * 2, *EMPTY_TEXTS, *UNICODE_TEXTS]
        for text, scores in zip(texts, estimator.estimate(texts), strict=True):
            found = estimator.attribute(text)
            if found is None:
                raise SkipTest("attribute returns None")
            count, about = len(found.spans), f"{text[:30]!a}"
            require_shape(found.parts, (count, len(scores)), f"the parts of {about}")
            require_shape(found.base, (len(scores),), f"the base of {about}")
            require(
                found.spans.shape == (count, 2)
                and found.spans.dtype.kind in "iu"
                and all(0 <= start <= end <= len(text) for start, end in found.spans.tolist()),
                f"the spans of {about} must be pairs of whole numbers in order, 0 to {len(text)}",
            )
            total = found.base + found.parts.sum(axis=0)
            require_same(total, scores, f"the parts of {about} do not add up to its scores")


def saved_state(backend: CrossEntropyEstimator) -> None:
    """load_state restores the model from the plain arrays that save_state gives."""
    for sample in (two_classes().adding(UNICODE_TEXTS), topics(["x", "y", "z"])):
        estimator = sample.fit(backend)
        state = estimator.save_state()
        if state is None:
            raise SkipTest("save_state returns None")
        restored = twin(backend)
        restored.classes = list(estimator.classes)
        restored.load_state({name: _stored(name, array) for name, array in state.items()})
        texts = [*sample.probes, *UNICODE_TEXTS]
        expected = estimator.estimate(texts)
        require_same(restored.estimate(texts), expected, "a restored model scores differently")


def _stored(name: str, array: object) -> Any:
    """`array` as it comes back from a file."""
    if not isinstance(array, np.ndarray) or array.dtype.hasobject:
        raise AssertionError(f"the state's {name!r} must be a NumPy array that holds no objects")
    file = io.BytesIO()
    np.save(file, array, allow_pickle=False)
    return np.load(io.BytesIO(file.getvalue()), allow_pickle=False)


def round_trip(backend: CrossEntropyEstimator) -> None:
    """decompress undoes compress, for any bytes, and for none."""
    codec = cast(Codec, twin(backend))
    text = " ".join(two_classes().texts).encode()
    for data in (text, b"", b"a", random.Random(0).randbytes(3000), bytes(100_000)):
        try:
            restored = as_bytes(codec.decompress(as_bytes(codec.compress(data))))
        except NotImplementedError as lack:
            raise SkipTest(str(lack)) from None
        require(restored == data, f"{len(data)} bytes that begin {data[:8]!r} came back changed")


# Each check, and the default that a backend must have replaced for the check to apply.
CHECKS: dict[Callable[[CrossEntropyEstimator], None], Callable[..., object]] = {
    cross_validation: CrossEntropyEstimator.prepare,
    held_out: CrossEntropyEstimator.prepare,
    held_out_unseen: CrossEntropyEstimator.prepare,
    groups_unseen: CrossEntropyEstimator.prepare,
    attribution: CrossEntropyEstimator.attribute,
    saved_state: CrossEntropyEstimator.save_state,
    round_trip: Codec.decompress,
}
