import gzip
import io
import os
import sys
import tracemalloc

import pytest

from compsent.corpus import stream_texts
from compsent.errors import InputError


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "good, really\n\nNA\n"),
        ("a.txt.gz", gzip.compress(b"good, really\r\n\r\nNA")),
        ("a.csv", 'text\n"good, really"\n\nNA\n'),
        ("a.csv", "Review\ngood, really\n\nNA\n"),
        ("a.csv", 'ref,comment\n1,"good, really"\n2,\n3,NA\n'),
        ("a.csv", 'Export\n\nid,text\n1,"good, really"\n,\n3,NA\n'),
        ("a.jsonl", '{"text": "good, really"}\n{"text": null}\n{"text": "NA"}\n'),
        ("a.json", '["good, really", "", "NA"]'),
        ("a.ft", "__label__a __label__b good, really\n\n__label__a NA\n"),
    ],
)
def test_one_text_for_each_row(save, name, content):
    assert list(stream_texts(save(content, name))) == ["good, really", "", "NA"]


@pytest.mark.parametrize(
    "lines",
    [
        ["Great phone, thanks", "Awful, thanks", "Fine, thanks"],
        ["价格高,不好", "很好,很干净"],
        ["review", '"Wow" he said', "I liked it, review, rating", "a\tb"],
    ],
)
def test_plain_lines_stay_whole(save, lines):
    assert list(stream_texts(save("\n".join(lines), "a.txt"))) == lines


def test_a_line_typed_is_a_line_given(monkeypatch):
    out, into = os.pipe()
    os.set_blocking(out, False)  # so that reading ahead would show as a missing line, not a hang
    with os.fdopen(out) as stdin, os.fdopen(into, "wb", buffering=0) as keyboard:
        monkeypatch.setattr(sys, "stdin", stdin)
        texts = stream_texts("-")
        for line in ("text,label", "", "привет"):
            keyboard.write(f"{line}\n".encode())
            assert next(texts) == line


def test_standard_input_is_a_table_if_a_column_is_named(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"a,b\nx,y\n")))
    told = []
    assert list(stream_texts("-", text_column="B", note=told.append)) == ["y"]
    assert told == ["Reading standard input (comma-separated; text: 'b')."]


@pytest.mark.parametrize(
    ("name", "top", "line"),
    [("a.txt", "", "{}"), ("a.csv", "id,text\n", "1,{}"), ("a.jsonl", "", '{{"text": "{}"}}')],
)
def test_memory_is_bounded(save, name, top, line):
    path = save(top + (line.format("word " * 600) + "\n") * 4000, name)
    tracemalloc.start()
    count = sum(1 for _ in stream_texts(path))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert count == 4000
    assert peak < path.stat().st_size / 3


def test_a_missing_column_is_refused(save):
    with pytest.raises(InputError, match="no column 'body'"):
        list(stream_texts(save("id,text\n1,a\n"), text_column="body"))
