import csv
import gzip
import json
import random
import zlib

import pytest
import zstandard

from compsent import read_corpus

QUICK = ["--repeats", 1, "--jobs", 1]
ZLIB = ["--backends", "zlib:level=6", *QUICK]
BINARY = random.Random(0).randbytes(2000) * 3


def as_json(done):
    return json.loads(done.stdout)


def test_labelled_data_gets_the_accuracy_that_compare_gives(cli):
    options = ["--backends", "zlib:level=1/9", "--folds", 2, "--jobs", 1, "--format", "json"]
    found, compared = (
        as_json(cli("bench", *options, "--repeats", 2)),
        as_json(cli("compare", *options)),
    )
    text = "".join(f"{text}\n" for text in read_corpus("demo").texts)
    for level, row, same in zip((1, 9), found["results"], compared["results"], strict=True):
        size = len(zlib.compress(text.encode(), level))
        assert row["ratio"] == len(text.encode()) / size
        assert row["bits_per_character"] == 8 * size / len(text)
        assert (row["backend"], row["accuracy"]) == (same["backend"], same["accuracy"])
        assert (row["round_trip"], row["compression_repeats"]) == (True, 2)
        assert 2 < row["cross_entropy"] < 6
    assert found["results"][1]["pareto_compression"]
    assert found["corpus"] == compared["corpus"]
    assert any("picked on test folds" in note for note in found["notes"])


def test_with_no_list_every_codec_takes_any_bytes(cli, tmp_path):
    (tmp_path / "blob.bin").write_bytes(BINARY)
    done = cli("bench", "blob.bin", *QUICK, "--format", "json")
    rows = {row["backend"]: row for row in as_json(done)["results"]}
    assert rows.keys() >= {"zlib", "ppmd", "bz2", "lzma", "zstd", "brotli"}
    assert all(row["round_trip"] and row["accuracy"] is None for row in rows.values())
    assert "plain bytes" in done.stderr


def test_each_file_is_compressed_on_its_own(cli, tmp_path):
    (tmp_path / "folder/inner").mkdir(parents=True)
    for name in ("one", "folder/two", "folder/inner/three"):
        (tmp_path / name).write_bytes(BINARY)
    done = cli("bench", "one", "folder", "-", *ZLIB, "--format", "csv", stdin="piped")
    row, *files = csv.DictReader(done.stdout.splitlines())
    assert [file["data"] for file in files] == [
        "one",
        "folder/inner/three",
        "folder/two",
        "standard input",
    ]
    assert int(files[0]["compressed_bytes"]) == len(zlib.compress(BINARY))
    size = 3 * len(zlib.compress(BINARY)) + len(zlib.compress(b"piped"))
    assert int(row["compressed_bytes"]) == size
    assert float(row["bits_per_character"]) == 8 * size / (3 * len(BINARY) + 5)


def test_prose_is_not_mistaken_for_a_corpus(cli, tmp_path):
    prose = "".join(f"{text}\n" for text in read_corpus("demo").texts).encode()
    (tmp_path / "book.txt").write_bytes(prose)
    assert f"book.txt: {len(prose):,} bytes" in cli("bench", "book.txt", *ZLIB).stdout


def test_raw_takes_a_corpus_as_its_bytes(cli, tmp_path):
    data = b"".join(b'{"text": "text %d", "label": "%d"}\n' % (n, n % 2) for n in range(20))
    (tmp_path / "data.jsonl").write_bytes(data)
    found = as_json(cli("bench", "data.jsonl", "--raw", *ZLIB, "--format", "json"))
    assert (found["data"]["bytes"], "corpus" in found) == (len(data), False)


@pytest.mark.parametrize("source", ["-", "/dev/stdin"])
def test_a_pipe_that_was_tried_as_a_corpus_is_not_measured_in_part(cli, source):
    assert "add --raw" in cli("bench", source, *ZLIB, stdin="no labels here", status=2).stderr


