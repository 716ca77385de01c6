"""On the real default model, which is downloaded if need be."""

import numpy as np
import pytest
from compsent_lm.network import load_network
from compsent_lm.tokens import load_vocabulary

import compsent
from compsent.testing import cases

DEMO = compsent.read_corpus("demo")
QUICK = "lm:shard=256:shards=1"


@pytest.mark.parametrize(
    "case", [c for c in cases(QUICK) if c.check.__name__ in ("direction", "batch")], ids=str
)
def test_conformance(case):
    case.run()


def test_it_knows_words_that_training_lacks():
    texts = ["My dog barks.", "The kitten purrs.", "Pasta with cheese.", "A bowl of soup."]
    backend = compsent.create("lm").fit(texts, ["pets", "pets", "food", "food"])
    best = backend.estimate(["Her puppy ran off.", "Pizza and salad."]).argmin(axis=1)
    assert [backend.classes[column] for column in best] == ["pets", "food"]


def test_it_equals_a_plain_forward_pass():
    backend = compsent.create("lm:shards=1").fit(DEMO.texts[::100], DEMO.labels[::100])
    network, vocabulary = load_network(backend.weights, "auto"), load_vocabulary(backend.weights)
    texts = DEMO.texts[1:4]
    plain = [
        [
            network.plain_bits(h, vocabulary.encode(t).ids).sum() / len(t)
            for [h] in backend.histories
        ]
        for t in texts
    ]
    assert backend.estimate(texts) == pytest.approx(np.array(plain), rel=1e-5)


def test_it_compresses_to_its_own_bits_and_far_below_ppmd():
    text, codec = "\n".join(DEMO.texts[:4]), compsent.create("lm")
    packed = codec.compress(text.encode())
    assert codec.decompress(packed) == text.encode()
    assert len(packed) < 0.6 * len(compsent.create("ppmd").compress(text.encode()))
    weights = codec.fit(["a", "b"], [0, 1]).weights
    bits = load_network(weights, "auto").plain_bits((), load_vocabulary(weights).encode(text).ids)
    assert 0 < len(packed) - bits.sum() / 8 < 16  # the header, and the coder's last word


def test_unicode_and_stray_bytes_come_back():
    data = "Очень хорошо, 很好 👩🏽‍🔬 <|endoftext|> and the rest".encode() + b"\x04\xff"
    codec = compsent.create("lm")
    packed = codec.compress(data)
    assert any(packed[:4]), "the model must have coded it, and not zlib"
    assert codec.decompress(packed) == data
