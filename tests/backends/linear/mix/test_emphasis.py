import numpy as np
import pytest

from compsent.backends.linear.mix.documents import Documents
from compsent.backends.linear.mix.emphasis import learn_emphasis


def emphasis(write, documents=400):
    random = np.random.default_rng(0)
    labels = np.arange(documents) % 2
    texts = [" ".join(f"w{word}" for word in write(random, label)) for label in labels]
    return learn_emphasis(Documents.of(texts, 2, 1).words, labels[:, None] == 1)


def leaning(random, label, size):
    """Words from a hundred, of which each class prefers its half."""
    return 50 * (label ^ (random.random(size) < 0.25)) + random.integers(50, size=size)


@pytest.mark.parametrize("direction", [1, -1])
def test_finds_the_end_that_holds_the_verdict(direction):
    def write(random, label):
        return [*random.integers(100, size=30), *leaning(random, label, 10)][::direction]

    positions = emphasis(write)[0][::direction]
    assert positions[6:].min() > 2 * positions[:4].max()


def test_stays_even_where_evidence_is_everywhere():
    positions, _ = emphasis(lambda random, label: leaning(random, label, 24))
    assert positions == pytest.approx(1, abs=0.25)


def test_repeats_count_only_where_they_tell():
    def repeats(telling):
        def write(random, label):
            once, often = leaning(random, label, 8), random.integers(100, size=8)
            once, often = (often, once) if telling else (once, often)
            return random.permutation([*once, *often.repeat(4)])

        return emphasis(write)[1]

    assert (repeats(telling=True), repeats(telling=False)) == (1, 0)


def test_a_document_is_no_evidence_for_its_own_label():
    def write(random, label):
        return [*random.integers(100, size=30), *random.integers(10**9, size=10)]

    assert emphasis(write)[0] == pytest.approx(1, abs=0.25)