def test_the_table_of_classifiers_can_be_left_out(cli):
    assert "| cross entropy |" in cli("bench", *ZLIB, "--folds", 2, "--format", "markdown").stdout
    plain = cli("bench", *ZLIB, "--no-accuracy").stdout
    assert "decompress" in plain
    assert "cross entropy" not in plain


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["--backends", "fk"], "fk is not a compressor"),
        (["missing.bin"], "missing.bin"),
        (["empty", "--raw"], "empty is empty"),
        (["empty", "--raw", "--folds", 3], "without --raw"),
        (["empty", "--text-column", "review"], "empty"),
        (["--records", "--backends", "ppm"], "add --dictionary"),
        (["--dictionary", "16k"], "add --records"),
        (["--records", "--dictionary", "lots"], "--dictionary must be"),
        (["--raw"], "--raw needs DATA"),
    ],
)
def test_bad_input_is_refused(cli, tmp_path, arguments, complaint):
    (tmp_path / "empty").touch()
    assert complaint in cli("bench", *arguments, status=2).stderr


def test_records_get_the_sizes_that_the_libraries_give(cli):
    records = [text.encode() for text in read_corpus("demo").texts]
    options = ["--records", "--backends", "zstd:level=3,zlib,bz2", *QUICK, "--format", "json"]
    zstd, deflate, _ = as_json(cli("bench", *options))["results"]
    assert zstd["compressed_bytes"] == sum(len(zstandard.compress(r, 3)) for r in records)
    assert (zstd["level"], deflate["level"], zstd["accuracy"]) == (3, 4, None)

    found = as_json(cli("bench", *options, "--dictionary", "4k"))
    library = zstandard.ZstdCompressor(3, zstandard.train_dictionary(4096, records[::2]))
    rows = found["results"]
    assert rows[0]["compressed_bytes"] == sum(len(library.compress(r)) for r in records[1::2])
    assert rows[1]["ratio"] > 1.1 * deflate["ratio"]
    assert [(row["dictionary"], row["round_trip"]) for row in rows] == [(1, 1), (1, 1), (0, 1)]
    assert "Cannot use a dictionary, and measured without: bz2." in found["notes"]


def test_the_records_of_a_plain_file_are_its_lines(cli, tmp_path):
    (tmp_path / "log").write_bytes(b"first\r\n\nsecond\n\xff")
    found = as_json(cli("bench", "log", "--raw", "--records", *ZLIB, "--format", "json"))
    assert (found["data"]["blocks"], found["data"]["bytes"]) == (3, 12)


def test_each_corpus_gives_its_text_and_gzip_is_undone(cli, tmp_path):
    rows = b"".join(b'{"text": "text %d", "label": "%d"}\n' % (n, n % 2) for n in range(10))
    for name, data in {"a.jsonl.gz": rows, "b.jsonl.gz": rows * 2, "c.gz": BINARY}.items():
        (tmp_path / name).write_bytes(gzip.compress(data))
    sources = ["a.jsonl.gz", "b.jsonl.gz", "c.gz"]
    [row] = as_json(cli("bench", *sources, *ZLIB, "--format", "json"))["results"]
    assert [file["bytes"] for file in row["files"]] == [70, 140, len(BINARY)]
    assert "b.jsonl.gz" in cli("bench", *sources, *ZLIB).stdout.partition("By file")[2]


def test_code_lengths_sit_beside_real_sizes(cli, tmp_path):
    (tmp_path / "prose").write_text(" ".join(read_corpus("demo").texts[:60]), "utf-8")
    options = ["prose", "--raw", "--backends", "ppm,ppmd", *QUICK, "--format", "json"]
    ppm, ppmd = as_json(cli("bench", *options))["results"]
    assert (ppm["code_length_only"], ppmd["code_length_only"]) == (True, False)
    assert 0.7 * ppmd["ratio"] < ppm["ratio"] < ppmd["ratio"]
