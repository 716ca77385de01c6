"""A sound backend passes the conformance kit, and each check catches a backend made to fail it."""

import math
import os
import random
import sys
import threading
import zlib
from collections import Counter
from typing import ClassVar

import cloudpickle
import numpy as np
import pytest

from compsent import Attribution, Codec, CrossEntropyEstimator, HeldOut, Prepared
from compsent.options import Integer
from compsent.testing import cases, check, optional, required

# The other process cannot import a test module.
cloudpickle.register_pickle_by_value(sys.modules[__name__])


class Words(CrossEntropyEstimator):
    """Bits under each class's word counts."""

    smoothing = Integer(1, "added to every count", low=1, high=9)

    def learn(self, texts, targets):
        self.counts = [Counter() for _ in self.classes]
        self.count(texts, targets)

    def count(self, texts, targets):
        for text, target in zip(texts, targets, strict=True):
            self.counts[target].update(text.lower().split())

    def bits(self, text):
        return [
            sum(math.log2(1000 / (counts[word] + self.smoothing)) for word in text.lower().split())
            for counts in self.counts
        ]

    def estimate(self, texts):
        return np.array([self.bits(text) for text in texts], float).reshape(-1, len(self.classes))


class Complete(Words):
    """Has every optional method."""

    prepared = Prepared

    def prepare(self, texts):
        return self.prepared(self, texts)

    def attribute(self, text):
        base = np.zeros(len(self.classes))
        return Attribution(np.array([[0, len(text)]]), self.estimate([text]), base)

    def save_state(self):
        words = sorted(set().union(*self.counts))
        table = [[counts[word] for word in words] for counts in self.counts]
        text = " ".join(words).encode(errors="surrogatepass")
        return {"words": np.frombuffer(text, np.uint8), "table": np.array(table)}

    def load_state(self, state):
        words = state["words"].tobytes().decode(errors="surrogatepass").split()
        self.counts = [Counter(dict(zip(words, row, strict=True))) for row in state["table"]]


class Deflate(Codec):
    def compress(self, data):
        return zlib.compress(data)

    def decompress(self, data):
        return zlib.decompress(data)


FAULTS = []


def fails(name, complaint):
    """Note that this backend must fail the named check, in these words."""

    def note(backend):
        FAULTS.append(pytest.param(backend, name, complaint, id=f"{name}-{backend.__name__}"))
        return backend

    return note


def altering(name, alter):
    """`Words`, with its scores passed through `alter(scores, texts)`."""

    def estimate(self, texts):
        return alter(Words.estimate(self, texts), texts)

    return type(name, (Words,), {"estimate": estimate})


def preparing(prepared):
    """`Complete`, with this kind of `Prepared`."""
    return type(prepared.__name__, (Complete,), {"prepared": prepared})


def per_word(scores, texts):
    return scores / np.array([len(text.split()) or np.nan for text in texts])[:, None]


for name, complaint, kind, alter in [
    ("shape", "not a list", "Lists", lambda s, _: s.tolist()),
    ("shape", "must be floats", "Integers", lambda s, _: s.astype(int)),
    ("shape", "shape (3, 2), not (2, 3)", "Transposed", lambda s, _: s.T),
    ("shape", "shape (0, 2), not (0,)", "FlatWhenEmpty", lambda s, _: np.array(s.tolist())),
    ("finite", "must be finite", "Overflows", lambda s, _: np.where(s > 999, np.inf, s)),
    ("finite", "negative", "Negative", lambda s, _: s - 1000),
    ("direction", "higher_is_better", "Upside", lambda s, _: 1 / s),
    ("direction", "only 0%", "Ties", lambda s, _: s * 0),
    ("determinism", "seed", "Noisy", lambda s, _: s + random.SystemRandom().random()),
    ("batch", "alone", "Normalised", lambda s, _: s / s.max()),
    ("order", "reverse", "Sorted", lambda s, texts: s[np.argsort(texts)]),
    ("empty_text", "'' scores [nan, nan]", "PerWord", per_word),
    ("unicode_text", "UnicodeEncodeError", "Strict", lambda s, t: s + 0 * len("".join(t).encode())),
    ("other_process", "hash()", "Hashing", lambda s, _: s + hash("salt") % 10**6),
]:
    fails(name, complaint)(altering(kind, alter))


@fails("options", "fit changed the options")
class Tunes(Words):
    def learn(self, texts, targets):
        self.smoothing = 2
        super().learn(texts, targets)


@fails("options", "option smoothing must be")
class BadDefault(Words):
    smoothing = Integer(0, "out of its own range", low=1, high=9)


@fails("classes", "must return self")
class ReturnsNothing(Words):
    def fit(self, texts, labels):
        super().fit(texts, labels)


@fails("classes", "classes must be ['neg', 'pos']")
class Unsorted(Words):
    def learn(self, texts, targets):
        self.classes.reverse()
        super().learn(texts, targets)


@fails("refitting", "earlier fit is remembered")
class Remembers(Words):
    def learn(self, texts, targets):
        self.counts = getattr(self, "counts", [Counter() for _ in self.classes])[
            : len(self.classes)
        ]
        self.count(texts, targets)


@fails("refitting", "share their model")
class Shared(Words):
    counts: ClassVar = []

    def learn(self, texts, targets):
        self.counts[:] = [Counter() for _ in range(2)]
        self.count(texts, targets % 2)

    def bits(self, text):
        return np.resize(super().bits(text), len(self.classes))


