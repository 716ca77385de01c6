import os
import signal
import subprocess
import sys
import time
import zlib
from itertools import count

import cloudpickle
import numpy as np
import pytest

from compsent import Codec, Corpus, InputError, create
from compsent.evaluation.bench import measurement
from compsent.evaluation.bench.benchmark import Benchmark, CodecRow, benchmark
from compsent.evaluation.bench.measurement import Measurement, Speed, measure
from compsent.evaluation.bench.payload import Payload, Portion, files_of
from compsent.evaluation.entries import Entry, entries
from compsent.evaluation.experiment import Experiment
from compsent.evaluation.running import Resources
from compsent.report.bench import figures, notes
from compsent.testing.samples import two_classes
from compsent.training.method import Method

# A worker cannot import a test module.
cloudpickle.register_pickle_by_value(sys.modules[__name__])

PAYLOAD = Payload("sample", [Portion("sample", [b"abc" * 1000])])


class OneWay(Codec):
    def compress(self, data):
        return zlib.compress(data)


class Sound(OneWay):
    def decompress(self, data):
        return zlib.decompress(data)


class Lossy(Sound):
    def decompress(self, data):
        return zlib.decompress(data)[:-1]


class Crashes(Sound):
    def compress(self, data):
        os.kill(os.getpid(), signal.SIGKILL)


class Hungry(Sound):
    def compress(self, data):
        assert b"x" * 60_000_000
        return zlib.compress(data)


class CannotScore(Sound):
    def prime(self, history):
        raise RuntimeError("no priming")


class Buffered(Sound):
    def compress(self, data):
        return np.frombuffer(zlib.compress(data), np.uint8)

    def decompress(self, data):
        return np.frombuffer(zlib.decompress(data), np.uint8)


class OnlyPrimes(Codec):
    def prime(self, history):
        return lambda document: 2.0 * len(document)


class Waits(Sound):
    def compress(self, data):
        time.sleep(0.02)
        return zlib.compress(data)


class RunsAChild(Sound):
    def compress(self, data):
        work = "import time; held = b'x' * 150_000_000\nwhile time.process_time() < 0.2: pass"
        subprocess.run([sys.executable, "-S", "-c", work], check=True)
        return zlib.compress(data)


def run(*codecs, **options):
    return benchmark(PAYLOAD, entries(codecs), Resources(jobs=1), repeats=1, **options)


def test_a_failure_costs_only_its_row():
    found = run(Crashes(), Lossy(), OneWay(), Sound())
    crashed, lossy, one_way, sound = found.rows
    assert "crashed" in crashed.error
    assert "round trip failed" in lossy.error
    assert lossy.ratio is None
    assert one_way.ratio == sound.ratio == 3000 / len(zlib.compress(PAYLOAD.blocks[0]))
    assert [failure.backend for failure in found.failures] == ["Crashes", "Lossy"]
    assert found.fronts == [[], [], [], ["compression", "decompression"]]
    assert "No decompress, so the round trip is not verified: OneWay." in notes(found)


def test_peak_memory_is_each_codecs_own():
    hungry, sound = (row.measurement.peak_bytes for row in run(Hungry(), Sound()).rows)
    assert 55e6 < hungry < 70e6
    assert sound < 5e6


@pytest.mark.parametrize(
    ("tick", "repeats", "samples"),
    [(0.5, None, 5), (2.0, None, 3), (2.0, 4, 4), (2**-8, 2, 2), (16.0, None, 1), (16.0, 2, 2)],
)
def test_speed_is_input_bytes_over_seconds(monkeypatch, tick, repeats, samples):
    monkeypatch.setattr(measurement, "perf_counter", count(0, tick).__next__)  # a tick a pass
    found = measure(Sound(), Payload("two", [Portion("two", [b"a" * 1000, b"b" * 3000])]), repeats)
    expected = [pytest.approx(0.004 / tick)] * samples
    assert found.compression.samples == found.decompression.samples == expected


