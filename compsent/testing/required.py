"""The checks that every backend must pass. Each docstring is shown to the backend's author."""

import os
import pickle
import subprocess
import sys

import cloudpickle
import numpy as np

from compsent.estimator import CrossEntropyEstimator
from compsent.testing.expect import accuracy, require, require_same, require_shape, require_valid
from compsent.testing.samples import EMPTY_TEXTS, UNICODE_TEXTS, topics, twin, two_classes

_ELSEWHERE = """
import pickle, sys
results, sys.stdout = sys.stdout.buffer, sys.stderr
sys.path[:] = pickle.load(sys.stdin.buffer)
fitted, sample = pickle.load(sys.stdin.buffer)
scores = [estimator.estimate(sample.probes) for estimator in (fitted, sample.fit(fitted))]
pickle.dump(scores, results)
"""


def options(backend: CrossEntropyEstimator) -> None:
    """Options rebuild the estimator, and fitting leaves them alone."""
    before = backend.options
    require(twin(backend).options == before, "type(e)(**e.options) has other options than e")
    after = two_classes().fit(backend).options
    require(after == before, f"fit changed the options to {after}; report choices in details()")


def classes(backend: CrossEntropyEstimator) -> None:
    """fit returns the estimator and sets classes to the sorted labels."""
    sample, estimator = two_classes(), twin(backend)
    require(estimator.fit(sample.texts, sample.labels) is estimator, "fit must return self")
    found, expected = list(estimator.classes), sorted(set(sample.labels))
    require(found == expected, f"classes must be {expected}, not {found}")


def shape(backend: CrossEntropyEstimator) -> None:
    """estimate gives a float array, documents x classes, for any number of documents."""
    sample = two_classes()
    estimator = sample.fit(backend)
    for count in (3, 1, 0):
        scores = estimator.estimate(sample.probes[:count])
        require_shape(scores, (count, 2), f"the scores of {count} texts in 2 classes")


def finite(backend: CrossEntropyEstimator) -> None:
    """Scores are finite, and not negative unless they are margins."""
    sample = two_classes()
    estimator = sample.fit(backend)
    texts = [*sample.probes[:2], sample.texts[0], "0123456789 #%&", sample.probes[0] * 50]
    require_valid(estimator, estimator.estimate(texts), texts)


def direction(backend: CrossEntropyEstimator) -> None:
    """On easy texts the right class scores best, in the direction that is declared."""
    sample = two_classes()
    estimator = sample.fit(backend)
    share = accuracy(estimator, estimator.estimate(sample.probes), sample.answers)
    require(
        share >= 0.75,
        f"the right class scored best for only {share:.0%} of easy texts; "
        f"is higher_is_better = {backend.higher_is_better} right?",
    )


def determinism(backend: CrossEntropyEstimator) -> None:
    """Two fits on the same data give the same scores."""
    sample = two_classes()
    first, second = (sample.fit(backend).estimate(sample.probes) for _ in range(2))
    require_same(second, first, "a second estimator scores differently; seed what is random")


def refitting(backend: CrossEntropyEstimator) -> None:
    """A fit forgets the one before, and leaves other estimators alone."""
    sample, other = two_classes(), topics(["x", "y", "z"], probes=2)
    bystander = sample.fit(backend)
    expected = bystander.estimate(sample.probes)
    estimator = other.fit(backend)
    estimator.estimate(other.probes)
    require_same(bystander.estimate(sample.probes), expected, "estimators share their model")
    estimator.fit(sample.texts, sample.labels)
    require_same(estimator.estimate(sample.probes), expected, "an earlier fit is remembered")


def batch(backend: CrossEntropyEstimator) -> None:
    """A text scores the same alone as among others."""
    sample = two_classes()
    estimator, texts = sample.fit(backend), [*sample.probes[:3], sample.probes[3] * 5, "a"]
    together = estimator.estimate(texts)
    alone = np.vstack([estimator.estimate([text]) for text in texts])
    require_same(alone, together, "a text scores differently alone than in a batch")