@fails("frozen_model", "scoring changed the model")
class Adapts(Words):
    def estimate(self, texts):
        scores = super().estimate(texts)
        self.count(texts, scores.argmin(axis=1))
        return scores


@fails("frozen_model", "overwrote")
class ReusesArray(Words):
    buffer = np.empty((100, 2))

    def estimate(self, texts):
        self.buffer[: len(texts)] = super().estimate(texts)
        return self.buffer[: len(texts)]


@fails("many_classes", "right class of 12")
class SortsAsText(Words):
    def count(self, texts, targets):
        spelt = sorted(map(str, self.classes))
        super().count(texts, [spelt.index(str(self.classes[target])) for target in targets])


@fails("small_classes", "must be finite")
class NeedsTwo(Words):
    def learn(self, texts, targets):
        super().learn(texts, targets)
        self.spread = np.where(np.bincount(targets) > 1, 1, np.nan)

    def estimate(self, texts):
        return super().estimate(texts) / self.spread


@fails("pickling", "cannot pickle")
class KeepsLock(Words):
    def estimate(self, texts):
        self.lock = threading.Lock()
        return super().estimate(texts)


@fails("other_process", "status 1: not my process")
class BoundToProcess(Words):
    def learn(self, texts, targets):
        super().learn(texts, targets)
        self.process = os.getpid()

    def estimate(self, texts):
        if self.process != os.getpid():
            sys.exit("not my process")
        return super().estimate(texts)


@fails("cross_validation", "a prepared fold differs")
@preparing
class LeaksTestRows(Prepared):
    def fit(self, rows, labels):
        super().fit(rows, labels)
        self.estimator.counts[0].update(self.texts[0].lower().split())


@fails("cross_validation", "fitted() differs")
@preparing
class FittedOnAll(Prepared):
    def fitted(self):
        return Words().fit(self.texts, np.arange(len(self.texts)) % 3)


@fails("held_out", "positions must be")
@preparing
class GivesRows(Prepared):
    def fit_held_out(self, rows, labels):
        held = super().fit_held_out(rows, labels)
        return HeldOut(rows[held.positions], held.scores)


@fails("held_out", "leaves another model")
@preparing
class KeepsThemOut(Prepared):
    def fit_held_out(self, rows, labels):
        self.fit(rows[4:], labels[4:])
        return HeldOut(np.arange(4), self.estimate(rows[:4]))


@fails("held_out_unseen", "100% of random labels")
@preparing
class ScoresWhatItSaw(Prepared):
    def fit_held_out(self, rows, labels):
        self.fit(rows, labels)
        return HeldOut(np.arange(len(rows)), self.estimate(rows))


@fails("groups_unseen", "100% of random labels")
@preparing
class IgnoresThePlan(Prepared):
    def fit_holding_out(self, examples, plan):
        self.fit_examples(examples)
        return self.estimate(examples.rows[plan.positions])


@fails("attribution", "do not add up")
class CountsTwice(Complete):
    def attribute(self, text):
        found = super().attribute(text)
        return Attribution(found.spans, found.parts, found.parts[0])


@fails("attribution", "spans")
class CountsBytes(Complete):
    def attribute(self, text):
        found = super().attribute(text)
        spans = np.array([[0, len(text.encode(errors="replace"))]])
        return Attribution(spans, found.parts, found.base)


@fails("saved_state", "holds no objects")
class SavesObjects(Complete):
    def save_state(self):
        return {"counts": np.array(self.counts)}


@fails("saved_state", "restored model scores differently")
class SavesPresence(Complete):
    def save_state(self):
        state = super().save_state()
        return state | {"table": state["table"].clip(0, 1)}


@fails("round_trip", "came back changed")
class Truncates(Deflate):
    def decompress(self, data):
        return zlib.decompressobj().decompress(data, 2**16)


@pytest.mark.parametrize("case", cases(Complete(), Deflate()), ids=str)
def test_a_sound_backend_passes(case):
    case.run()


@pytest.mark.parametrize(("backend", "name", "complaint"), FAULTS)
def test_the_fault_is_caught(backend, name, complaint):
    [case] = [case for case in cases(backend()) if case.check.__name__ == name]
    outcome = case.outcome()
    assert outcome.status == "failed"
    assert complaint in outcome.detail


def test_every_check_has_a_fault_to_catch():
    caught = {fault.values[1] for fault in FAULTS}
    assert caught == {test.__name__ for test in [*required.CHECKS, *optional.CHECKS]}


def test_optional_checks_apply_only_to_methods_that_are_defined():
    assert [case.check for case in cases(Words())] == required.CHECKS


def test_a_method_that_declines_is_skipped():
    class Declines(Complete):
        def attribute(self, text):
            return None

    others = [(o.check, o.status) for o in check(Declines()) if o.status != "passed"]
    assert others == [("attribution", "skipped")]


def test_an_error_names_the_line_of_the_backend():
    class Divides(Words):
        def bits(self, text):
            return 1 / 0

    line = Divides.bits.__code__.co_firstlineno + 1
    [case] = [case for case in cases(Divides()) if case.check is required.shape]
    assert case.outcome().detail.endswith(f"division by zero (at test_testing.py:{line})")
