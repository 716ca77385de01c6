import csv
import io

import pytest

from compsent.corpus import read_corpus
from compsent.errors import InputError


@pytest.fixture
def reviews():
    return [
        ("Great sound, and the battery lasts all week.", "pos"),
        ("It broke after two days; I'm not happy.", "neg"),
        ('They call it "premium" but it feels cheap', "neg"),
        ("Lovely little café gadget – works well", "pos"),
        ("Would not buy again,\nsadly", "neg"),
        ("NA", "pos"),
        ("The strap snapped at once", "neg"),
        ("null", "pos"),
    ]


@pytest.fixture
def save(tmp_path):
    """Write text, bytes or rows of cells, and give the path."""

    def write(content, name="data.csv", encoding="utf-8", **dialect):
        if isinstance(content, list):
            text = io.StringIO()
            csv.writer(text, **dialect).writerows(content)
            content = text.getvalue()
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return path

    return write


@pytest.fixture
def labelled():
    """Twelve plain reviews, six of each class."""
    things = ["kettle", "lamp", "radio", "tent", "kite", "drill"]
    views = {"pos": "The {} works well and looks smart", "neg": "Our {} broke on the second day"}
    return [(view.format(thing), label) for thing in things for label, view in views.items()]


@pytest.fixture
def folder(save, tmp_path):
    """Write files by their paths, and give the folder."""

    def write(contents, name="data"):
        for path, content in contents.items():
            save(content, f"{name}/{path}")
        return tmp_path / name

    return write


@pytest.fixture(scope="session")
def pairs():
    """Read a source as (text, label) pairs."""

    def read(source, **options):
        corpus = read_corpus(source, **options)
        return list(zip(corpus.texts, corpus.labels, strict=True))

    return read


@pytest.fixture(scope="session")
def refusal():
    """The one line with which a source is refused."""

    def read(source, *labels, **options):
        with pytest.raises(InputError) as caught:
            read_corpus(source, *labels, **options)
        assert "\n" not in str(caught.value)
        return str(caught.value)

    return read
