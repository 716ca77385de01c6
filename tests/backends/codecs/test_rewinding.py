import gc
import random

import numpy as np
import psutil
import pyppmd
import pytest

import compsent
from compsent.backends.codecs.rewinding import can_rewind, rewinding

pytestmark = pytest.mark.skipif(not can_rewind(), reason="this pyppmd's layout is not known")


@pytest.mark.parametrize("order", [2, 6, 64])
@pytest.mark.parametrize("documents", [0, 1, 200])
def test_a_rewound_encoder_reads_as_a_fresh_one_whatever_came_before(order, documents, prose):
    history = "\n".join(prose(documents, seed=1)).encode()
    stream, rng = compsent.create(f"ppmd:order={order}").stream(history), random.Random(order)
    noise = rng.randbytes(stream.room // 2)
    probes = [b"", noise * 2, b"a" * 5000, history[:3000], *map(str.encode, prose(4, seed=2))]
    expected = {probe: stream.replay(probe) for probe in probes}
    read = rewinding(stream)
    gc.collect()  # the encoder must live as long as its reader
    for probe in rng.choices(probes, k=30):
        assert read(probe) == expected[probe]


def test_ppmd_starts_no_process(sample):
    texts, labels, probes = sample
    before = set(psutil.Process().children())
    codec = compsent.create("ppmd").fit(texts, labels)
    assert codec.estimate(probes).any()
    assert set(psutil.Process().children()) <= before


def test_another_release_of_pyppmd_is_not_touched_and_gives_the_same_numbers(sample, monkeypatch):
    texts, labels, probes = sample
    expected = compsent.create("ppmd").fit(texts, labels).estimate(probes)
    monkeypatch.setattr(pyppmd, "__version__", "1.3.99")
    monkeypatch.delattr("compsent.backends.codecs.rewinding._state")
    found = compsent.create("ppmd").fit(texts, labels).estimate(probes)
    np.testing.assert_array_equal(found, expected)
