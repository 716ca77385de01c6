import random

import pytest


@pytest.fixture(scope="session")
def prose():
    """Makes seeded texts from a vocabulary that has common words and rare ones."""

    def make(count, *, seed, vocabulary=0, words=60):
        letters = random.Random(vocabulary)
        known = ["".join(letters.choices("etaoinshrdlué", k=2 + n % 7)) for n in range(400)]
        weights = [1 / (rank + 1) for rank in range(len(known))]
        rng = random.Random(seed)
        return [" ".join(rng.choices(known, weights, k=words)) for _ in range(count)]

    return make


@pytest.fixture(scope="session")
def sample(prose):
    """Two classes of about 12 kB, which is long enough to be forked, and texts to score."""
    texts = prose(36, seed=1) + prose(36, seed=2, vocabulary=1)
    probes = [*prose(2, seed=3), *prose(1, seed=4, vocabulary=1), "", "x", "\ud800 好 🙂"]
    return texts, ["a"] * 36 + ["b"] * 36, probes