def order(backend: CrossEntropyEstimator) -> None:
    """The order of the texts that are scored makes no difference."""
    sample = two_classes()
    texts = [*sample.probes, sample.probes[0]]
    forwards = sample.fit(backend).estimate(texts)
    backwards = sample.fit(backend).estimate(texts[::-1])[::-1]
    require_same(backwards, forwards, "texts score differently in reverse order")


def frozen_model(backend: CrossEntropyEstimator) -> None:
    """Scoring does not change the model."""
    sample = two_classes()
    estimator = sample.fit(backend)
    scores = estimator.estimate(sample.probes)
    before = np.copy(scores)
    estimator.estimate([text * 2 for text in reversed(sample.probes)])
    require_same(scores, before, "a later call overwrote the array that estimate had returned")
    require_same(estimator.estimate(sample.probes), before, "scoring changed the model")


def empty_text(backend: CrossEntropyEstimator) -> None:
    """Empty and very short texts can be scored and learnt from."""
    _takes(backend, EMPTY_TEXTS)


def unicode_text(backend: CrossEntropyEstimator) -> None:
    """Any Unicode text, even with a lone surrogate, can be scored and learnt from."""
    _takes(backend, UNICODE_TEXTS)


def _takes(backend: CrossEntropyEstimator, texts: list[str]) -> None:
    for sample in (two_classes(), two_classes().adding(texts)):
        estimator = sample.fit(backend)
        for group in (texts, texts[:1]):
            require_valid(estimator, estimator.estimate(group), group)


def many_classes(backend: CrossEntropyEstimator) -> None:
    """Twelve classes, labelled by numbers, each get their own column."""
    sample = topics(list(range(12, 0, -1)), each=6, probes=12)
    estimator = sample.fit(backend)
    scores = estimator.estimate(sample.probes)
    require_valid(estimator, scores, sample.probes)
    share = accuracy(estimator, scores, sample.answers)
    require(share >= 0.75, f"the right class of 12 scored best for only {share:.0%} of easy texts")


def small_classes(backend: CrossEntropyEstimator) -> None:
    """A class may have a single document."""
    sample = two_classes()
    estimator = twin(backend)
    estimator.fit([*sample.texts, "One of a kind."], [*sample.labels, "odd"])
    require_valid(estimator, estimator.estimate(sample.probes[:2]), sample.probes[:2])


def pickling(backend: CrossEntropyEstimator) -> None:
    """A fitted estimator can be pickled, also after it has scored."""
    sample = two_classes()
    estimator = sample.fit(backend)
    expected = estimator.estimate(sample.probes)
    copy = pickle.loads(cloudpickle.dumps(estimator))
    require_same(copy.estimate(sample.probes), expected, "a pickled copy scores differently")


def other_process(backend: CrossEntropyEstimator) -> None:
    """A worker process gets the same scores, from a pickled model and from a fit of its own."""
    sample = two_classes()
    estimator = sample.fit(backend)
    hash_seed = "2" if os.environ.get("PYTHONHASHSEED") == "1" else "1"
    done = subprocess.run(
        [sys.executable, "-P", "-c", _ELSEWHERE],
        input=pickle.dumps(sys.path) + cloudpickle.dumps((estimator, sample)),
        env=os.environ | {"PYTHONHASHSEED": hash_seed},
        capture_output=True,
        check=False,
    )
    last_words = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
    require(not done.returncode, f"the process ended with status {done.returncode}: {last_words}")
    expected = estimator.estimate(sample.probes)
    for scores in pickle.loads(done.stdout):
        complaint = "another process scores differently; avoid hash() and the order of sets"
        require_same(scores, expected, complaint)


CHECKS = [
    options,
    classes,
    shape,
    finite,
    direction,
    determinism,
    refitting,
    batch,
    order,
    frozen_model,
    empty_text,
    unicode_text,
    many_classes,
    small_classes,
    pickling,
    other_process,
]