def test_spread_is_half_the_range_over_the_median():
    assert (Speed([8, 10, 13]).median, Speed([8, 10, 13]).spread) == (10, 0.25)
    assert Speed([8]).spread is None


def test_each_speed_has_its_own_front():
    def row(ratio, compression, decompression):
        found = Measurement([1], Speed([compression]), Speed([decompression]), 0)
        return CodecRow(Entry("row", Sound()), found, ratio)

    found = Benchmark(PAYLOAD, [row(3, 5, 5), row(2, 9, 1), row(2, 1, 9), row(2, 4, 4)])
    assert found.fronts == [
        ["compression", "decompression"],
        ["compression"],
        ["decompression"],
        [],
    ]


def test_cross_entropy_is_bits_over_characters_under_the_true_class():
    sample = two_classes()
    texts = [text.lower() for text in [*sample.texts, *sample.probes, "of a class not trained on"]]
    labels = [*sample.labels, *sample.answers, "other"]
    split = ["train"] * len(sample.texts) + ["test"] * (len(sample.probes) + 1)
    experiment = Experiment.design(Corpus(texts, labels, split=split), None, Method(), None, 0)
    unscored, row = run(CannotScore(), "zlib", experiment=experiment).rows

    probes = texts[len(sample.texts) : -1]
    scores = create("zlib").fit(texts[: len(sample.texts)], sample.labels).estimate(probes)
    own = np.where(np.array(sample.answers) == "neg", scores[:, 0], scores[:, 1])
    lengths = np.array(list(map(len, probes)))
    assert row.cross_entropy == pytest.approx((own * lengths).sum() / lengths.sum())
    assert row.result.accuracy == pytest.approx(8 / 9)
    assert "no priming" in unscored.error
    assert unscored.ratio == row.ratio  # what was measured before the failure is kept


def test_ctrl_c_keeps_the_rows_that_had_finished():
    def interrupt(done, total):
        if done:
            raise KeyboardInterrupt

    found = benchmark(PAYLOAD, entries("zlib:level=1..3"), Resources(progress=interrupt), repeats=1)
    assert found.interrupted
    assert [row.ratio is not None for row in found.rows] == [True, False, False]


def test_a_corpus_counts_code_points():
    payload = Portion.of_corpus(Corpus(["Да", "no"]))
    assert (payload.blocks, payload.characters) == (["Да\nno\n".encode()], 6)


def test_too_much_data_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr("compsent.evaluation.bench.payload.MOST_BYTES", 10)
    (tmp_path / "big").write_bytes(bytes(11))
    with pytest.raises(InputError, match="use a part"):
        files_of(str(tmp_path))


def test_any_bytes_like_value_will_do_and_so_will_prime_alone():
    found = run(Buffered(), OnlyPrimes())
    buffered, primes = figures(found)
    assert buffered["round_trip"]
    assert buffered["compressed_bytes"] == len(zlib.compress(PAYLOAD.blocks[0]))
    assert (primes["ratio"], primes["code_length_only"], primes["round_trip"]) == (4, True, False)


def test_a_childs_time_and_memory_count():
    [row] = figures(run(RunsAChild()))
    assert 150 < row["peak_mb"] < 200
    assert row["compression_cpu_mb_s"] <= 0.003 / 0.2


def test_time_that_was_not_cpu_time_is_pointed_out():
    found = run(Waits())
    [row] = figures(found)
    assert row["compression_cpu_mb_s"] > 2 * row["compression_mb_s"]
    assert any("too busy" in note and "Waits" in note for note in notes(found))


def test_a_dictionary_is_trained_on_none_of_the_measured_records(demo, monkeypatch):
    import zstandard

    seen, train = [], zstandard.train_dictionary
    monkeypatch.setattr(zstandard, "train_dictionary", lambda n, s: seen.extend(s) or train(n, s))
    portion = Portion.of_corpus(Corpus(demo.texts * 2), records=True)
    payload = Payload("twice", [portion], records=True).with_dictionary(4096)
    assert len(seen) == payload.training_records == len(set(demo.texts)) // 2
    assert set(payload.blocks) == set(portion.blocks) - set(seen)
