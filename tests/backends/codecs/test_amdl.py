import zlib

import numpy as np
import pytest

import compsent
from compsent.runtime import Runtime

SHARDING = ["zlib", "bz2", "lzma", "zstd", "brotli"]


class Plain(compsent.Codec):
    """A stranger's codec, which only compresses."""

    def compress(self, data):
        return zlib.compress(data, 1)


def test_compress_alone_makes_a_backend(sample):
    texts, labels, probes = sample
    assert Plain().fit(texts, labels).estimate(probes[:3]).argmin(axis=1).tolist() == [0, 0, 1]


def test_a_score_is_the_mean_over_shards():
    halves, probe = [b"ab" * 128, b"cd" * 127 + b"c\n"], b"abababab"
    codec = Plain(shard=256).fit([b"".join(halves).decode().strip(), "z"], "ab")
    added = [len(codec.compress(half + probe)) - len(codec.compress(half)) for half in halves]
    assert codec.estimate([probe.decode()])[0, 0] == 8 * np.mean(added) / len(probe)


@pytest.mark.parametrize("name", SHARDING)
def test_a_class_does_not_win_through_its_size(name, prose):
    codec = compsent.create(name).fit(prose(130, seed=1), ["large"] * 110 + ["small"] * 20)
    large, small = codec.estimate(prose(20, seed=2)).mean(axis=0)
    assert large == pytest.approx(small, rel=0.03)


@pytest.mark.parametrize("name", SHARDING)
def test_a_class_of_three_documents_gets_its_own_and_no_others(name, prose):
    texts = prose(110, seed=1) + prose(110, seed=2, vocabulary=1) + prose(3, seed=3, vocabulary=2)
    codec = compsent.create(name).fit(texts, [0] * 110 + [1] * 110 + [2] * 3)
    probes = [prose(1, seed=4, vocabulary=own)[0] for own in range(3)]
    assert codec.estimate(probes).argmin(axis=1).tolist() == [0, 1, 2]


def test_text_beyond_the_window_counts_by_default(prose):
    early = prose(40, seed=1, vocabulary=2)
    texts, labels = early + prose(300, seed=2), [0] * 190 + [1] * 150
    literal, default = (
        compsent.create(spec).fit(texts, labels) for spec in ("zlib:shard=none", "zlib")
    )
    probes = prose(10, seed=3, vocabulary=2)
    assert np.divide(*literal.estimate(probes).mean(axis=0)) > 0.97
    assert np.divide(*default.estimate(probes).mean(axis=0)) < 0.93
    assert literal.details()["share_of_training_text_used"] < 0.6
    assert default.details() == {"shard": 8192}


def test_a_budget_states_the_share_used(sample):
    texts, labels, _ = sample
    details = Plain(shard="1k", budget="3k").fit(texts, labels).details()
    total = len("\n".join(texts).encode()) + 1
    assert details == {"shard": 1024, "share_of_training_text_used": 2 * 3072 / total}


def test_ppmd_is_more_accurate_in_shards_than_whole():
    cut, whole = compsent.compare("demo", "ppmd,ppmd:shard=none", jobs=1).to_dict()["results"]
    assert cut["accuracy"] > whole["accuracy"] + 0.03


def test_a_long_document_is_measured_in_a_few_pieces(prose):
    class Counting(Plain):
        seen = 0

        def compress(self, data):
            self.seen += len(data)
            return super().compress(data)

    codec = Counting().fit(
        prose(110, seed=1) + prose(110, seed=2, vocabulary=1), [0] * 110 + [1] * 110
    )
    part = prose(1, seed=3, vocabulary=1, words=10_000)[0]
    short, long = codec.estimate([part[:16_000], part * 150])
    np.testing.assert_allclose(long, short, rtol=0.05)
    assert codec.seen < len(part) * 150


@pytest.mark.parametrize("budget", ["all", "4k"])
def test_held_out_documents_are_in_no_shard(budget, sample):
    texts, labels, _ = sample
    prepared = compsent.create(f"zlib:shard=4k:budget={budget}").prepare(texts)
    held = prepared.fit_held_out(np.arange(len(texts)), labels)
    lowest = prepared.estimate(np.arange(len(texts))).min()
    assert held.scores.min() > 1.25 * lowest
    assert held.scores.argmin(axis=1).tolist() == (held.positions >= 36).tolist()


def test_each_word_speaks_for_its_own_class(sample):
    texts, labels, _ = sample
    words = [max(text.split(), key=len) for text in (texts[0], texts[-1])]
    text = " ".join(words)
    found = compsent.create("ppmd").fit(texts, labels).attribute(text)
    assert [text[start:end].strip() for start, end in found.spans] == words
    assert found.parts.argmin(axis=1).tolist() == [0, 1]


def test_a_long_text_has_few_parts_that_add_up(sample):
    texts, labels, probes = sample
    codec, text = Plain().fit(texts, labels), probes[0] * 600
    found = codec.attribute(text)
    assert 1 < len(found.spans) < 10
    np.testing.assert_allclose(found.base + found.parts.sum(axis=0), codec.estimate([text])[0])


def test_a_codec_needs_compress_or_prime():
    with pytest.raises(TypeError, match="compress"):
        type("Neither", (compsent.Codec,), {})()


def test_a_comparison_reports_the_share_of_ties(demo):
    class Coarse(compsent.Codec):
        def compress(self, data):
            return bytes(len(zlib.compress(data)) // 8 * 8)

    found = compsent.compare(demo.take(range(60)), [Coarse()], folds=2, jobs=1)
    [result] = found.results
    share = np.mean(np.equal(*result.outcome.scores.T))
    assert result.ties == share > 0.2
    assert f"tie on {share:.0%} of documents" in str(found)


def test_scoring_reports_its_progress(sample):
    texts, labels, _ = sample
    codec, heard = Plain().fit(texts, labels), []
    with Runtime(lambda *step: heard.append(step)).applied():
        codec.estimate(texts)
    assert heard[0][0] < len(texts)
    assert heard[-1] == (len(texts), len(texts))
