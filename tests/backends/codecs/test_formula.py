"""Every fast route against the definition: compress the class's text again with the document."""

import math
import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pyppmd import Ppmd7Encoder

import compsent

CODECS = ["ppmd", "zlib", "bz2", "lzma", "zstd", "brotli"]


def utf8(text):
    return text.encode("utf-8", "surrogatepass")


def recompressed(length, texts, labels, probes):
    """Bits, probes x classes. `length` gives the bits in some data once compressed."""
    columns = []
    for label in sorted(set(labels)):
        history = b"".join(
            utf8(t) + b"\n" for t, own in zip(texts, labels, strict=True) if own == label
        )
        columns.append([length(history + utf8(probe)) - length(history) for probe in probes])
    return np.maximum(np.transpose(columns), 0)


def both(spec, texts, labels, probes):
    codec = compsent.create(spec).fit(texts, labels)
    found = codec.estimate(probes) * [[len(probe)] for probe in probes]
    return found, recompressed(lambda data: 8 * len(codec.compress(data)), texts, labels, probes)


@pytest.mark.parametrize(
    "spec",
    [
        "zlib",
        "zlib:shard=none:level=9:window=4k",
        "bz2:shard=none",
        "lzma:exact=true",
        "lzma:shard=none:level=6:window=64k",
        "zstd:exact=true",
        "brotli:exact=true",
        "brotli:exact=true:level=1",
        "brotli:exact=true:level=9:window=64k",
    ],
)
def test_whole_classes_equal_recompression(spec, sample):
    np.testing.assert_allclose(*both(spec, *sample))


@pytest.mark.parametrize("spec", ["zlib", "bz2:level=1", "lzma", "brotli:exact=true"])
def test_long_classes_equal_recompression(spec, prose):
    texts = prose(2, seed=1, words=22_000)
    np.testing.assert_allclose(*both(f"{spec}:shard=none", texts, "ab", prose(2, seed=2)))


@pytest.mark.parametrize("size", [60_000, 90_000])
def test_bz2_equals_recompression_where_runs_overfill_its_smallest_block(size, sample):
    texts, labels, _ = sample
    runs = "".join(4 * letter for letter in random.Random(0).choices("abcdefgh", k=size // 4))
    np.testing.assert_allclose(*both("bz2:shard=none", texts, labels, [runs]))


def test_exact_brotli_where_the_document_crosses_a_megabyte(prose):
    texts = [" ".join(prose(1, seed=1, words=2000) * 120).encode()[: 2**20 - 99].decode(), "b"]
    found = both("brotli:exact=true:shard=none", texts, "ab", [*prose(1, seed=2), "short"])
    np.testing.assert_allclose(*found)


@pytest.mark.parametrize(("spec", "slack"), [("zlib", 0), ("ppmd", 16)])
@given(texts=st.lists(st.text(), min_size=2, max_size=6), probe=st.text())
def test_any_text_equals_recompression(spec, slack, texts, probe):
    labels = [number % 2 for number in range(len(texts))]
    np.testing.assert_allclose(*both(f"{spec}:shard=none", texts, labels, [probe]), atol=slack)


def ppmd_bits(data, order=6):
    """From the coder's interval, whose ends are the streams with and without an end mark."""

    def finished(endmark):
        encoder = Ppmd7Encoder(order, 2**28)
        return encoder.encode(data) + encoder.flush(endmark=endmark)

    low, high = finished(False), finished(True)
    width = int.from_bytes(high) - (int.from_bytes(low) << 8 * (len(high) - len(low)))
    return 8 * len(high) - math.log2(width)


def test_ppmd_gives_fractional_bits_within_two_bytes_of_recompression(sample):
    found, whole_bytes = both("ppmd:shard=none", *sample)
    np.testing.assert_allclose(found, whole_bytes, atol=16)
    np.testing.assert_allclose(found, recompressed(ppmd_bits, *sample), atol=0.02)


@pytest.mark.parametrize("order", [6, 32])
def test_ppmd_remembers_its_first_document_after_much_noise(order):
    noise = "".join(map(chr, random.Random(0).choices(range(128), k=200_000)))
    first = "The very first thing that the model is told, and which it must not forget."
    codec = compsent.create(f"ppmd:order={order}:shard=none")
    codec.fit([first, first, noise, noise, "b"], "aaaab")
    assert codec.estimate([first])[0, 0] < 1.5


def test_ppmd_makes_room_for_a_long_document(sample, prose):
    texts, labels, _ = sample
    probes = ["short", *prose(1, seed=5, words=50_000)]
    np.testing.assert_allclose(*both("ppmd:shard=none", texts, labels, probes), atol=16)


def test_ppmd_refuses_text_that_its_model_cannot_hold():
    codec = compsent.create("ppmd:order=64:shard=none").fit(["x" * 9_000_000, "b"], "ab")
    with pytest.raises(compsent.InputError, match="lower its order"):
        codec.estimate(["x"])


@pytest.mark.parametrize("spec", ["zstd", "brotli", "zlib:shard=8k"])
def test_approximations_stay_near_the_formula(spec, sample, prose):
    texts, labels, _ = sample
    probes = [prose(1, seed=3, vocabulary=own, words=600)[0] for own in (0, 1)]
    fast, exact = (
        compsent.create(f"{spec}:exact={exact}").fit(texts, labels).estimate(probes)
        for exact in (False, True)
    )
    np.testing.assert_allclose(fast, exact, rtol=0.15)
    assert fast.argmin(axis=1).tolist() == [0, 1]


@pytest.mark.parametrize("name", CODECS)
@given(data=st.binary())
def test_round_trip(name, data):
    codec = compsent.create(name)
    assert codec.decompress(codec.compress(data)) == data


@pytest.mark.parametrize("name", ["zlib", "lzma", "zstd", "brotli"])
def test_window_limits_how_far_back_compress_looks(name):
    narrow, gap = ("1k", 4000) if name == "zlib" else ("32k", 100_000)
    data = random.Random(0).randbytes(gap) * 2
    sizes = [
        len(compsent.create(spec).compress(data)) for spec in (name, f"{name}:window={narrow}")
    ]
    assert sizes[0] < 0.6 * sizes[1]


def test_lzma_pads_its_shards_unless_exact(sample):
    texts, labels, probes = sample
    padded, exact = (
        compsent.create(f"lzma:shard=1M:exact={exact}").fit(texts, labels).estimate(probes[:3])
        for exact in (False, True)
    )
    np.testing.assert_allclose(padded, exact, rtol=0.1)
    np.testing.assert_allclose(*both("lzma:shard=1M:exact=true", *sample))


def test_zstd_takes_its_fast_levels(sample):
    texts, labels, probes = sample
    fast, data = compsent.create("zstd:level=-5"), " ".join(texts).encode()
    assert len(fast.compress(data)) > len(compsent.create("zstd:level=1").compress(data))
    assert fast.fit(texts, labels).estimate(probes[:3]).argmin(axis=1).tolist() == [0, 0, 1]


@pytest.mark.parametrize("window", ["32k", "4M"])
def test_fast_brotli_reaches_256k_whatever_its_window(window):
    codec, rng = compsent.create(f"brotli:level=1:window={window}"), random.Random(0)
    assert 2**17 < codec.reach < 2**18
    repeated = rng.randbytes(2000).hex().encode()
    far = repeated + bytes(2**18) + repeated
    assert len(codec.compress(far)) > 1.8 * len(codec.compress(repeated))
