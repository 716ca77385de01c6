import pytest

from compsent import Codec, create, read_corpus
from compsent.testing import cases


@pytest.mark.parametrize("case", cases("lz4"), ids=str)
def test_conformance(case):
    case.run()


@pytest.fixture(scope="module")
def documents():
    return [text.encode() for text in read_corpus("demo").texts]


def test_priming_is_within_a_few_bytes_of_recompression(documents):
    codec, history = create("lz4"), b"\n".join(documents[:100]) + b"\n"
    fast, literal = codec.prime(history), Codec.prime(codec, history)
    for document in documents[100:130]:
        assert fast(document) == pytest.approx(literal(document), abs=8 * 6)


def test_a_higher_level_compresses_better(documents):
    data = b"\n".join(documents)
    assert len(create("lz4:level=12").compress(data)) < len(create("lz4:level=3").compress(data))
