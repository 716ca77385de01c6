import pytest

import compsent

TOPICS = {"fruit": "apple pear plum", "metal": "iron zinc gold", "tree": "oak elm birch"}


@pytest.fixture(scope="session")
def topics():
    """A quick model of three classes."""
    texts = [f"{words} {n}" for words in TOPICS.values() for n in range(6)]
    return compsent.TextClassifier("ppm").fit(texts, [name for name in TOPICS for _ in range(6)])


@pytest.fixture(scope="session")
def model(topics, tmp_path_factory):
    topics.save(path := tmp_path_factory.mktemp("model") / "topics.model")
    return path
